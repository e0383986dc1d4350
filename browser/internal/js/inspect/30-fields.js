// Which elements take text, and what they hold.
const PICKER_FIELDS = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'].map((type) => `input[type=${type} i]`).join();
const LINE_TYPES = new Set(['text', 'search', 'email', 'url', 'tel', 'password', 'number']);
const TOGGLES = 'input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch],' +
  '[role=menuitemcheckbox],[role=menuitemradio],[aria-pressed]';
const COMBOBOXES = '[role=combobox],[aria-haspopup=listbox]';
const THICKEST_SLIDER = 48;
const LIST_OPENERS = '[role=combobox],[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded]';

// secretFields were given a secret or a password. Whatever they hold later may be part of one.
/** @type {WeakSet<Elem>} */
const secretFields = new WeakSet();
// A list's search box asks for a new password only to keep Chrome's own suggestions away.
/** @param {Elem} field */
const isPasswordField = (field) => field.type === 'password' || (/password/.test(field.getAttribute('autocomplete') ?? '') && !field.matches(COMBOBOXES));
/** @param {Elem} field */
const isPrivateField = (field) => secretFields.has(field) || field.type === 'password';

// frontedFields leads from a button to the native field whose picker it asked for.
/** @type {WeakMap<Elem, Elem>} */
const frontedFields = new WeakMap();

// pressedElement is what the last press of a mouse button landed on.
/** @type {Elem | null} */
let pressedElement = null;

/** @param {Elem} control */
const isSwitchedOff = (control) => control.matches(':disabled') || !!closest(control, '[aria-disabled=true]');

/** @param {Elem} field */
const isReadOnly = (field) => field.readOnly || field.ariaReadOnly === 'true';

// wordsOf is an element's text without that of the controls in it.
/** @param {Maybe<Node>} element */
function wordsOf(element) {
  /** @param {Node} node @returns {string} */
  function text(node) {
    if (isTextNode(node)) return node.data;
    if (!isElement(node) || node.matches('select,textarea,datalist,script,style')) return '';
    const gap = node.localName !== 'br' && getComputedStyle(node).display === 'inline' ? '' : ' ';
    return gap + [...node.childNodes].map(text).join('') + gap;
  }
  return tidy(element && text(element));
}

// captionOf is what the page calls a control.
/** @param {Elem} control */
function captionOf(control) {
  const named = (control.getAttribute('aria-labelledby') ?? '').split(' ').map((id) => control.getRootNode().getElementById?.(id));
  return wordsOf(control.labels?.[0]) || tidy(control.ariaLabel) || tidy(named.map(wordsOf).join(' ')) || tidy(control.placeholder);
}

// controlBehind follows a label, a button that opens a picker, or a part of a widget, to its control.
/** @param {Elem} element @returns {Elem} */
function controlBehind(element) {
  const control = closest(element, CONTROLS);
  const found = frontedFields.get(control ?? element) ?? (control?.matches('label') ? control.control : control) ?? widgetAround(element) ?? element;
  return sectionedFieldOf(found) ?? found;
}

/** @param {Elem} element */
function editingHost(element) {
  while (element.isContentEditable && element.parentElement?.isContentEditable) element = element.parentElement;
  return element;
}

/** @param {Elem} element @returns {FieldKind} */
function fieldKindOf(element) {
  if (element.matches(PICKER_FIELDS)) return 'picker';
  if (element.matches('[role=slider]')) return 'slider';
  if (sectionedFieldOf(element)) return 'sections';
  if (element.matches('input')) return LINE_TYPES.has(element.type) ? 'line' : 'none';
  if (element.editContext) return 'relay';
  if (!element.matches('textarea')) return element.isContentEditable ? 'rich' : 'none';
  // An editor hides its textarea: behind its text, under a tiny parent, or by making it tiny itself.
  const { parentElement: parent } = element;
  const isClipped = parent && parent.clientHeight < 4 && getComputedStyle(parent).overflow === 'hidden';
  const isHidden = isClipped || element.offsetWidth < 4 || !isShown(element) || +getComputedStyle(element).zIndex < 0;
  return isHidden || element.matches('.inputarea') ? 'relay' : 'area';
}

// isBareSlider recognises the track or the handle of a slider that tells no value. A carousel is called so too, but is not thin.
/** @param {Elem} element */
function isBareSlider(element) {
  const slider = closest(element, '[class*=slider i],[class*=noUi-]');
  if (!slider || slider.querySelector(HOLDS_VALUE) || /\p{L}/u.test(slider.textContent)) return false;
  const { width, height } = slider.getBoundingClientRect();
  return Math.min(width, height) <= THICKEST_SLIDER;
}

// obstacleOf says what an element is, if that rules out typing.
/** @param {Elem} element @param {FieldKind} kind */
function obstacleOf(element, kind) {
  if (kind !== 'none') {
    if (isSwitchedOff(element)) return 'a disabled field';
    if (!isReadOnly(element)) return '';
    return closest(element, COMBOBOXES) ? 'a list; use `select`' : 'a read-only field; if it opens a calendar, type the day as YYYY-MM-DD, and if another picker, click';
  }
  if (element.matches('select')) return 'a list; use `select`';
  if (element.matches(TOGGLES)) return 'a checkbox, radio button or switch; use `set`';
  if (element.matches('input[type=file]')) return 'a file field; use `upload`';
  if (isBareSlider(element)) return 'a slider that does not tell its value; click its handle and use `key` with an arrow and a count, or `drag` it';
  // An editor's placeholder may call itself a button, but shows the text cursor.
  if (element.matches(COMBOBOXES) || (element.matches('[role=button]:not(button,input,a)') && getComputedStyle(element).cursor === 'text')) return '';
  if (element.matches('a[href],[role=link]')) return 'a link, not a text field';
  return element.matches('button,input,summary,[role=button],[role=tab],[role^=menuitem],[role=option]') ? 'a button, not a text field; if it opens one, click it and then type with null x,y' : '';
}

/** @param {Elem} element */
function describeField(element, kind = fieldKindOf(element)) {
  return {
    id: identify(sectionedFieldOf(element) ?? editingHost(element)),
    kind,
    name: captionOf(element),
    obstacle: obstacleOf(element, kind),
    mayOpenCalendar: !isSwitchedOff(element) && (kind === 'line' ? isReadOnly(element) : element.matches('[aria-haspopup=dialog],[aria-haspopup=grid]')),
    suggests: !!closest(element, COMBOBOXES),
    isCell: kind === 'none' && isGridCell(element),
    isBox: kind === 'line' && element.maxLength === 1,
    isTerminal: kind === 'relay' && element.ariaMultiLine === 'false',
  };
}

fovea.fieldToPress = (point) => {
  const element = must(elementOf(fovea.at(point).id));
  // A box may hold a field and a list, as that of a phone number and its country does.
  const framed = fieldKindOf(controlBehind(element)) === 'none' || !closest(element, CONTROLS) ? widgetAround(element) : null;
  const field = { ...describeField(framed ?? controlBehind(element)), isBeside: !!framed && !contains(framed, element) };
  // A code editor lays a read-only textarea of its own under the caret.
  return { field: field.kind === 'relay' ? { ...field, obstacle: '' } : field, subject: fovea.pressable(point) };
};

fovea.focusedField = (id) => {
  const element = must(elementOf(id));
  const focus = frontedFields.get(element) ?? element;
  const listensItself = focus === document.body ? pressedElement?.matches('canvas')
    : focus.matches('canvas,[role=application],[role=textbox]') || (focus.tabIndex >= 0 && focus.hasAttribute('tabindex') && !focus.matches(CONTROLS));
  const field = describeField(focus);
  return field.kind === 'none' && !field.obstacle && listensItself ? { ...field, kind: 'surface' } : field;
};

// editorText reads an editor as a person counts its lines. innerText doubles the breaks of paragraphs.
/** @param {Elem} editor */
function editorText(editor) {
  let text = '';
  let lineEnded = false;
  /** @param {string} more */
  const add = (more) => {
    text += (lineEnded ? '\n' : '') + more;
    lineEnded = false;
  };
  /** @param {Node} node */
  const visit = (node) => {
    if (isTextNode(node)) {
      if (node.data.trim() || !node.data.includes('\n') || getComputedStyle(must(node.parentElement)).whiteSpaceCollapse !== 'collapse') add(node.data);
    } else if (isElement(node) && node.localName === 'br') {
      add('');
      lineEnded = true;
    } else if (isElement(node) && !node.matches('[aria-hidden=true],[data-slate-placeholder]')) {
      const { display } = getComputedStyle(node);
      if (display === 'none') return;
      const isBlock = !display.startsWith('inline') && display !== 'contents';
      lineEnded ||= isBlock && text !== '';
      node.childNodes.forEach(visit);
      lineEnded ||= isBlock && text !== '';
    }
  };
  editor.childNodes.forEach(visit);
  return text.replace(/[\u200b\ufeff]/g, '').replace(/\n$/, '');
}

// A mask shows its slots as in "+1 (___) ___" or "dd/mm/yyyy".
const OPEN_SLOTS = /^[^\p{L}_]*(?=_[^\p{L}\p{N}]*$)|^(?=(?:[dmy]{2,4}\W){2}[dmy]{2,4}$)/iu;
/** @param {Elem} field */
const firstSlotOf = (field) => (field.matches('input') && field.value.length > 2 ? field.value.match(OPEN_SLOTS)?.[0].length : undefined);

// textIn is what any element holds. The `value` of a list item, a meter or a custom element need not be text.
/** @param {Elem} field @returns {string} */
function textIn(field) {
  if (field.editContext) return field.editContext.text;
  if (field.isContentEditable) return editorText(field);
  if (field.matches('input,textarea,select')) return must(field.value);
  if (field.matches('[role=slider]')) return field.ariaValueNow ?? '';
  if (sectionedFieldOf(field)) return sectionsText(field);
  if (field.matches(LIST_OPENERS)) return linesShownIn(field, (part) => part.matches(OPTION_LISTS)).join(' ');
  return typeof field.value === 'string' ? field.value : '';
}

// enteredText leaves out a mask's open slots.
/** @param {Elem} field */
const enteredText = (field) => (firstSlotOf(field) === undefined ? textIn(field) : must(field.value).slice(0, firstSlotOf(field)).replace(/^\W+$/, ''));

// surroundings is the widest element around a control, a few levels up, that holds no other field.
/** @param {Elem} control */
function surroundings(control) {
  let around = control;
  for (let level = 0; level < 4; level++) {
    const parent = parentOf(around);
    if (!parent || parent === document.body) break;
    const others = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll('input,select,textarea,[role=combobox]')]);
    if (others.some((other) => !contains(control, other) && !contains(other, control) && (other.matches(COMBOBOXES) || (other.offsetWidth > 4 && isShown(other))))) break;
    around = parent;
  }
  return around;
}

// announce fires what Chrome does when a person has picked a value.
/** @param {Elem} control */
function announce(control) {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}
