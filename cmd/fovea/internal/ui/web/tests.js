import { call } from './api.js';
import { $, attempt, el, icon, onSubmit } from './dom.js';
import { askForTheRest, start } from './run.js';

const form = $('tests-form');
const picker = $('tests-folder');

const choose = attempt(async (/** @type {string} */ path) => {
  form.elements.path.value = path;
  await showTests();
  (picker.querySelector('button') ?? form.elements.path).focus();
});

/** @param {string} mark @param {string} name @param {string} path */
const choice = (mark, name, path) => el('li', {}, el('button', { type: 'button', onclick: () => choose(path) }, icon(mark), name));

/** @param {string} [purpose] */
export async function showTests(purpose) {
  if (purpose === 'record') { // This comes first, or the page would move under a click.
    $('record-form').scrollIntoView();
    $('record-form').elements.url.focus();
  }
  const wanted = form.elements.path.value;
  const { path, parent, items } = await call('folder', { path: wanted });
  if (form.elements.path.value !== wanted) return; // A later answer lists what has been chosen since.
  form.elements.path.value ||= path;
  picker.replaceChildren(
    ...(parent === path ? [] : [choice('up', 'Up one folder', parent)]),
    ...(items?.map((item) => choice(item.isFile ? 'file' : 'folder', item.name, item.path)) ??
      [el('li', { className: 'hint' }, 'There is no YAML file and no folder here.')]));
}

form.elements.path.onchange = () => showTests().catch(() => picker.replaceChildren(el('li', { className: 'hint' }, 'There is nothing at that path.')));
onSubmit(form, async ({ path, url, frozen, retry }) => {
  /** @param {Record<string, string>} [secrets] */
  const send = (secrets) => start('tests', { path, url, frozen: Boolean(frozen), retries: retry ? 1 : 0, secrets });
  askForTheRest(await send(), send);
});
onSubmit($('record-form'), ({ url }) => start('record', { url, folder: form.elements.path.value }));
