import { call, send } from './api.js';
import { $, messageOf, onSubmit, sentence } from './dom.js';
import { drawPreview, fillList } from './preview.js';
import { askForTheRest, start } from './run.js';

const drop = $('sheet-drop');
const form = $('sheet-form');

/** @returns {SheetChoice} */
const chosen = () => JSON.parse(sessionStorage.getItem('sheet-choice') ?? '{"name":""}');
/** @param {SheetChoice} choice */
const choose = (choice) => sessionStorage.setItem('sheet-choice', JSON.stringify(choice));

// latestRead lets a slow answer give way to a later one.
let latestRead = 0;

/** @param {string} [answered] the column whose dates have just been chosen */
async function read(answered) {
  const thisRead = ++latestRead;
  const choice = chosen();
  const sheet = await call('sheet/read', choice);
  if (thisRead !== latestRead) return;
  $('sheet-read').hidden = false;
  form.hidden = Boolean(sheet.problem);
  drawPreview(sheet, choice, answered);
  if (sheet.problem) return;
  fillList(form.elements.key, 'All their cells', sheet.columns ?? []);
  fillList(form.elements.group, 'Nothing', sheet.columns ?? []);
  for (const again of form.querySelectorAll('.again')) again.toggleAttribute('hidden', !sheet.before);
}

/** @type {<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) => (...args: Args) => Promise<unknown>} */
const showingFailure = (work) => (...args) => work(...args).catch((error) => {
  $('sheet-problem').textContent = sentence(messageOf(error));
  $('sheet-about').textContent = 'drop or choose another';
  $('sheet-read').hidden = true;
});

// clear comes before a reading that may move the buttons, which must not happen under the pointer.
function clear() {
  latestRead++;
  $('sheet-read').hidden = true;
  $('sheet-problem').textContent = '';
}

// A file that is new takes over the form as it is, as next week's list would.
/** @param {File} file */
async function upload(file) {
  await send(`sheet/upload?name=${encodeURIComponent(file.name)}`, file);
  const { url, task, key, group, byHand, ...choice } = await call('sheet/recall', { name: file.name });
  choose(choice);
  const fields = form.elements;
  fields.retry.checked = fields.afresh.checked = false;
  if (url) {
    fields.url.value = url;
    fields.task.value = task;
    fields.byHand.checked ||= byHand;
    fillList(fields.key, '', [key], key);
    fillList(fields.group, '', [group], group);
  }
  await read();
}

let isTaking = false;

/** @param {File | undefined} file */
async function take(file) {
  if (!file) return;
  clear();
  isTaking = true;
  $('sheet-name').textContent = file.name;
  $('sheet-about').textContent = 'reading…';
  await showingFailure(upload)(file);
  isTaking = false;
}

const readAgain = showingFailure(async (/** @type {string | undefined} */ answered) => chosen().name && read(answered));

/** @param {string} purpose */
export async function showSheet(purpose) {
  if (purpose === 'by-hand') form.elements.byHand.checked = true;
  if (isTaking) return;
  clear();
  await readAgain(undefined);
}

// Another tab or encoding has other columns, so the answers about dates go.
$('sheet-options').onchange = $('sheet-more').onchange = ({ target }) => {
  const { name, value, dataset: { column } } = /** @type {HTMLSelectElement} */ (target);
  const others = Object.entries(chosen().columnDates ?? {}).filter(([other]) => other !== column);
  choose({ ...chosen(), ...column ? { columnDates: Object.fromEntries(value ? [...others, [column, value]] : others) } : { [name]: value, columnDates: {} } });
  readAgain(column);
};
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
  location.hash = '#sheet';
  await take(event.dataTransfer?.files[0]);
});

onSubmit(form, async ({ url, task, key, group, retry, afresh, byHand }, button) => {
  const request = {
    ...chosen(), url, task, key, group, retry: Boolean(retry), afresh: Boolean(afresh), byHand: Boolean(byHand),
    trial: button?.value === 'one', dryRun: button?.value === 'preview',
  };
  /** @param {Record<string, string>} [secrets] */
  const run = (secrets) => start('sheet/fill', { ...request, secrets });
  askForTheRest(await run(), run);
  form.elements.afresh.checked = false; // The next run goes on from this one.
});
