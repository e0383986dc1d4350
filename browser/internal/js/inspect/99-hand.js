// What a person is about to work, and how it stands meanwhile. Go's package gesture makes actions of that.
const BUTTONS = 'a[href],button,summary,input:is([type=button],[type=submit],[type=reset],[type=image]),' +
  '[role=button],[role=link],[role=tab],[role^=menuitem],[role=option],[role=treeitem]';
// PICKER_BUTTON is the width of the icon at the end of a date field.
const PICKER_BUTTON = 28;
const MOST_HOVERED = 30;

// hand has what showed after the last action, what the pointer has been on since, and the control that is being worked.
/** @type {{shown: WeakSet<Elem>, hovered: Elem[], worked: Elem | null, before: string, scrolls?: boolean} | null} */
let hand = null;
// A page may show a password by making its field a plain one.
/** @type {WeakSet<Elem>} */
const passwordFields = new WeakSet();

fovea.watchHand = (anew) => {
  if (hand && !anew) return;
  const all = everywhere('*');
  hand = { shown: new WeakSet(all.filter(isShown)), hovered: [], worked: null, before: '' };
  for (const field of all) if (field.matches('input[type=password]')) passwordFields.add(field);
};

addEventListener('mouseover', (event) => {
  const target = hand && targetOf(event);
  if (hand && target && hand.shown.has(target)) hand.hovered = [target, ...hand.hovered.slice(0, MOST_HOVERED)];
}, true);

// A replay points at a row by itself.
const ROWS_WITH_OWN_CONTROLS = 'tr,[role=row]';

// hoverOpener finds what the pointer has brought up an element by: the title of its menu.
/** @param {Elem} element */
const hoverOpener = (element) => must(hand).hovered.map((hovered) => closest(hovered, CONTROLS) ?? hovered).find((opener) => {
  const isTitle = opener.matches(BUTTONS) || [...opener.childNodes].some((node) => isTextNode(node) && node.data.trim());
  if (!isTitle || !opener.isConnected || !isShown(opener) || closest(element, ROWS_WITH_OWN_CONTROLS)) return false;
  return !!popupAround(element, opener) && (opener.ariaExpanded === 'true' || contains(closest(opener, 'li') ?? parentOf(opener), element)) ||
    (contains(opener, element) && opener !== element);
});

/** @param {Elem} control */
const reachOn = (control) => facesOf(control).map((face) => spotOn(face, control)).find(Boolean) ?? null;

/** @param {Elem} control */
function valueInHand(control) {
  if (control.matches('select')) return [...control.selectedOptions].map((option) => tidy(option.label)).join(', ');
  if (control.matches(RADIOS)) return chosenAmong(radiosWith(control)).join(', ');
  return control.matches(COMBOBOXES) && !takesKeys(control) ? choicesShown(control).join(', ') : enteredText(control);
}

/** @param {Elem} control */
const takesKeys = (control) => fieldKindOf(control) !== 'none' && !isReadOnly(control) && !isSwitchedOff(control);

// openOptions lists the options of the list that is being worked.
function openOptions() {
  const isOpen = hand?.worked && scripted?.opener === hand.worked;
  return isOpen ? fovea.scriptedList().choices.map((choice) => ({ ...choice, item: must(elementOf(choice.id)) })) : [];
}

/** @param {Elem} control @param {Point | null} point @returns {HandOffer | null} */
function offerOf(control, point) {
  const box = control.getBoundingClientRect();
  const offer = { value: valueInHand(control), box: plainBox(box) };
  if (hasNativeList(control)) {
    return { ...offer, type: 'list', choices: nativeChoices(/** @type {HTMLSelectElement} */ (control)).filter(({ disabled }) => !disabled).map(({ label }) => label) };
  }
  if (control.matches('input[type=file]')) return { ...offer, value: '', type: 'file' };
  const isOnButton = !point || control.type === 'color' || (holds(box, point.x, point.y) && point.x > box.right - PICKER_BUTTON - parseFloat(getComputedStyle(control).paddingRight));
  return hasNativePicker(control) && isOnButton ? { ...offer, type: must(control.type) } : null;
}

/** @param {Elem} control @returns {HandUse} */
function fieldUse(control) {
  const kind = fieldKindOf(control);
  if (control.matches(COMBOBOXES) && !control.matches('textarea')) return 'list';
  if (!takesKeys(control)) return control.matches(BUTTONS) || control.matches('input') ? 'button' : '';
  if (control.type === 'number' || ['picker', 'slider', 'sections'].includes(kind)) return 'stepper';
  return kind === 'rich' ? 'editor' : /** @type {HandUse} */ (kind);
}

// useOf says how an element is worked, and which control it is a part of.
/** @param {Elem} element @returns {{control: Elem, use: HandUse, label?: string, checked?: boolean}} */
function useOf(element) {
  const option = openOptions().find(({ item }) => partsOf(item).some((part) => contains(part, element)));
  if (option && !option.disabled) return { control: option.item, use: 'option', label: option.label, checked: option.chosen };
  const list = closest(element, 'select');
  if (list && !isSwitchedOff(list)) {
    const own = /** @type {HTMLOptionElement} */ (element);
    if (hasNativeList(list)) return { control: list, use: 'native list' };
    return element.matches('option') ? { control: list, use: 'native option', label: tidy(own.label), checked: own.selected } : { control: list, use: '' };
  }
  const drawn = drawnAround(element);
  const control = editingHost(drawn && isDrawnToggle(drawn) ? drawn : controlBehind(element));
  if (isSwitchedOff(control)) return { control, use: 'button' };
  if (control.matches('input[type=file]')) return { control, use: 'file' };
  if (control.matches(RADIOS)) return { control, use: 'radio', label: radioChoice(control).label };
  if (control.matches('input[type=checkbox],[role=checkbox],[role=switch]') || control === drawn) return { control, use: 'toggle', checked: !!isTicked(control) };
  // A label only gives a list the focus, and a chip's cross lies in a list's box.
  if (control.matches('select')) return { control: element, use: 'button' };
  return { control, use: control.matches('canvas') ? 'surface' : fieldUse(control) };
}

// scrollbarAt returns the area on whose scrollbar a point lies.
/** @param {Elem} element @param {Point} point */
function scrollbarAt(element, { x, y }) {
  const root = /** @type {Elem} */ (document.scrollingElement ?? document.documentElement);
  if (x >= root.clientWidth || y >= root.clientHeight) return root.scrollHeight > root.clientHeight || root.scrollWidth > root.clientWidth ? root : null;
  if (element === root || !/auto|scroll/.test(getComputedStyle(element).overflow)) return null;
  const { left, top } = element.getBoundingClientRect();
  return (x >= left + element.clientLeft + element.clientWidth && element.scrollHeight > element.clientHeight) ||
    (y >= top + element.clientTop + element.clientHeight && element.scrollWidth > element.clientWidth) ? element : null;
}

/** @param {Elem} area */
const scrolledBy = (area) => `${area.scrollLeft} ${area.scrollTop}`;

/** @param {Elem} element @param {Point | null} point @returns {HandControl} */
function describeInHand(element, point) {
  fovea.watchHand(false);
  const { shown, worked } = must(hand);
  const area = point && scrollbarAt(element, point);
  const { control, use, ...state } = area ? { control: area, use: /** @type {const} */ ('scrollbar') } : useOf(element);
  const isField = !['', 'button', 'option', 'surface', 'scrollbar'].includes(use);
  const form = /** @type {Maybe<HTMLFormElement>} */ (control.form);
  const lines = form ? everywhere('input', form).filter((input) => fieldKindOf(input) === 'line' && isShown(input)) : [];
  const isNew = !shown.has(element) && !shown.has(control);
  const opener = isNew && point ? hoverOpener(element) : null;
  const isSubmit = control.matches(':is(button,input):is([type=submit],[type=image]),button:not([type])') || (isField && control.matches('input'));
  return {
    ...state,
    id: identify(control),
    use,
    words: quickName(control),
    name: isField ? fovea.fieldName(identify(control)) : '',
    value: area ? scrolledBy(area) : isField ? valueInHand(control) : '',
    at: point ?? reachOn(control),
    takesText: takesKeys(control),
    inList: !!worked && scripted?.opener === worked && (contains(scripted.popup, element) || (use === 'line' && !scripted.shown.has(control)) || (!point && use === 'option')),
    isBox: control.maxLength === 1,
    isPassword: control.matches('input') && (isPasswordField(control) || passwordFields.has(control) || /passw/i.test(control.name ?? '')),
    signsIn: lines.length <= 3 && lines.filter(isPasswordField).length === 1,
    submits: !!form && isSubmit && /^post$/i.test(control.getAttribute('formmethod') ?? form.getAttribute('method') ?? ''),
    isNew,
    opener: opener ? reachOn(opener) : null,
    offer: isField ? offerOf(control, point) : null,
  };
}

fovea.handAt = ({ x, y }) => {
  const point = { x: x + visual.offsetLeft, y: y + visual.offsetTop };
  return describeInHand(elementAt(point.x, point.y) ?? document.documentElement, point);
};

fovea.handFocus = (id) => {
  const control = describeInHand(must(elementOf(id)), null);
  return !control.use && fovea.focusedField(id).kind === 'surface' && elementOf(id)?.matches('canvas,body,[role=application],[role=textbox]') ? { ...control, use: 'relay' } : control;
};

fovea.beginHand = ({ id, secret, scrolls }) => {
  const control = must(elementOf(id));
  Object.assign(must(hand), { worked: control, scrolls, before: control.matches('select') ? control.value : enteredText(control) });
  if (secret) secretFields.add(control);
  if (control.matches(COMBOBOXES)) beginScripted(control, null, false);
};

fovea.readHand = () => {
  const inHand = must(hand);
  const focus = focusedElement();
  // A page that redraws itself puts an equal field in the place of ours.
  if (inHand.worked && !inHand.worked.isConnected && focus && quickName(focus) === quickName(inHand.worked)) inHand.worked = focus;
  const control = inHand.worked;
  if (!control?.isConnected) return { isGone: true };
  if (inHand.scrolls) return { id: identify(control), value: scrolledBy(control), at: middleOf(overlap(control.getBoundingClientRect(), screenBox()) ?? screenBox()) };
  const activeID = [focus, control].map((holder) => holder?.getAttribute('aria-activedescendant')).find(Boolean);
  const active = openOptions().find(({ item }) => (activeID ? partsOf(item).some((part) => part.id === activeID) : contains(item, focus)));
  return { id: identify(control), value: valueInHand(control), active: active?.label ?? '', at: reachOn(control) };
};

fovea.endHand = () => {
  if (hand) hand.worked = null;
};

// rewindHand puts back what a control held before it was worked.
fovea.rewindHand = (id) => {
  const control = must(elementOf(id));
  const { before } = must(hand);
  if (!control.matches(`select,${PICKER_FIELDS}`)) {
    if (['line', 'area', 'rich'].includes(fieldKindOf(control))) overwrite(control, before);
  } else if (control.value !== before) {
    control.value = before;
    announce(control);
  }
};
