// The lists, pickers and file choosers that Chrome would open outside the page's picture.
import { attach } from './api.js';
import { $, ask } from './dom.js';
import { gesture } from './hand.js';

const MOST_ROWS = 12;
const list = $('stage-list');

/** @param {string | null} text */
function choose(text) {
  if (list.hidden) return;
  list.hidden = true;
  gesture({ kind: 'choose', accept: text !== null, text: text ?? '' });
  $('stage-input').focus();
}

list.onclick = (event) => event.target instanceof HTMLOptionElement && choose(event.target.value);
list.onblur = () => choose(null);
list.onkeydown = (event) => {
  if (!['Enter', 'Tab', 'Escape'].includes(event.key)) return;
  event.preventDefault();
  choose(event.key === 'Escape' || list.selectedIndex < 0 ? null : list.value);
};

/** @param {Offer} offer @param {Shown['size']} size */
function openList({ choices, value, box }, size) {
  list.replaceChildren(...(choices ?? []).map((choice) => new Option(choice, choice, false, choice === value)));
  Object.assign(list, { size: Math.max(2, Math.min(list.length, MOST_ROWS)), hidden: false });
  const [below, above] = [size.Y - box.y - box.h, box.y].map((room) => `${100 * room / size.Y}%`);
  const opensUp = box.y > size.Y * 0.6;
  Object.assign(list.style, {
    left: `${100 * box.x / size.X}%`,
    minWidth: `${100 * box.w / size.X}%`,
    maxWidth: `${100 - 100 * box.x / size.X}%`,
    top: opensUp ? '' : `calc(100% - ${below})`,
    bottom: opensUp ? `calc(100% - ${above})` : '',
    maxHeight: opensUp ? above : below,
  });
  list.focus();
}

/** @param {Offer} offer */
async function openPicker({ type, value }) {
  const isFile = type === 'file';
  const asked = ask({
    title: isFile ? 'The page asks for a file' : 'Choose a value',
    fields: [{ label: isFile ? 'File' : 'Value', type, value, required: isFile }],
    yes: 'OK',
    async accept([text], [file]) {
      if (file) await attach(file);
      gesture({ kind: 'choose', accept: true, text: file?.name ?? text, file: file?.name });
    },
  });
  if (navigator.userActivation.isActive) $('dialog-fields').querySelector('input')?.showPicker();
  if (!await asked) gesture({ kind: 'choose', accept: false });
}

let shown = 0;

/** @param {Shown} screen */
export function drawOffer({ offer, size }) {
  if ((offer?.number ?? 0) === shown) return;
  shown = offer?.number ?? 0;
  if (!offer) list.hidden = true;
  else if (offer.type === 'list') openList(offer, size);
  else if (!$('dialog').open) openPicker(offer);
}
