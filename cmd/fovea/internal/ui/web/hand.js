// The person's mouse and keys, passed on to fovea's browser while they have taken over.
import { call } from './api.js';
import { $, messageOf, toast } from './dom.js';

// A text field lies over the picture, since only that hears input methods and paste.
const input = $('stage-input');
const frame = $('stage-frame');
const BUTTONS = ['left', 'middle', 'right'];
const MODIFIERS = /** @type {const} */ (['ctrl', 'shift', 'alt', 'meta']);
const NAMED_KEYS = /^(Enter|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;

/** @type {Gesture[]} */
let waiting = [];
let sending = Promise.resolve();
let held = '';

async function sendWaiting() {
  const batch = waiting;
  waiting = [];
  // A move that comes just after the hand-back is no failure.
  await call('gestures', batch).catch((error) => batch.some(({ kind }) => kind !== 'move') && toast(messageOf(error)));
}

// gesture sends gestures in order, one request at a time. Of the moves in between, the last counts.
/** @param {Gesture} next */
export function gesture(next) {
  if (waiting.length === 0) sending = sending.then(sendWaiting);
  if (next.kind === 'move' && waiting.at(-1)?.kind === 'move') waiting.pop();
  waiting.push(next);
}

export const gesturesSent = () => sending;

/** @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = (event) => MODIFIERS.filter((name) => event[`${name}Key`]);

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = frame.getBoundingClientRect();
  const scale = frame.naturalWidth / box.width;
  return { x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale, modifiers: modifiersOf(event) };
}

input.onpointerdown = (event) => input.setPointerCapture(event.pointerId);
input.onmousemove = (event) => gesture({ kind: 'move', button: held, ...pointOf(event) });
input.onmousedown = (event) => {
  held = BUTTONS[event.button] ?? '';
  if (held) gesture({ kind: 'press', button: held, count: event.detail, ...pointOf(event) });
};
input.onmouseup = (event) => {
  if (held) gesture({ kind: 'release', button: held, count: event.detail, ...pointOf(event) });
  if (held === 'middle') event.preventDefault(); // Linux would paste the selection.
  held = '';
};
input.oncontextmenu = (event) => event.preventDefault();
input.addEventListener('wheel', (event) => {
  event.preventDefault();
  gesture({ kind: 'wheel', dx: event.deltaX, dy: event.deltaY, ...pointOf(event) });
}, { passive: false });

/** @param {string} text */
const isCharacter = (text) => [...text].length === 1;

// chordOf returns nothing for a key that the field itself turns into text, such as a letter or a paste.
/** @param {KeyboardEvent} event */
function chordOf(event) {
  const { key } = event;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  if (event.isComposing || (isCommand && key.toLowerCase() === 'v')) return '';
  if (isCharacter(key) ? !isCommand : !NAMED_KEYS.test(key)) return '';
  return [...modifiersOf(event), key === ' ' ? 'Space' : key].join('+');
}

input.onkeydown = (event) => {
  const chord = chordOf(event);
  if (!chord) return;
  event.preventDefault();
  if (chord === 'F6') $('run-takeover').focus();
  else gesture({ kind: 'key', text: chord });
};

/** @param {Event & Partial<InputEvent>} event */
function sendText(event) {
  if (event.isComposing || !input.value) return;
  const isTyped = event.inputType === 'insertText' && isCharacter(input.value);
  if (input.value !== '\n') gesture({ kind: isTyped ? 'key' : 'paste', text: input.value });
  input.value = '';
}

input.addEventListener('input', sendText);
input.addEventListener('compositionend', sendText);
