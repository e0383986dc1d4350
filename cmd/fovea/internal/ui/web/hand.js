// The person's mouse and keys, passed on to fovea's browser while they have it.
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

// worksAhead is true while a question about the last entry is up. The person may well be typing on, so
// their keys and clicks wait for the answer, and then go to the page.
/** @param {State} state */
export const worksAhead = (state) => state.lent && state.prompt?.kind === 'choice';

/** @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = (event) => MODIFIERS.filter((name) => event[`${name}Key`]);

// A picture that is loading has no size of its own.
const scaleOf = () => Number(frame.dataset.width) / frame.getBoundingClientRect().width;

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = frame.getBoundingClientRect();
  const scale = scaleOf();
  return { x: Math.round((event.clientX - box.left) * scale), y: Math.round((event.clientY - box.top) * scale), modifiers: modifiersOf(event) };
}

// SLIP is how far a hand may move in a click, in the picture's pixels.
const SLIP = 6;
// aiming takes the next click or box in place of the page.
/** @type {{button: HTMLElement, take: (box: AimedBox) => void, from?: {x: number, y: number}} | null} */
let aiming = null;

function stopAiming() {
  if (aiming) aiming.button.ariaPressed = null;
  aiming = null;
  input.classList.remove('aiming');
  $('stage-box').hidden = true;
}

// aim has the next click on the page, or the next box, go to take. The button shows that, and cancels it.
/** @param {HTMLElement} button @param {(box: AimedBox) => void} take */
export function aim(button, take) {
  const cancels = aiming?.button === button;
  stopAiming();
  input.focus();
  if (cancels) return;
  aiming = { button, take };
  button.ariaPressed = 'true';
  input.classList.add('aiming');
}

/** @param {{x: number, y: number}} from @param {MouseEvent} event @returns {AimedBox} */
function boxFrom(from, event) {
  const to = pointOf(event);
  const [dx, dy] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  // A stroke along a line of text has no height of its own.
  return Math.max(dx, dy) <= SLIP ? { ...from, dx: 0, dy: 0 } : { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), dx: Math.max(dx, SLIP), dy: Math.max(dy, SLIP) };
}

/** @param {AimedBox} box */
function drawBox({ x, y, dx, dy }) {
  const [left, top, width, height] = [x, y, dx, dy].map((length) => `${length / scaleOf()}px`);
  Object.assign($('stage-box').style, { left, top, width, height });
  $('stage-box').hidden = false;
}

input.onpointerdown = (event) => input.setPointerCapture(event.pointerId);
input.onmousemove = (event) => {
  if (aiming?.from) drawBox(boxFrom(aiming.from, event));
  else if (!aiming && (held || $('prompt').hidden || $('prompt').dataset.kind !== 'choice')) gesture({ kind: 'move', button: held, ...pointOf(event) });
  input.classList.toggle('dragging', held === 'left');
};
input.onmousedown = (event) => {
  if (aiming) {
    const { x, y } = pointOf(event);
    aiming.from = { x, y };
    return;
  }
  held = BUTTONS[event.button] ?? '';
  if (held) gesture({ kind: 'press', button: held, count: event.detail, ...pointOf(event) });
};
input.onmouseup = (event) => {
  if (aiming?.from) {
    aiming.take(boxFrom(aiming.from, event));
    stopAiming();
  }
  input.classList.remove('dragging');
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
  if (aiming && chord === 'Escape') stopAiming();
  else if (chord === 'F6') [$('record-check'), $('row-done'), $('prompt'), $('run-takeover')].find((next) => next.checkVisibility())?.focus();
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
