import { call } from './api.js';
import { $, ask, attempt, el, icon } from './dom.js';
import { count, dollars, duration, facts, pill } from './format.js';
import { askForSecrets, start } from './run.js';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
let oldest = '';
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
    text: `“${run.task}”\n\nIts pictures, report and downloads are deleted for good.${warning}`,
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
  /** @param {Record<string, string>} [secrets] */
  const send = (secrets) => start('runs/replay', { name: run.name, secrets });
  /** @type {Started} */
  let answer = {};
  await ask({
    title: 'Replay this run?',
    text: `“${run.task}”\n\nIts steps are done again on the real site, with whatever they send or buy.`,
    yes: 'Replay',
    async accept() { answer = await send(); },
  });
  askForSecrets(answer, send);
}

/** @param {PastRun} run */
function runRow(run) {
  const about = facts(when.format(new Date(run.started)), URL.parse(run.url)?.host,
    run.steps && count(run.steps, 'step'), run.seconds && duration(run.seconds), run.dollars && dollars(run.dollars));
  const status = run.inHand ? el('span', { className: 'pill', tone: 'busy' }, 'Open') : pill(run.status || 'report');
  const answer = run.inHand ? 'Its answer and report are kept here once you press Finish.' : run.answer;
  /** @type {HTMLElement} */
  const row = el('li', {},
    el('span', { className: 'status' }, status),
    el('a', { className: 'what', href: run.inHand ? '#run' : `#report/${encodeURIComponent(run.name)}` },
      el('strong', {}, run.task), answer && el('span', { title: answer }, answer), el('span', { className: 'hint' }, about)),
    run.status === 'success' && el('button', { ariaLabel: `Replay ${run.task}`, onclick: () => replay(run) }, icon('again'), 'Replay'),
    !run.inHand && el('button', { className: 'quiet icon', title: 'Delete', ariaLabel: `Delete ${run.task}`, onclick: () => remove(run, row) }, icon('bin')));
  return row;
}

/** @param {string} before */
async function load(before) {
  const thisLoad = ++latestLoad;
  const { runs, more } = await call('runs', { search: $('runs-search').value, before });
  if (thisLoad !== latestLoad) return;
  const rows = (runs ?? []).map(runRow);
  if (!before) $('runs').replaceChildren();
  $('runs').append(...rows);
  if (before) rows[0]?.querySelector('a')?.focus();
  oldest = runs?.at(-1)?.name ?? '';
  $('runs-more').hidden = !more;
  showIfEmpty();
}

export function showRuns() {
  $('runs').replaceChildren(); // Rows from the last visit could shift under a click.
  return load('');
}

$('runs-search').oninput = attempt(() => load(''));
$('runs-more').onclick = attempt(() => load(oldest));
