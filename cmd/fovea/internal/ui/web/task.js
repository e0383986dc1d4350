import { attach, call } from './api.js';
import { $, ask, attempt, el, icon, onSubmit, submitOnEnter, valuesOf } from './dom.js';
import { facts } from './format.js';
import { start, withParameters } from './run.js';

const form = $('task-form');
/** @type {File[]} */
let attached = [];

/** @param {File[]} files */
function showAttached(files) {
  attached = files;
  $('task-attached').replaceChildren(...files.map((file) => el('li', {},
    el('button', { type: 'button', ariaLabel: `Remove ${file.name}`, onclick: () => showAttached(files.filter((other) => other !== file)) },
      icon('file'), file.name, icon('cross')))));
}

// run gives a saved task the attached files too, since it keeps none of its own.
/** @param {{name?: string, task: string, url: string}} wanted */
async function run({ name, task, url }) {
  await Promise.all(attached.map((file) => attach(file)));
  await withParameters(name ?? 'Fill in the task', task, async (values) => {
    const answer = await start('task', { task, url, values, files: attached.map((file) => file.name) });
    if (!answer.missing) showAttached([]);
    return answer;
  });
}

/** @param {SavedTask} saved */
const edit = (saved) => ask({
  title: 'Edit this saved task',
  fields: [{ label: 'Name', value: saved.name }, { label: 'Task', value: saved.task, type: 'textarea' }, { label: 'Start page', value: saved.url, required: false }],
  yes: 'Save',
  accept: async ([name, task, url]) => list(await call('saved/add', { name, task, url, replaces: saved.name })),
});

/** @param {SavedTask} saved */
const remove = ({ name }) => ask({
  title: 'Delete this saved task?',
  text: name,
  yes: 'Delete',
  isDangerous: true,
  accept: async () => list(await call('saved/remove', { name })),
});

/** @param {SavedTask} saved */
const savedRow = (saved) => el('li', {},
  el('div', { className: 'what' }, el('strong', {}, saved.name), el('span', { className: 'hint' }, facts(saved.task, saved.url))),
  el('button', { ariaLabel: `Run ${saved.name}`, onclick: attempt(() => run(saved)) }, icon('play'), 'Run'),
  el('button', { className: 'quiet icon', title: 'Edit', ariaLabel: `Edit ${saved.name}`, onclick: () => edit(saved) }, icon('pen')),
  el('button', { className: 'quiet icon', title: 'Delete', ariaLabel: `Delete ${saved.name}`, onclick: () => remove(saved) }, icon('bin')));

/** @param {SavedTask[] | null} tasks */
function list(tasks) {
  $('saved').replaceChildren(...(tasks ?? []).map(savedRow));
  $('saved-none').hidden = Boolean(tasks?.length);
}

export const showTask = async () => list(await call('saved'));

submitOnEnter(form.elements.task);
onSubmit(form, ({ task, url }) => run({ task, url }));
$('task-attach').onclick = () => $('task-files').click();
$('task-files').onchange = () => {
  const chosen = [...$('task-files').files ?? []];
  $('task-files').value = '';
  showAttached([...attached.filter((file) => !chosen.some(({ name }) => name === file.name)), ...chosen]);
};
$('task-save').onclick = () => form.reportValidity() && ask({
  title: 'Save this task',
  fields: [{ label: 'Name' }],
  yes: 'Save',
  accept: async ([name]) => list(await call('saved/add', { ...valuesOf(form), name, replaces: '' })),
});
