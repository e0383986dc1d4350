import { call, send } from './api.js';
import { $, el, messageOf, onSubmit, sentence, valuesOf } from './dom.js';
import { count, facts } from './format.js';
import { start } from './run.js';

const drop = $('sheet-drop');
const options = $('sheet-options');
const form = $('sheet-form');

const dateOrders = { '': 'As the column shows', dmy: 'Day first (31/12/2025)', mdy: 'Month first (12/31/2025)', none: 'Leave them as text' };

/** @returns {Record<string, string>} how to read the dates of each column that the person has answered for */
const columnDates = () => JSON.parse(sessionStorage.getItem('sheet-dates') ?? '{}');

function chosen() {
  const { sheet, encoding } = valuesOf(options);
  return { name: sessionStorage.getItem('sheet'), sheet, encoding, columnDates: columnDates() };
}

// dateList returns the choice for a column's dates, and adds it if it is not there yet.
/** @param {string} column */
function dateList(column) {
  const known = [...options.querySelectorAll('select')].find((list) => list.dataset.column === column);
  if (known) return known;
  const list = el('select', { name: 'dates' },
    ...Object.entries(dateOrders).map(([order, text]) => new Option(text, order, false, order === columnDates()[column])));
  list.dataset.column = column;
  list.onchange = () => sessionStorage.setItem('sheet-dates', JSON.stringify({ ...columnDates(), [column]: list.value }));
  options.append(el('label', {}, `Dates in ${column}`, list));
  return list;
}

function forgetDates() {
  sessionStorage.removeItem('sheet-dates');
  for (const list of options.querySelectorAll('[name=dates]')) list.parentElement?.remove();
}

/** @param {HTMLSelectElement} list @param {string} first @param {string[]} names */
function fillList(list, first, names) {
  const choice = list.value;
  list.replaceChildren(new Option(first, ''), ...names.map((name) => new Option(name, name)));
  list.value = names.includes(choice) ? choice : '';
}

/** @param {Preview} sheet */
function drawTable({ columns, rows }) {
  $('sheet-table').replaceChildren(
    el('thead', {}, el('tr', {}, ...['Row', ...columns].map((name) => el('th', { scope: 'col' }, name)))),
    el('tbody', {}, ...rows.map(([line, ...cells]) =>
      el('tr', {}, el('th', { scope: 'row' }, line), ...cells.map((cell) => el('td', { title: cell }, cell))))));
}

async function read() {
  const request = chosen();
  const sheet = await call('sheet/read', request);
  const size = sheet.problem ? '' : facts(count(sheet.total, 'row'), count(sheet.columns.length, 'column'));
  drop.classList.add('chosen');
  $('sheet-name').textContent = request.name;
  $('sheet-about').textContent = facts(size, 'drop or choose another');
  $('sheet-problem').textContent = sentence(sheet.problem);
  const tabs = sheet.tabs ?? [];
  $('sheet-tab-field').hidden = tabs.length < 2;
  $('sheet-encoding-field').hidden = sheet.workbook || tabs.length > 0;
  fillList(options.elements.sheet, 'Choose a tab', tabs);
  options.hidden = false;
  const lastDates = [...Object.keys(request.columnDates), ...sheet.date_columns ?? []].map(dateList).at(-1);
  const asked = sheet.asks === 'dates' ? lastDates : sheet.asks && options.elements[sheet.asks];
  for (const list of options.querySelectorAll('select')) list.ariaInvalid = String(list === asked);
  if (asked) asked.focus();
  $('sheet-read').hidden = Boolean(sheet.problem);
  if (sheet.problem) return;
  drawTable(sheet);
  const shown = sheet.total > sheet.rows.length ? [`The first ${sheet.rows.length} rows are shown.`] : [];
  $('sheet-notes').replaceChildren(...[...shown, ...sheet.notes ?? []].map((note) => el('li', {}, sentence(note))));
  fillList(form.elements.key, 'None: all its cells do', sheet.columns);
  fillList(form.elements.group, 'Nothing: each row is a form', sheet.columns);
}

/** @type {<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) => (...args: Args) => Promise<unknown>} */
const showingFailure = (work) => (...args) => work(...args).catch((error) => {
  $('sheet-problem').textContent = sentence(messageOf(error));
  $('sheet-read').hidden = true;
});

const take = showingFailure(async (/** @type {File | undefined} */ file) => {
  if (!file) return;
  await send(`sheet/upload?name=${encodeURIComponent(file.name)}`, file);
  sessionStorage.setItem('sheet', file.name);
  options.reset();
  forgetDates();
  await read();
});

const readAgain = showingFailure(async () => chosen().name && read());

/** @param {string} purpose */
export function showSheet(purpose) {
  if (purpose === 'by-hand') form.elements.byHand.checked = true;
  return readAgain();
}

options.elements.sheet.onchange = forgetDates;
options.elements.encoding.onchange = forgetDates;
options.onchange = readAgain;
$('sheet-file').onchange = async () => {
  await take($('sheet-file').files?.[0]);
  $('sheet-file').value = ''; // The same file may be chosen again after an edit.
};

// A file can be dropped anywhere in the window, which would otherwise leave the page for it.
/** @param {DragEvent} event */
const holdsFile = (event) => event.dataTransfer?.types.includes('Files');
addEventListener('dragover', (event) => {
  if (!holdsFile(event)) return;
  event.preventDefault();
  drop.classList.add('over');
});
addEventListener('dragleave', () => drop.classList.remove('over'));
addEventListener('drop', async (event) => {
  if (!holdsFile(event)) return;
  event.preventDefault();
  drop.classList.remove('over');
  await take(event.dataTransfer?.files[0]);
  location.hash = '#sheet';
});

onSubmit(form, ({ url, task, key, group, retry, byHand }, button) => start('sheet/fill', {
  ...chosen(), url, task, key, group, retry: Boolean(retry), byHand: Boolean(byHand), trial: button?.value === 'one', dryRun: button?.value === 'preview',
}));
