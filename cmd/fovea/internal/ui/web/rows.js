// The rows of a fill that has ended, and what can be done with them.
import { address, call, filePath } from './api.js';
import { $, ask, attempt, el, icon, sentence } from './dom.js';
import { count, labelOf, pill, shownValue, toneOf } from './format.js';
import { askForTheRest } from './run.js';

const worstFirst = ['unknown', 'failed', 'rejected', 'not_found', 'change', 'pending', 'unchanged', 'done', 'saved'];

// job is the one whose rows are shown, or 0. latestLoad lets a slow answer give way to a later one.
let job = 0;
let latestLoad = 0;

// goOn takes a step, and asks for the password of its login once the question's own dialog has closed.
/** @param {NextStep} step @param {Omit<Question, 'accept'>} [question] */
async function goOn(step, question) {
  let request = step;
  /** @type {Started} */
  let answer = {};
  /** @param {string[]} [answers] */
  const accept = async ([lookup, url] = []) => {
    request = { ...step, lookup, url };
    answer = await call('sheet/next', request);
  };
  await (question ? ask({ ...question, accept }) : accept());
  askForTheRest(answer, (secrets) => call('sheet/next', { ...request, secrets }));
}

/** @param {string} label @param {Omit<NextStep, 'job'>} step @param {Omit<Question, 'accept'>} [question] asked first */
function stepButton(label, step, question) {
  const shown = job;
  const onclick = attempt(() => goOn({ ...step, job: shown }, question));
  return el('button', { ariaLabel: step.line ? `${label}: row ${step.line}` : null, onclick }, label);
}

/** @param {string[]} columns */
function keyList(columns) {
  const shown = job;
  const list = el('select', { name: 'apart', ariaLabel: 'Tell rows apart by' }, new Option('Tell rows apart by…', ''), ...columns.map((name) => new Option(name, name)));
  list.onchange = async () => {
    const key = list.value;
    await goOn({ job: shown, step: 'key', key }, {
      title: `Tell rows apart by ${key}?`,
      text: `A row whose ${key} has not been sent counts as new, and is sent now. So are the rows that are still to do.`,
      yes: 'Send the new rows',
    });
    list.value = '';
  };
  return list;
}

const twice = 'The site may then have the same record twice.';

/** @param {RowsPage} page */
function steps({ columns, counts, waiting, duplicates, edits, isDryRun, wasIdle, isClosed, canRetry, canUndo, canRepeat, needsKey }) {
  /** @param {HTMLElement} button */
  const primary = (button) => Object.assign(button, { className: 'primary' });
  if (isClosed) return [];
  if (wasIdle) return [primary(stepButton('Go to the results', { step: 'apply' }))];
  if (isDryRun) return [waiting && primary(stepButton(counts.change === waiting ? 'Apply these changes' : 'Send these rows', { step: 'apply' }))];
  /** @param {string} what @param {'duplicates' | 'edits'} step */
  const anyway = (what, step) => stepButton(`Send ${what} anyway`, { step },
    { title: `Send ${what} anyway?`, text: `${twice} Rows that are still to do are sent as well.`, yes: 'Send anyway', isDangerous: true });
  return [
    waiting && primary(stepButton('Send the rest', { step: 'rest' })),
    counts.unknown && stepButton('Look up unknown rows', { step: 'lookup' }, {
      title: 'Look up the unknown rows',
      text: 'fovea searches the site for each, and sends nothing. Search by something that only that row would have put there.',
      fields: [{ label: 'How to find a row, such as “search the customers for the email”' }, { label: 'Page to search on, if it is not the form', required: false }],
      yes: 'Look up',
    }),
    canRetry && stepButton('Try again', { step: 'retry' }),
    needsKey && keyList(columns),
    duplicates > 1 && anyway(count(duplicates, 'duplicate'), 'duplicates'),
    edits > 1 && anyway(count(edits, 'edited row'), 'edits'),
    canRepeat && stepButton('Start afresh', { step: 'afresh' }, {
      title: 'Do every row again?',
      text: 'Each row is looked up or updated anew, and no record is added twice. These results, their files and their undo leave the window, so download what you need first.',
      yes: 'Start afresh',
    }),
    canUndo && stepButton('Undo', { step: 'undo' }),
  ];
}

/** @param {RowResult} row @param {string} name */
function rowSteps({ line, status, isHeld }, name) {
  const text = `Row ${line}: ${name}\n\n`;
  if (status === 'unknown') {
    return [
      stepButton('It arrived', { step: 'arrived', line },
        { title: 'Does the site have this row?', text: `${text}It then counts as saved and is never sent again, so look at the site first.`, yes: 'It arrived' }),
      stepButton('It did not', { step: 'lost', line },
        { title: 'Does the site lack this row?', text: `${text}“Send the rest” then sends it. If it is there after all, it may be there twice.`, yes: 'It did not' }),
    ];
  }
  return isHeld ? [stepButton('Send anyway', { step: 'anyway', line }, { title: 'Send this row anyway?', text: text + twice, yes: 'Send anyway', isDangerous: true })] : [];
}

/** @param {Link} link */
const fileLink = ({ label, file }) => el('a', { href: address(`output/${filePath(file)}`), download: '' }, icon('down'), label);

// drawTable gives a row one line for each of its changes, and has only the columns that these rows fill.
/** @param {RowsPage} page */
function drawTable({ columns, key, rows: listed, isDryRun, isClosed }) {
  const rows = listed ?? [];
  const names = [...new Set(rows.flatMap((row) => row.values ?? []).map(({ name }) => name))];
  const hasChanges = rows.some((row) => row.changes);
  const hasFiles = rows.some((row) => row.files);
  const hasNotes = rows.some((row) => row.reason || row.collected || row.isHeld || row.status === 'unknown');
  /** @param {Change} [change] */
  const changeCells = (change) => (change
    ? [el('td', {}, change.field), el('td', { className: 'old' }, shownValue(change.old)), el('td', { className: 'new' }, shownValue(change.new))]
    : [el('td', { colSpan: 3 })]);
  /** @param {RowResult} row */
  function body(row) {
    const [first, ...more] = row.changes ?? [];
    /** @param {Child[]} children */
    const cell = (...children) => el('td', { rowSpan: more.length + 1 }, ...children);
    const others = row.cells.filter((text, i) => text && i !== key).join(' · ');
    const buttons = isDryRun || isClosed ? [] : rowSteps(row, row.cells[key]);
    return el('tbody', {},
      el('tr', {},
        el('th', { scope: 'row', rowSpan: more.length + 1 }, String(row.line)),
        cell(el('bdi', {}, row.cells[key]), !hasChanges && el('small', { title: others }, others)),
        cell(pill(row.status)),
        ...hasChanges ? changeCells(first) : [],
        ...names.map((name) => cell(row.values?.find((read) => read.name === name)?.text)),
        hasFiles && cell(...(row.files ?? []).map(fileLink)),
        hasNotes && cell(...[sentence(row.reason), ...row.collected ?? []].map((text) => el('p', { className: 'hint' }, text)),
          buttons.length && el('div', { className: 'buttons' }, ...buttons))),
      ...more.map((change) => el('tr', {}, ...changeCells(change))));
  }
  const head = ['Row', columns[key], 'Status', ...hasChanges ? ['Field', 'Old', 'New'] : [], ...names, ...hasFiles ? ['Files'] : [], ...hasNotes ? ['Note'] : []];
  $('rows-table').replaceChildren(el('thead', {}, el('tr', {}, ...head.map((name) => el('th', { scope: 'col' }, name)))), ...rows.map(body));
}

// load shows the rows of a status, or all. starts has the first row of each page up to the one wanted.
/** @type {(status: string, starts: number[]) => Promise<void>} */
const load = attempt(async (status, starts) => {
  const thisLoad = ++latestLoad;
  const from = starts.at(-1) ?? 0;
  const page = await call('sheet/rows', { job, status, from });
  if (thisLoad !== latestLoad) return;
  /** @param {string} wanted @param {string} label */
  const filter = (wanted, label) => el('button', { tone: toneOf(wanted), ariaPressed: String(wanted === status), onclick: () => load(wanted, []) }, label);
  const hadFocus = $('rows').contains(document.activeElement);
  $('rows-title').textContent = page.isDryRun ? 'Preview: nothing has been sent' : 'Results';
  $('rows-steps').replaceChildren(...steps(page).flatMap((button) => button || []));
  $('rows-filters').replaceChildren(filter('', 'All'), ...worstFirst.filter((one) => page.counts[one]).map((one) => filter(one, `${labelOf(one)} ${page.counts[one]}`)));
  drawTable(page);
  Object.assign($('rows-earlier'), { hidden: !from, onclick: () => load(status, starts.slice(0, -1)) });
  Object.assign($('rows-later'), { hidden: !page.more, onclick: () => load(status, [...starts, from + (page.rows?.length ?? 0)]) });
  $('rows').hidden = false;
  $('rows-box').scrollTop = 0;
  if (hadFocus) $('rows-box').focus();
});

/** @param {State} state */
export function drawRows(state) {
  const wanted = state.hasRows && !state.working ? state.job : 0;
  if (wanted === job) return;
  job = wanted;
  latestLoad++;
  $('rows').hidden = true;
  if (job) load('', []);
}
