import { address, attach, call, filePath } from './api.js';
import { drawHandwork } from './byhand.js';
import { $, ask, attempt, el, icon, onSubmit, sentence, setText, submitOnEnter } from './dom.js';
import { extendFeed, followFeed } from './feed.js';
import { clock, dollars, facts, labelOf, toneOf } from './format.js';
import { gesturesSent } from './hand.js';
import { drawPrompt } from './prompt.js';
import { drawRows } from './rows.js';
import { drawStage } from './stage.js';

const kinds = {
  task: { unit: 'Steps', home: '#task', again: 'New task' },
  replay: { unit: 'Steps', home: '#runs', again: 'Past runs' },
  tests: { unit: 'Tests', home: '#tests', again: 'Back to tests' },
  record: { unit: 'Actions', home: '#tests', again: 'Back to tests' },
  sheet: { unit: 'Rows', home: '#sheet', again: 'Back to the sheet' },
};

// Nothing else is read of a state without a job.
let state = /** @type {State} */ ({ job: 0 });

// start asks for a job, and goes to it unless something is missing first.
/** @template {keyof Jobs} Path @param {Path} path @param {Calls[Path][0]} request @returns {Promise<Started>} */
export async function start(path, request) {
  const answer = await call(path, request);
  if (!answer.missing && !answer.files) location.hash = '#run';
  return answer;
}

// withParameters sends a task, and first asks for the values of its parameters.
/** @param {string} title @param {string} task @param {(values?: Record<string, string>) => Promise<Started>} send */
export async function withParameters(title, task, send) {
  const { missing } = await send();
  if (!missing) return;
  ask({
    title,
    text: task,
    fields: missing.map((label) => ({ label: sentence(label.replaceAll(/[_.]/g, ' ')) })),
    yes: 'Run',
    accept: (values) => send(Object.fromEntries(missing.map((key, i) => [key, values[i]]))),
  });
}

// askForTheRest sends a job again with the secrets and the files that it has missed, if any.
/** @param {Started} first @param {(secrets: Record<string, string>, files: string[]) => Promise<Started>} send */
export function askForTheRest(first, send) {
  const [secrets, files] = [first.missing ?? [], first.files ?? []];
  if (secrets.length + files.length === 0) return;
  ask({
    title: files.length ? 'It needs a file' : 'It needs a password',
    text: 'What you give is used for this run, and kept nowhere.',
    fields: [...files.map((label) => ({ label, type: 'file' })), ...secrets.map((label) => ({ label, type: 'password' }))],
    yes: 'Run',
    async accept(values, chosen) {
      await Promise.all(chosen.map((file, i) => file && attach(file, files[i])));
      const answer = await send(Object.fromEntries(secrets.map((name, i) => [name, values[files.length + i]])), files);
      if (answer.missing) throw new Error(`That cannot be the value of ${answer.missing.join(' or ')}.`);
    },
  });
}

function phase() {
  const { wish, lent, prompt, held, working, status } = state;
  if (wish === 'stop') return ['Stopping', 'plain'];
  if (lent && state.kind === 'record') return ['Recording', 'busy'];
  if (lent && (wish || !prompt)) return ['You have the browser', 'warn'];
  if (prompt) return ['Needs you', 'warn'];
  if (held) return ['Paused', 'plain'];
  if (wish) return ['Pausing', 'busy'];
  return working ? ['Working', 'busy'] : [labelOf(status), toneOf(status)];
}

function doing() {
  if (state.lent && (state.wish || !state.prompt)) return state.screen.refusal || 'Your mouse and keys go to the page. F6 takes the keyboard out of it.';
  if (state.prompt) return 'Waiting for you.';
  if (state.held) return 'Nothing happens until you resume.';
  if (state.wish === 'stop' && state.kind === 'sheet') return 'A row that is on its way is finished first.';
  if (state.wish) return 'Waiting for the current step to end.';
  if (!state.working) return state.open ? 'The browser is still open. Finish closes it and writes the report.' : '';
  if (state.kind === 'tests' && state.total) return facts(`Test ${Math.min(state.done + 1, state.total)} of ${state.total}`, state.doing);
  return state.secondsLeft ? `About ${clock(state.secondsLeft)} to go.` : state.doing;
}

function drawTime() {
  if (!state.job) return;
  const running = state.working ? Math.max(0, Date.now() - Date.parse(state.since)) / 1000 : 0;
  setText($('run-time'), clock(state.seconds + running));
}

// The page of a sheet shows the file that was dropped last, which a past fill's need not be.
function wayBack() {
  const { name } = /** @type {SheetChoice} */ (JSON.parse(sessionStorage.getItem('sheet-choice') ?? '{"name":""}'));
  return state.kind === 'sheet' && !(name && state.title.includes(`${name}: `)) ? kinds.replay : kinds[state.kind];
}

function drawHead() {
  const [label, tone] = phase();
  const { usage, wish, working, open, done, total } = state;
  const kind = kinds[state.kind];
  $('run-status').dataset.tone = $('nav-run').dataset.tone = tone;
  setText($('run-status'), label);
  setText($('nav-run-label'), working || open ? `Current run: ${label.toLowerCase()}` : 'Last run');
  document.title = working ? `${label} · fovea` : 'fovea';
  setText($('run-title'), state.title);
  $('run-title').title = state.title;
  setText($('run-doing'), sentence(doing()));
  $('run-doing').title = $('run-doing').textContent;
  setText($('run-unit'), kind.unit);
  setText($('run-done'), total ? `${done} of ${total}` : String(done));
  setText($('run-cost'), usage.cost_usd === null && usage.input_tokens ? 'unknown' : dollars(usage.cost_usd ?? 0));
  Object.assign($('run-progress'), { ariaLabel: `${kind.unit} done`, hidden: !total, max: total || 1, value: done });
  drawTime();

  const isPaused = wish === 'pause';
  const isTaken = wish === 'takeover';
  Object.assign($('run-pause'), { hidden: !working || isTaken || state.lent || state.kind === 'record', disabled: wish === 'stop' });
  setText(/** @type {Text} */ ($('run-pause').lastChild), isPaused ? 'Resume' : 'Pause');
  $('run-pause').querySelector('use')?.setAttribute('href', isPaused ? '#i-play' : '#i-pause');
  Object.assign($('run-takeover'), { hidden: !open, className: isTaken ? 'primary' : '', disabled: wish === 'stop' || state.prompt?.kind === 'approval' });
  setText(/** @type {Text} */ ($('run-takeover').lastChild), isTaken ? 'Hand back' : 'Take over');
  $('run-stop').hidden = !working || (state.kind === 'record' && Boolean(state.hand.unique));
  $('run-finish').hidden = working || !open;
  const { home, again } = wayBack();
  Object.assign($('run-again'), { hidden: working || open, href: home, textContent: again });
}

/** @param {State['plan']} plan */
function drawPlan(plan) {
  $('plan').hidden = !plan?.length;
  $('plan').lastElementChild?.replaceChildren(...(plan ?? []).map((step) => el('li', {}, step)));
}

/** @param {State['links']} links */
function drawLinks(links) {
  $('run-links').hidden = !links?.length;
  $('run-links').replaceChildren(...(links ?? []).map(({ label, file, isReport }) => (isReport
    ? el('a', { className: 'button', href: '#report' }, icon('file'), label)
    : el('a', { className: 'button', href: address(`output/${filePath(file)}`), download: '' }, icon('down'), label))));
}

/** @param {State} next */
function draw(next) {
  const last = state;
  /** @param {keyof State} name */
  const changed = (name) => next.fresh || JSON.stringify(next[name]) !== JSON.stringify(last[name]);
  state = next;
  $('nav-run').hidden = !state.job;
  if (!state.job) return;
  document.body.classList.toggle('only', state.isOnly);
  drawHead();
  drawStage(state);
  drawHandwork(state);
  drawRows(state);
  extendFeed(state);
  if (changed('plan')) drawPlan(state.plan);
  if (changed('links')) drawLinks(state.links);
  if (changed('prompt')) drawPrompt(state.prompt);
  $('follow-up').hidden = state.working || !state.open;
  // A control that has gone leaves the keyboard at the next thing to do.
  const hasLostFocus = document.activeElement === document.body || !document.activeElement?.checkVisibility();
  if (last.working && !state.working && !state.lent && state.open) $('follow-up').elements.task.focus();
  else if (hasLostFocus) $('run-title').focus();
}

export const firstState = new Promise((/** @type {(first: State) => void} */ resolve) => {
  const events = new EventSource(address('events'));
  events.onerror = () => {
    if (state.isOnly) setText($('offline'), 'fovea has ended, and its terminal has the result. You can close this page.');
    $('offline').hidden = false;
  };
  events.onmessage = ({ data }) => {
    $('offline').hidden = true;
    draw(JSON.parse(data));
    resolve(state);
  };
}).then((first) => {
  if (!first.job && location.hash === '#run') history.replaceState(null, '', '#task');
  return first;
});

export const showRun = followFeed;

export function reportFile() {
  const report = state.links?.find((link) => link.isReport);
  if (!report) throw new Error('the latest run has no report; it may have been deleted');
  return report.file;
}

const wish = attempt(async (/** @type {Wish} */ wanted) => {
  await gesturesSent();
  await call('wish', { wish: wanted });
});

$('run-pause').onclick = () => wish(state.wish === 'pause' ? '' : 'pause');
$('run-takeover').onclick = () => wish(state.wish === 'takeover' ? '' : 'takeover');
$('run-stop').onclick = () => wish('stop');
$('run-finish').onclick = attempt(() => call('finish'));
submitOnEnter($('follow-up').elements.task);
onSubmit($('follow-up'), async ({ task }) => {
  await gesturesSent();
  await withParameters('Fill in the task', task, async (values) => {
    const answer = await call('follow-up', { task, values });
    if (!answer.missing) $('follow-up').reset();
    return answer;
  });
});
setInterval(drawTime, 1000);
