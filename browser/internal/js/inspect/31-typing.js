// One text on its way into a field, or into the boxes of a code.
/** @type {Typing | null} */
let typing = null;

// continuesIn reports whether a field is the next part of one that is full.
/** @param {Elem} full @param {HTMLInputElement} next */
function continuesIn(full, next) {
  const isFull = full.value?.length === full.maxLength || full.value?.length === 1;
  const near = [1, 2, 3].reduce((at) => parentOf(at) ?? at, full);
  return isFull && fieldKindOf(next) === 'line' && next.maxLength <= 8 && next.type === full.type && contains(near, next) &&
    (next.maxLength > 0 || next.offsetWidth < 100);
}

// followTyping reports whether keys still go where they are meant to.
function followTyping() {
  const { fields, secret } = must(typing);
  const last = must(fields.at(-1));
  const focus = focusedElement();
  if (focus === last) return true;
  if (!focus || fields.includes(focus)) return false;
  // A page that redraws itself puts an equal field in the place of ours.
  if (!last.isConnected && quickName(focus) === quickName(last)) fields.pop();
  else if (focus.matches('input') && continuesIn(last, focus)) focus.select();
  else return false;
  fields.push(focus);
  if (secret) secretFields.add(focus);
  return true;
}
fovea.followTyping = followTyping;

// Keys that are already on their way must not land in whatever has taken the focus.
for (const type of ['keydown', 'beforeinput']) {
  addEventListener(type, (event) => {
    if (!typing?.underWay || !event.isTrusted || !isDriven() || followTyping()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

/** @param {Elem} element @param {boolean} replace */
function placeCaret(element, replace) {
  if (!['line', 'area'].includes(fieldKindOf(element))) return;
  const field = /** @type {HTMLInputElement | HTMLTextAreaElement} */ (element);
  const slot = firstSlotOf(field);
  if (replace && enteredText(field) || field.maxLength === 1) field.select();
  else if (slot !== undefined && field.selectionStart !== null) field.setSelectionRange(slot, slot);
  // setSelectionRange is not allowed in email and number fields.
  else must(getSelection()).modify('move', 'forward', 'documentboundary');
}

function readTyping() {
  const { fields } = must(typing);
  const value = fields.map(enteredText).join('');
  return {
    value, ...localeFor(value),
    beside: surroundings(fields[0]).textContent.slice(-20000),
    masked: firstSlotOf(fields[0]) !== undefined,
    private: fields.some(isPrivateField),
    numeric: fields[0].type === 'number',
    password: isPasswordField(fields[0]),
    gone: !fields[0].isConnected || !fields[0].checkVisibility(),
  };
}

// rejoinField finds the field again that a page has drawn anew for a key, and left without the focus. An empty one has taken the text.
function rejoinField() {
  const attempt = must(typing);
  const [lost] = attempt.fields;
  const equals = lost.isConnected || attempt.fields.length > 1 || focusedElement() !== document.body ? []
    : everywhere('input,textarea').filter((field) => field.id === lost.id && quickName(field) === quickName(lost) && isShown(field));
  if (equals.length !== 1 || !equals[0].value) return;
  if (isPrivateField(lost)) secretFields.add(equals[0]);
  Object.assign(attempt, { fields: equals, isRedrawn: true });
  equals[0].focus({ preventScroll: true });
  placeCaret(equals[0], false);
}

fovea.readTyping = () => {
  if (!followTyping()) rejoinField();
  must(typing).underWay = false;
  return { ...readTyping(), redrawn: !!typing?.isRedrawn };
};

fovea.beginTyping = ({ id, replace, secret, atCaret }) => {
  const field = must(elementOf(id));
  if (secret || isPasswordField(field)) secretFields.add(field);
  typing = { fields: [field], replace, secret, original: enteredText(field), underWay: fieldKindOf(field) !== 'relay' };
  if (!atCaret || !typing.original) placeCaret(field, replace);
  const before = readTyping();
  return field.maxLength === 1 ? { ...before, value: '' } : before;
};

/** @param {Elem} field @param {string} text */
function overwrite(field, text) {
  field.focus();
  if (enteredText(field) === text) return;
  document.execCommand('selectAll');
  document.execCommand(text ? 'insertText' : 'delete', false, text);
}

// rewindTyping undoes an attempt.
fovea.rewindTyping = () => {
  const attempt = must(typing);
  const [field, ...later] = attempt.fields;
  // Erasing would have the field drawn anew once more, so what it got is only selected.
  if (attempt.isRedrawn && !attempt.secret) {
    const input = /** @type {HTMLInputElement} */ (field);
    input.select();
    if (!attempt.replace && input.selectionStart !== null) input.setSelectionRange(attempt.original.length, input.value.length);
    return void (attempt.underWay = true);
  }
  later.forEach((box) => overwrite(box, ''));
  overwrite(field, attempt.replace ? '' : attempt.original);
  Object.assign(attempt, { fields: [field], underWay: true });
  placeCaret(field, attempt.replace);
};

// keyPrivately types with no help from Chrome's keyboard, and so in this document only.
fovea.keyPrivately = async (strokes) => {
  for (const { key, keyCode, ...more } of strokes) {
    if (!followTyping()) return;
    const field = must(typing?.fields.at(-1));
    /** @param {typeof KeyboardEvent | typeof InputEvent} Type @param {string} name @param {KeyboardEventInit & InputEventInit} details */
    const fire = (Type, name, details) => field.dispatchEvent(new Type(name, { bubbles: true, cancelable: true, composed: true, ...details }));
    /** @param {string} name @param {number | undefined} keyCode */
    const fireKey = (name, keyCode, charCode = 0) => key < ' ' || fire(KeyboardEvent, name, { key, keyCode, which: keyCode, charCode, ...more });
    const isWanted = fireKey('keydown', keyCode) && fireKey('keypress', key.codePointAt(0), key.codePointAt(0)) &&
      fire(InputEvent, 'beforeinput', { inputType: 'insertText', data: key });
    if (isWanted && focusedElement() === field) document.execCommand('insertText', false, key);
    // Frameworks draw in a promise job, which a real key would leave time for.
    await null;
    fireKey('keyup', keyCode);
  }
};
