import { call } from './api.js';
import { $, attempt, el, onSubmit, sentence } from './dom.js';
import { shownValue } from './format.js';
import { gesturesSent } from './hand.js';
import { frameShown } from './stage.js';

/** @type {Record<Prompt['kind'], {title: string, yes: string, no?: string, hint?: string}>} */
const kinds = {
  question: { title: 'fovea asks', yes: 'Send', hint: 'For a login or a CAPTCHA, take over, do it yourself, then send. The model reads your answer.' },
  approval: { title: 'This cannot be undone', yes: 'Approve', no: 'Decline', hint: 'If you decline, the run stops.' },
  mapping: { title: 'Check before anything is sent', yes: 'Looks right', no: 'Send nothing' },
  choice: { title: 'fovea asks', yes: '' },
  rest: { title: 'One row is done', yes: 'Run the rest', no: 'Stop here', hint: 'You can run the rest later too. No row is sent twice.' },
  snag: { title: 'This row needs a look', yes: 'Run the rest', no: 'Stop here', hint: 'The other rows may fare the same. You can run them later too.' },
};

const form = $('prompt');
// shown is the id of the prompt that the person sees.
let shown = '';

/** @param {FieldList} list */
const drawList = ({ title, fields }) => el('section', {}, el('h3', {}, title),
  el('dl', { className: 'pairs' }, ...(fields ?? []).flatMap(({ name, value, source, old }) => [
    el('dt', {}, name),
    el('dd', {}, old !== undefined && el('span', { className: 'old' }, shownValue(old), ' →'), shownValue(value), source && el('small', {}, source)),
  ])));

/** @param {State['prompt']} prompt */
export async function drawPrompt(prompt) {
  shown = prompt?.id ?? '';
  form.hidden = !prompt;
  if (!prompt) return;
  const { title, yes, no = '', hint = '' } = kinds[prompt.kind];
  form.dataset.kind = prompt.kind;
  $('prompt-title').textContent = title;
  $('prompt-text').textContent = prompt.text;
  const keepsHands = prompt.kind === 'choice' && !$('stage-input').hidden;
  const notes = [...prompt.notes ?? []];
  // A plan's first note says how many rows a yes sends, so it stays beside the buttons while the details scroll.
  const lastWord = prompt.kind === 'mapping' ? notes.shift() ?? '' : hint;
  $('prompt-hint').textContent = keepsHands ? 'What you type meanwhile goes to the page once you have answered. F6 brings the keyboard here.' : lastWord;
  $('prompt-details').replaceChildren(
    ...prompt.dialog ? [el('section', {}, el('h3', {}, 'The page asks'), el('blockquote', {}, prompt.dialog))] : [],
    ...(prompt.lists ?? []).map(drawList),
    ...prompt.answers ? [el('div', { className: 'answers' }, ...prompt.answers.map((answer, i) => el('button', { type: 'button', onclick: attempt(() => reply(true, '', i)) }, answer)))] : [],
    ...notes.map((note) => el('p', { className: 'hint' }, sentence(note))));
  $('prompt-details').scrollTop = 0;
  Object.assign($('prompt-yes'), { textContent: yes, disabled: Boolean(no), hidden: !yes });
  Object.assign($('prompt-no'), { textContent: no, hidden: !no });
  Object.assign(form.elements.answer, { value: '', hidden: prompt.kind !== 'question' });
  // The focus never lands on a button, where a key that was meant for something else would give consent.
  if (keepsHands) $('stage-input').focus();
  else (prompt.kind === 'question' ? form.elements.answer : form).focus();
  // Nobody approves beside the picture of an earlier screen.
  await frameShown();
  if (shown === prompt.id) $('prompt-yes').disabled = false;
}

/** @param {boolean} yes @param {string} [text] @param {number} [choice] */
async function reply(yes, text, choice) {
  const id = shown;
  // At any other prompt the gestures wait for this reply.
  if (form.dataset.kind === 'question') await gesturesSent();
  await call('reply', { id, yes, text, choice });
}

// The later clicks of a double click, and a key that is held, belong to the answer that has been given.
form.addEventListener('click', (event) => {
  if (event.detail < 2 || !(event.target instanceof HTMLButtonElement)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
// So do the Tab and the space of someone who is still typing into the page when a question comes.
const TYPING_PAUSE = 1000;
let lastTyped = -Infinity;
addEventListener('keydown', (event) => {
  const isTyping = event.timeStamp - lastTyped < TYPING_PAUSE;
  const isOnButton = event.target instanceof HTMLButtonElement && form.contains(event.target);
  const presses = event.key === 'Enter' || event.key === ' ';
  if (event.target === $('stage-input') || (isTyping && event.target !== form.elements.answer)) lastTyped = event.timeStamp;
  if (presses && isOnButton && isTyping) event.preventDefault();
}, true);
form.addEventListener('keydown', (event) => {
  if (event.repeat && event.key === 'Enter') event.preventDefault();
});
$('prompt-no').onclick = attempt(() => reply(false));
onSubmit(form, ({ answer }) => reply(true, answer));
