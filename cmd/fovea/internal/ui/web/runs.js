import { call } from './api.js';
import { $, ask, attempt, el, icon } from './dom.js';
import { count, dollars, duration, facts, pill } from './format.js';
import { askForTheRest, start } from './run.js';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
let nextPage = '';
// latestLoad lets a slow answer give way to that of a later search.
let latestLoad = 0;

function showIfEmpty() {
  $('runs-none').hidden = $('runs').childElementCount > 0 || !$('runs-more').hidden;
  $('runs-none-text').textContent = $('runs-search').value
    ? 'No run matches that search.'
    : 'No runs yet. Each one is kept here with its pictures, until you delete it.';
}

/** @param {PastRun} run @param {HTMLElement} row */
async function remove(run, row) {
  const warning = run.status === 'running' ? ' It never finished, so another fovea may still be working on it.' : '';
  const deleted = await ask({
    title: 'Delete this run?',
    text: `“${run.task}”\n\nIts pictures, report and downloads${run.kind === 'exploration' ? ', and the tests that it saved,' : ''} are deleted for good.${warning}`,
    yes: 'Delete',
    isDangerous: true,
    accept: () => call('runs/delete', { name: run.name }),
  });
  if (!deleted) return;
  ((row.nextElementSibling ?? row.previousElementSibling)?.querySelector('a') ?? $('runs-search')).focus();
  row.remove();
  showIfEmpty();
}

/** @param {PastRun} run */
async function replay(run) {
  /** @param {Record<string, string>} [secrets] @param {string[]} [files] */
  const send = (secrets, files) => start('runs/replay', { name: run.name, secrets, files });
  /** @type {Started} */
  let answer = {};
  await ask({
    title: 'Replay this run?',
    text: `“${run.task}”\n\nIts steps are done again on the real site, with whatever they send or buy.`,
    yes: 'Replay',
    async accept() { answer = await send(); },
  });
  askForTheRest(answer, send);
}

// The titles of the other kinds say what they are.
/** @type {Partial<Record<PastRun['kind'], string>>} */
const tags = { replay: 'Replay', sheet: 'Spreadsheet' };

/** @param {PastRun} run */
function statusOf({ inHand, kind, status }) {
  if (inHand) return el('span', { className: 'pill', tone: 'busy' }, 'Open');
  if (kind === 'exploration' && status === 'failed') return el('span', { className: 'pill', tone: 'bad' }, 'Found faults');
  return pill(status || 'ended');
}

// runLink leads to a run's report or, for a spreadsheet, to its rows.
/** @param {PastRun} run */
function runLink(run) {
  const about = facts(when.format(new Date(run.started)), URL.parse(run.url)?.host,
    run.steps && count(run.steps, 'step'), run.seconds && duration(run.seconds), run.dollars && dollars(run.dollars), run.folder);
  const answer = run.inHand && ['task', 'replay'].includes(run.kind) ? 'Its answer and report are kept here once you press Finish.' : run.answer;
  const isSheet = run.kind === 'sheet';
  const link = el('a', { className: 'what', href: run.inHand || isSheet ? '#run' : `#report/${encodeURIComponent(run.name)}` },
    el('strong', {}, tags[run.kind] && el('span', { className: 'tag' }, tags[run.kind]), run.task),
    answer && el('span', { title: answer }, answer), el('span', { className: 'hint', title: about }, about));
  if (!isSheet) return link;
  link.onclick = attempt((/** @type {Event} */ event) => {
    event.preventDefault();
    return start('sheet/open', { name: run.name });
  });
  return link;
}

/** @param {PastRun} run */
function runRow(run) {
  // A fill's folder is what keeps its rows from being sent twice.
  const canDelete = !run.inHand && run.kind !== 'sheet';
  /** @type {HTMLElement} */
  const row = el('li', {}, el('span', { className: 'status' }, statusOf(run)), runLink(run),
    run.canReplay && el('button', { ariaLabel: `Replay ${run.task}`, onclick: () => replay(run) }, icon('again'), 'Replay'),
    canDelete && el('button', { className: 'quiet icon', title: 'Delete', ariaLabel: `Delete ${run.task}`, onclick: () => remove(run, row) }, icon('bin')));
  return row;
}

/** @param {string} before */
async function load(before) {
  const thisLoad = ++latestLoad;
  const { runs, next } = await call('runs', { search: $('runs-search').value, before });
  if (thisLoad !== latestLoad) return;
  const rows = (runs ?? []).map(runRow);
  if (!before) $('runs').replaceChildren();
  $('runs').append(...rows);
  if (before) rows[0]?.querySelector('a')?.focus();
  nextPage = next;
  $('runs-more').hidden = !next;
  showIfEmpty();
}

export function showRuns() {
  $('runs').replaceChildren(); // Rows from the last visit could shift under a click.
  return load('');
}

$('runs-search').oninput = attempt(() => load(''));
$('runs-more').onclick = attempt(() => load(nextPage));
