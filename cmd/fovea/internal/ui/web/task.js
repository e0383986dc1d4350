import { call } from './api.js';
import { $, ask, attempt, el, icon, onSubmit, submitOnEnter, valuesOf } from './dom.js';
import { facts } from './format.js';
import { start, withParameters } from './run.js';

const form = $('task-form');
// edited names the saved task that the form was filled from.
let edited = '';

/** @param {{name?: string, task: string, url: string}} wanted */
const run = ({ name, task, url }) => withParameters(name ?? 'Fill in the task', task, (values) => start('task', { task, url, values }));

/** @param {SavedTask} saved */
function edit({ name, task, url }) {
  edited = name;
  form.elements.task.value = task;
  form.elements.url.value = url;
  form.elements.task.focus();
}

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
$('task-save').onclick = () => form.reportValidity() && ask({
  title: 'Save this task',
  fields: [{ label: 'Name', value: edited }],
  yes: 'Save',
  async accept([name]) {
    // Under another name it is a new task, and the one that it came from stays.
    list(await call('saved/add', { ...valuesOf(form), name, replaces: name === edited ? name : '' }));
    edited = '';
  },
});
