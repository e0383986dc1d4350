import { address } from './api.js';
import { $, ask, el } from './dom.js';
import { gesture, worksAhead } from './hand.js';
import { drawOffer } from './offer.js';

const frame = $('stage-frame');
const addressField = $('stage-address');
/** @type {{screen: Partial<Shown>, lent: boolean}} */
let last = { screen: {}, lent: false };
let wanted = '';
let isLoading = false;

// loadFrame has one frame on its way at a time, so a slow viewer skips to the latest.
function loadFrame() {
  if (isLoading || !wanted || frame.src === wanted) return;
  isLoading = true;
  frame.src = wanted;
}

frame.onload = frame.onerror = () => {
  isLoading = false;
  loadFrame();
};

// frameShown waits until the latest frame is the one on the stage.
export async function frameShown() {
  while (isLoading) await new Promise((resolve) => { frame.addEventListener('load', resolve, { once: true }); });
}

// drawMark dims all of the screen but what is about to be pressed.
/** @param {Prompt['mark'] | undefined} mark @param {Shown['size']} size */
function drawMark(mark, size) {
  $('stage-mark').hidden = !mark || mark.Max.X <= mark.Min.X;
  if (!mark) return;
  const { Min: from, Max: to } = mark;
  const [left, top, width, height] = [from.X / size.X, from.Y / size.Y, (to.X - from.X) / size.X, (to.Y - from.Y) / size.Y].map((part) => `${100 * part}%`);
  Object.assign($('stage-mark').style, { left, top, width, height });
}

/** @param {Shown} screen @param {boolean} lent */
function drawTabs({ tabs, current }, lent) {
  $('stage-tabs').hidden = !tabs || tabs.length < 2;
  $('stage-tabs').replaceChildren(...(tabs ?? []).map(({ Title }, i) =>
    el('button', { ariaCurrent: String(i === current), disabled: !lent, onclick: () => gesture({ kind: 'tab', count: i + 1 }) }, Title)));
}

/** @type {Partial<Record<string, (dialog: PageDialog) => Partial<Question>>>} */
const dialogs = {
  prompt: ({ suggestion }) => ({ fields: [{ label: 'Your answer', value: suggestion, required: false }] }),
  login: () => ({ yes: 'Sign in', fields: [{ label: 'User name' }, { label: 'Password', type: 'password', required: false }] }),
  beforeunload: () => ({ yes: 'Leave', text: 'Leave this page? Your changes may not be saved.' }),
};

/** @param {PageDialog} dialog */
async function answerDialog(dialog) {
  const accepted = await ask({
    title: `${URL.parse(dialog.origin)?.host ?? 'The page'} asks`,
    text: dialog.message,
    yes: 'OK',
    ...dialogs[dialog.kind]?.(dialog),
    accept(values) { gesture({ kind: 'answer', accept: true, text: values.join(':') }); },
  });
  if (!accepted) gesture({ kind: 'answer', accept: false });
}

/** @param {State} state */
export function drawStage(state) {
  const { screen } = state;
  // Any other question is about the screen as it is.
  const lent = state.lent && (state.prompt?.kind ?? 'question') === 'question';
  /** @param {keyof Shown} name */
  const changed = (name) => lent !== last.lent || JSON.stringify(screen[name]) !== JSON.stringify(last.screen[name]);
  $('stage').classList.toggle('lent', lent);
  $('stage').classList.toggle('busy', lent && screen.isBusy);
  $('stage-screen').hidden = !screen.number;
  $('stage-blank').hidden = screen.number > 0;
  $('view-run').classList.toggle('screenless', !screen.number && !state.working && !state.hasRows);
  if (screen.number) {
    $('stage-screen').style.setProperty('--ratio', String(screen.size.X / screen.size.Y));
    frame.dataset.width = String(screen.size.X);
    wanted = address(`frame?${state.job}.${screen.number}`);
    loadFrame();
  }
  const { pointer, size } = screen;
  drawMark(state.prompt?.mark, size);
  Object.assign($('stage-pointer').style, pointer
    ? { display: '', left: `${100 * pointer.X / size.X}%`, top: `${100 * pointer.Y / size.Y}%` }
    : { display: 'none' });

  $('stage-back').hidden = addressField.disabled = !lent;
  $('stage-input').hidden = !lent && !worksAhead(state);
  if (changed('tabs') || changed('current')) {
    drawTabs(screen, lent);
    addressField.value = screen.tabs?.[screen.current]?.URL ?? screen.caption;
  }
  if (lent && (!last.lent || !last.screen.number)) $('stage-input').focus();
  drawOffer(screen);
  if (screen.dialog && changed('dialog') && !$('dialog').open) answerDialog(screen.dialog);
  last = { screen, lent };
}

$('stage-back').onclick = () => gesture({ kind: 'back' });
$('stage-bar').onsubmit = (event) => {
  event.preventDefault();
  gesture({ kind: 'visit', text: addressField.value });
  $('stage-input').focus();
};
