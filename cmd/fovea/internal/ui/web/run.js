import { address, call, filePath } from './api.js';
import { $, attempt, el, icon, onSubmit, sentence, setText, submitOnEnter } from './dom.js';
import { extendFeed, followFeed } from './feed.js';
import { clock, dollars, labelOf, toneOf } from './format.js';
import { gesturesSent } from './hand.js';
import { drawStage } from './stage.js';

const kinds = {
  task: { unit: 'Steps', home: '#task', again: 'New task' },
  replay: { unit: 'Steps', home: '#runs', again: 'Past runs' },
  tests: { unit: 'Tests', home: '#tests', again: 'Back to tests' },
  sheet: { unit: 'Rows', home: '#sheet', again: 'Back to the sheet' },
};

/** @type {Record<Prompt['kind'], {title: string, yes: string, no?: string, hint?: string}>} */
const prompts = {
  question: { title: 'fovea asks', yes: 'Send', hint: 'For a login or a CAPTCHA, take over, do it yourself, then send. The model reads your answer.' },
  approval: { title: 'This cannot be undone', yes: 'Approve', no: 'Decline', hint: 'If you decline, the run stops.' },
  mapping: { title: 'Check before anything is sent', yes: 'Looks right', no: 'Send nothing' },
  rest: { title: 'One row is done', yes: 'Run the rest', no: 'Stop here', hint: 'You can run the rest later too. No row is sent twice.' },
};

// Nothing else is read of a state without a job.
let state = /** @type {State} */ ({ job: 0 });

// start asks for a job, and goes to it unless something is missing first.
/** @template {keyof Jobs} Path @param {Path} path @param {Calls[Path][0]} request @returns {Promise<Started>} */
export async function start(path, request) {
  const answer = await call(path, request);
  if (!answer.missing) location.hash = '#run';
  return answer;
}

function phase() {
  const { wish, lent, prompt, held, working, status } = state;
  if (wish === 'stop') return ['Stopping', 'plain'];
  if (lent) return ['You have the browser', 'warn'];
  if (prompt) return ['Needs you', 'warn'];
  if (held) return ['Paused', 'plain'];
  if (wish) return ['Pausing', 'busy'];
  return working ? ['Working', 'busy'] : [labelOf(status), toneOf(status)];
}

function doing() {
  if (state.lent) return state.screen.refusal || 'Your mouse and keys go to the page. F6 takes the keyboard out of it.';
  if (state.prompt) return 'Waiting for you.';
  if (state.held) return 'Nothing happens until you resume.';
  if (state.wish) return 'Waiting for the step in hand to end.';
  if (!state.working) return state.open ? 'The browser is still open. Finish closes it and writes the report.' : '';
  return state.secondsLeft ? `About ${clock(state.secondsLeft)} to go.` : state.doing;
}

function drawTime() {
  if (!state.job) return;
  const running = state.working ? Math.max(0, Date.now() - Date.parse(state.since)) / 1000 : 0;
  setText($('run-time'), clock(state.seconds + running));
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
  Object.assign($('run-progress'), { hidden: !total, max: total || 1, value: done });
  drawTime();

  const isPaused = wish === 'pause';
  const isTaken = wish === 'takeover';
  Object.assign($('run-pause'), { hidden: !working || isTaken, disabled: wish === 'stop' });
  setText(/** @type {Text} */ ($('run-pause').lastChild), isPaused ? 'Resume' : 'Pause');
  $('run-pause').querySelector('use')?.setAttribute('href', isPaused ? '#i-play' : '#i-pause');
  Object.assign($('run-takeover'), { hidden: !open, className: isTaken ? 'primary' : '', disabled: wish === 'stop' || state.prompt?.kind === 'approval' });
  setText(/** @type {Text} */ ($('run-takeover').lastChild), isTaken ? 'Hand back' : 'Take over');
  $('run-stop').hidden = !working;
  $('run-finish').hidden = working || !open;
  Object.assign($('run-again'), { hidden: working || open, href: kind.home, textContent: kind.again });
}

/** @param {State['plan']} plan */
function drawPlan(plan) {
  $('plan').hidden = !plan?.length;
  $('plan').lastElementChild?.replaceChildren(...(plan ?? []).map((step) => el('li', {}, step)));
}

/** @param {State['links']} links */
function drawLinks(links) {
  $('run-links').hidden = !links?.length;
  $('run-links').replaceChildren(...(links ?? []).map(({ label, file }) => (file === 'report.html'
    ? el('a', { className: 'button', href: '#report' }, icon('file'), label)
    : el('a', { className: 'button', href: address(`output/${filePath(file)}`), download: '' }, icon('down'), label))));
}

/** @param {State['prompt']} prompt */
function drawPrompt(prompt) {
  const form = $('prompt');
  form.hidden = !prompt;
  if (!prompt) return;
  const { title, yes, no = '', hint = '' } = prompts[prompt.kind];
  $('prompt-title').textContent = title;
  $('prompt-text').textContent = prompt.text;
  $('prompt-hint').textContent = hint;
  $('prompt-lines').replaceChildren(...(prompt.lines ?? []).flatMap(({ text, note }) => [el('dt', {}, text), el('dd', {}, note)]));
  $('prompt-yes').textContent = yes;
  Object.assign($('prompt-no'), { textContent: no, hidden: !no });
  Object.assign(form.elements.answer, { value: '', hidden: Boolean(no) });
  // The focus never lands on a button, where a key that was meant for something else would give consent.
  (no ? form : form.elements.answer).focus();
}

/** @param {State} next */
function draw(next) {
  const last = state;
  /** @param {keyof State} name */
  const changed = (name) => next.fresh || JSON.stringify(next[name]) !== JSON.stringify(last[name]);
  state = next;
  $('nav-run').hidden = !state.job;
  if (!state.job) return;
  drawHead();
  drawStage(state);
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
  events.onerror = () => { $('offline').hidden = false; };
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

const wish = attempt(async (/** @type {Wish} */ wanted) => {
  await gesturesSent();
  await call('wish', { wish: wanted });
});

/** @param {boolean} yes @param {string} [text] */
async function reply(yes, text) {
  await gesturesSent();
  await call('reply', { id: state.prompt?.id, yes, text });
}

$('run-pause').onclick = () => wish(state.wish === 'pause' ? '' : 'pause');
$('run-takeover').onclick = () => wish(state.wish === 'takeover' ? '' : 'takeover');
$('run-stop').onclick = () => wish('stop');
$('run-finish').onclick = attempt(() => call('finish'));
$('prompt-no').onclick = attempt(() => reply(false));
onSubmit($('prompt'), ({ answer }) => reply(true, answer || 'Done.'));
submitOnEnter($('follow-up').elements.task);
onSubmit($('follow-up'), async ({ task }) => {
  await gesturesSent();
  await call('follow-up', { task });
  $('follow-up').reset();
});
setInterval(drawTime, 1000);
