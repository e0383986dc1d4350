// Copy, cut and paste with data that Go keeps, in place of the system's clipboard.
/** @type {KeyboardEvent | null} */
let lastKeyDown = null;
addEventListener('keydown', (event) => (lastKeyDown = event), true);
fovea.keyWasTaken = () => !!lastKeyDown?.defaultPrevented;

// On Linux, letting go of the middle button pastes whatever is selected on the desktop.
addEventListener('mouseup', (event) => {
  if (event.button === 1 && isDriven()) event.preventDefault();
}, true);

/** @param {Elem} field */
const isWritable = (field) => ['line', 'area', 'rich', 'relay'].includes(fieldKindOf(field)) && !field.readOnly;
fovea.isInFocusedField = (id) => isWritable(must(focusedElement())) && contains(focusedElement(), elementOf(id));

const currentSelection = () => focusedElement()?.getRootNode().getSelection?.() ?? getSelection();

fovea.aroundSelection = () => {
  const focus = focusedElement() ?? document.documentElement;
  const selection = currentSelection();
  const ends = focus.matches('input,textarea') ? [] : [must(selection).anchorNode, must(selection).focusNode];
  const texts = ends.map((node) => (node?.nodeType === Node.TEXT_NODE ? node.parentNode : node)?.textContent);
  return { value: [textIn(focus), selection, ...texts].join('\n'), private: isPrivateField(focus) };
};

// offerClipboard fires a clipboard event, and reports whether the page dealt with it. Some
// terminals only keep it from going further.
/** @param {string} type @param {DataTransfer} clipboardData */
function offerClipboard(type, clipboardData) {
  const target = focusedElement() ?? document.documentElement;
  let wentThrough = false;
  const notice = () => (wentThrough = true);
  addEventListener(type, notice);
  const isUntouched = target.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  removeEventListener(type, notice);
  return !isUntouched || (!wentThrough && fieldKindOf(target) === 'relay');
}

fovea.clip = (type) => {
  const data = new DataTransfer();
  if (offerClipboard(type, data)) return { text: data.getData('text/plain'), html: data.getData('text/html') };
  const text = must(currentSelection()).toString();
  if (type === 'cut' && text) document.execCommand('delete');
  return { text, html: '' };
};

fovea.offerPaste = ({ text, html }) => {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  if (html) data.setData('text/html', html);
  return offerClipboard('paste', data);
};

fovea.paste = (clipping) => {
  if (fovea.offerPaste(clipping)) return;
  const field = focusedElement();
  // As in Chrome, a one-line field drops the last line breaks, and keeps every space.
  document.execCommand('insertText', false, field?.matches('input') ? clipping.text.replace(/[\r\n]+$/, '').replace(/\r?\n/g, ' ') : clipping.text);
};

// A page's own script copies a text, or the selection by the name of a command. As in Chrome, it needs a gesture.
answerAsk('fovea-copy', (what) => {
  if (!navigator.userActivation.isActive) return false;
  const isCommand = what === 'copy' || what === 'cut';
  const source = isCommand ? fovea.aroundSelection() : null;
  const { text, html } = isCommand ? fovea.clip(what) : /** @type {Clipping} */ (what);
  if (!isCommand || text || html) globalThis.reportCopied?.(JSON.stringify({ text, html, source }));
  return true;
});
