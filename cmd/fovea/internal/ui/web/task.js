import { call } from './api.js';
import { $, ask, attempt, el, icon, onSubmit, sentence, submitOnEnter } from './dom.js';
import { facts } from './format.js';
import { start } from './run.js';

const form = $('task-form');
// edited names the saved task that the form was filled from.
let edited = '';

// run starts a task, and first asks for the values of its parameters.
async function run({ name, task, url }) {
  const { missing } = await start('task', { task, url });
  if (!missing) return;
  ask({
    title: name ?? 'Fill in the task',
    text: task,
    fields: missing.map((label) => ({ label: sentence(label.replaceAll('_', ' ')) })),
    yes: 'Run',
    accept: (values) => start('task', { task, url, values: Object.fromEntries(missing.map((key, i) => [key, values[i]])) }),
  });
}

function edit({ name, task, url }) {
  edited = name;
  form.elements.task.value = task;
  form.elements.url.value = url;
  form.elements.task.focus();
}

const remove = ({ name }) => ask({
  title: 'Delete this saved task?',
  text: name,
  yes: 'Delete',
  isDangerous: true,
  accept: async () => list(await call('saved/remove', { name })),
});

const savedRow = (saved) => el('li', {},
  el('div', { className: 'what' }, el('strong', {}, saved.name), el('span', { className: 'hint' }, facts(saved.task, saved.url))),
  el('button', { ariaLabel: `Run ${saved.name}`, onclick: attempt(() => run(saved)) }, icon('play'), 'Run'),
  el('button', { className: 'quiet icon', title: 'Edit', ariaLabel: `Edit ${saved.name}`, onclick: () => edit(saved) }, icon('pen')),
  el('button', { className: 'quiet icon', title: 'Delete', ariaLabel: `Delete ${saved.name}`, onclick: () => remove(saved) }, icon('bin')));

function list(tasks) {
  $('saved').replaceChildren(...(tasks ?? []).map(savedRow));
  $('saved-none').hidden = tasks?.length > 0;
}

export const showTask = async () => list(await call('saved'));

submitOnEnter(form.elements.task);
onSubmit(form, run);
$('task-save').onclick = () => form.reportValidity() && ask({
  title: 'Save this task',
  fields: [{ label: 'Name', value: edited }],
  yes: 'Save',
  async accept([name]) {
    // Under another name it is a new task, and the one that it came from stays.
    list(await call('saved/add', { ...Object.fromEntries(new FormData(form)), name, replaces: name === edited ? name : '' }));
    edited = '';
  },
});
