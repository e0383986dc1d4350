// A dropped file as it was read, the answers to what it leaves open, and its earlier fills.
import { $, attempt, el, sentence } from './dom.js';
import { count, facts, pill } from './format.js';
import { start } from './run.js';

const options = $('sheet-options');
const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const dateOrders = { dmy: 'Day first (31/12/2025)', mdy: 'Month first (12/31/2025)', days: 'Read the numbers as dates', none: 'Leave them as they are' };

/** @param {HTMLSelectElement} list @param {string} first @param {string[]} names @param {string} [choice] */
export function fillList(list, first, names, choice = list.value) {
  list.replaceChildren(new Option(first, ''), ...names.map((name) => new Option(name, name)));
  list.value = names.includes(choice) ? choice : '';
}

/** @param {string} column */
const dateList = (column) => [...$('sheet-read').querySelectorAll('select')].find((list) => list.dataset.column === column);

// drawDates leaves a list where it is for as long as it applies, since someone may be choosing in it.
// Those that nobody has asked about are folded away.
/** @param {Preview} sheet @param {SheetChoice} choice */
function drawDates({ dates }, { columnDates = {} }) {
  for (const list of /** @type {NodeListOf<HTMLSelectElement>} */ (document.querySelectorAll('[name=dates]'))) {
    if (!dates?.some(({ column }) => column === list.dataset.column)) list.parentElement?.remove();
  }
  for (const { column, orders, isAsked } of dates ?? []) {
    const list = dateList(column) ?? el('select', { name: 'dates' });
    const label = list.parentElement ?? el('label', {}, el('span', { title: column }, `Dates in ${column}`), list);
    const home = $(isAsked ? 'sheet-dates' : 'sheet-other-dates');
    if (label.parentElement !== home) home.append(label);
    list.dataset.column = column;
    list.replaceChildren(new Option(isAsked ? 'Choose…' : 'As the column shows', ''), ...orders.map((order) => new Option(dateOrders[order], order)));
    list.selectedIndex = orders.findIndex((order) => order === columnDates[column]) + 1;
  }
  $('sheet-more').hidden = !$('sheet-other-dates').childElementCount;
}

// drawAnswers has a list for each thing that is or was in doubt, and leaves the keyboard on the one to answer.
/** @param {Preview} sheet @param {SheetChoice} choice */
function drawAnswers(sheet, choice) {
  const { tabs, asks, column } = sheet;
  $('sheet-tab-field').hidden = !tabs;
  fillList(options.elements.sheet, 'Choose a tab', tabs ?? [], choice.sheet ?? '');
  $('sheet-encoding-field').hidden = asks !== 'encoding' && !choice.encoding;
  options.elements.encoding.value = choice.encoding ?? '';
  drawDates(sheet, choice);
  const asked = asks === 'dates' ? dateList(column) : asks && options.elements[asks];
  for (const list of options.querySelectorAll('select')) list.ariaInvalid = String(list === asked);
  options.hidden = !options.querySelector('label:not([hidden])');
  if (asked) asked.focus();
}

/** @param {Preview} sheet */
function drawTable({ columns, rows }) {
  $('sheet-rows').hidden = !rows;
  $('sheet-table').replaceChildren(
    el('thead', {}, el('tr', {}, ...['Row', ...columns ?? []].map((name) => el('th', { scope: 'col', title: name }, name)))),
    el('tbody', {}, ...(rows ?? []).map(({ line, cells, asked }) => el('tr', {}, el('th', { scope: 'row' }, String(line)),
      ...cells.map((cell, i) => el('td', { title: cell }, asked?.includes(i) ? el('mark', {}, cell) : cell))))));
}

// showMarked scrolls the table alone, to the cell of the latest answer or else to the first that was asked about.
/** @param {Preview} sheet @param {string} [column] */
function showMarked({ columns }, column = '') {
  const box = $('sheet-rows');
  const cells = /** @type {HTMLTableCellElement[]} */ ([...box.querySelectorAll('td:has(mark)')]);
  const cell = cells.find(({ cellIndex }) => columns?.[cellIndex - 1] === column) ?? cells[0];
  /** @type {(start: number, size: number, room: number) => number} */
  const offset = (from, size, room) => (from + size > room ? from - (room - size) / 2 : 0);
  box.scrollTo(cell ? offset(cell.offsetLeft, cell.offsetWidth, box.clientWidth) : 0, cell ? offset(cell.offsetTop, cell.offsetHeight, box.clientHeight) : 0);
}

/** @param {PastRun} fill */
const earlierFill = ({ name, status, started, answer, url }) => el('li', {},
  el('div', { className: 'what' }, el('strong', {}, `Filled before: ${answer}`), el('span', { className: 'hint', title: url }, facts(when.format(new Date(started)), url))),
  pill(status),
  el('button', { onclick: attempt(() => start('sheet/open', { name })) }, 'See the results'));

/** @param {Preview} sheet @param {SheetChoice} choice @param {string} [answered] the column whose dates have just been chosen */
export function drawPreview(sheet, choice, answered) {
  const { problem, total, rows, columns } = sheet;
  $('sheet-drop').classList.add('chosen');
  $('sheet-name').textContent = choice.name;
  $('sheet-about').textContent = facts(problem ? '' : facts(count(total, 'row'), count(columns?.length ?? 0, 'column')), 'drop or choose another');
  $('sheet-problem').textContent = problem;
  $('sheet-before').replaceChildren(...(sheet.before ?? []).map(earlierFill));
  const shown = total > (rows?.length ?? 0) ? [`${rows?.length} of the ${count(total, 'row')} are shown.`] : [];
  $('sheet-notes').replaceChildren(...[...shown, ...sheet.notes ?? []].map((note) => el('li', {}, sentence(note))));
  drawTable(sheet);
  drawAnswers(sheet, choice);
  showMarked(sheet, answered);
}
