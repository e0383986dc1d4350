// Chrome draws some lists, pickers and menus outside the page, where no picture shows them and
// they swallow input. They are kept closed during an action, and Go is told what they offer.
const MOST_CHOICES = 5000;
// A page may open a picker for as long after an input as Chrome counts that as a user's gesture.
const GESTURE_LIFE = 5000;

let drivenUntil = 0;
const isDriven = () => performance.now() < drivenUntil;

fovea.holdNativeControls = () => {
  drivenUntil = performance.now() + GESTURE_LIFE;
  typing = null;
};

/** @param {Elem} element */
const hasNativeList = (element) => element.matches('select') && (element.multiple ? element.size === 1 : element.size <= 1) &&
  getComputedStyle(element).appearance !== 'base-select';
/** @param {Elem} element */
const hasNativePicker = (element) => element.matches(PICKER_FIELDS) && element.type !== 'range' && !element.readOnly;

/** @param {HTMLOptionElement} option */
const optionChoice = (option) => ({
  id: identify(option),
  label: tidy(option.label),
  aliases: option.value ? [] : [''],
  disabled: option.matches(':disabled'),
  chosen: option.selected,
});
/** @param {HTMLSelectElement} select */
const nativeChoices = (select) => [...select.options].filter((option) => !option.hidden).slice(0, MOST_CHOICES).map(optionChoice);

/** @param {Elem} field @param {string} typed */
function suggestionsOf(field, typed) {
  /** @param {HTMLOptionElement} option */
  const matches = (option) => `${option.value} ${option.label}`.toLowerCase().includes(typed.toLowerCase());
  return [...must(field.list).options].filter(matches).slice(0, MOST_CHOICES).map((option) => ({ ...optionChoice(option), label: option.value }));
}

/** @param {Elem} control @returns {NativeControl} */
function describeNative(control) {
  const name = captionOf(control);
  if (control.matches('select')) {
    return { type: 'select', name, value: [...control.selectedOptions].map((option) => option.label).join(', '), choices: nativeChoices(control) };
  }
  if (!control.matches(PICKER_FIELDS)) return { type: 'datalist', name, choices: suggestionsOf(control, isPrivateField(control) ? '' : must(control.value)) };
  const { type, min, max, step } = /** @type {HTMLInputElement} */ (control);
  const limits = type === 'range' ? { min: min || '0', max: max || '100', step: step || '1' } : { min, max };
  return { type, name, value: isPrivateField(control) ? '' : control.value, ...limits };
}

/** @param {NativeControl} description */
const reportNative = (description) => globalThis.reportNativeControl(JSON.stringify(description));

/** @param {Maybe<Elem>} field */
function reportSuggestions(field) {
  if (!field?.list || fieldKindOf(field) !== 'line') return;
  const description = describeNative(field);
  if (description.choices?.some(({ label }) => label !== field.value)) reportNative(description);
}

/** @param {Event} event @param {Elem} control */
function keepClosed(event, control) {
  event.preventDefault();
  const front = pressedElement && (closest(pressedElement, CONTROLS) ?? pressedElement);
  const isAskedByScript = !event.isTrusted && front && front.matches(':hover') && fieldKindOf(front) === 'none';
  if (isAskedByScript) frontedFields.set(front, control);
  reportNative(describeNative(control));
}

// unlessHandled acts once the page's own listeners have let an event be. Some ignore one that is
// already cancelled.
/** @param {Event} event @param {() => void} act */
function unlessHandled(event, act) {
  const over = new AbortController();
  for (const node of event.composedPath()) {
    for (const capture of [true, false]) {
      node.addEventListener(event.type, (heard) => {
        const isLast = event.cancelBubble || (node === window && !capture);
        if (heard === event && isLast && !event.defaultPrevented) act();
      }, { capture, signal: over.signal });
    }
  }
  setTimeout(() => over.abort());
}

// targetOf sees into the closed shadow roots that Go has handed in, which an event's path does not.
/** @param {Event} event @returns {Elem} */
function targetOf(event) {
  const [seen] = event.composedPath();
  if (!(seen instanceof Element)) return document.documentElement;
  if (!closedRoots.get(seen)) return seen;
  if (event.isTrusted) return (event instanceof MouseEvent && event.detail > 0 && elementAt(event.clientX, event.clientY)) || (focusedElement() ?? seen);
  return everywhere(`select,${PICKER_FIELDS}`, seen)[0] ?? seen;
}

/** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K], target: Elem) => void) => void} */
function whileDriven(type, listener) {
  addEventListener(type, (event) => isDriven() && listener(event, targetOf(event)), true);
}

whileDriven('mousedown', (event, target) => {
  if (!event.isTrusted) return;
  pressedElement = target;
  if (event.button !== 0 || !hasNativeList(target)) return;
  keepClosed(event, target);
  target.focus();
});

whileDriven('click', (event, target) => {
  if (hasNativePicker(target)) keepClosed(event, target);
  else if (target.list) setTimeout(() => typing || reportSuggestions(target));
});

whileDriven('keydown', (event, target) => {
  const isArrow = event.key === 'ArrowDown' || event.key === 'ArrowUp';
  const opens = event.key === ' ' || event.key === 'F4' || (isArrow && event.altKey);
  if (hasNativeList(target)) {
    if (opens || event.key === 'Enter' || (isArrow && navigator.platform.startsWith('Mac'))) keepClosed(event, target);
  } else if (hasNativePicker(target)) {
    if (opens) keepClosed(event, target);
    // Enter sends the form, unless the focus is on the field's own button, which no script can tell.
    else if (event.key === 'Enter') setTimeout(() => closePicker(target));
  } else if (isArrow) {
    reportSuggestions(target);
  }
});

/** @param {Elem} field */
function closePicker(field) {
  if (!CSS.supports('selector(:open)') || !field.matches(':open')) return;
  // A picker closes with the field that it belongs to.
  const { type, value } = field;
  field.type = 'text';
  Object.assign(field, { type, value });
  reportNative(describeNative(field));
}

whileDriven('contextmenu', (event) => event.isTrusted && unlessHandled(event, () => {
  event.preventDefault();
  reportNative({ type: 'menu' });
}));

whileDriven('fovea-picker', (event, target) => {
  if (target.matches(`select,${PICKER_FIELDS}`) || target.list) keepClosed(event, target);
  else event.preventDefault();
});

// setPicker returns null once the field holds the value, and otherwise what the field wants.
fovea.setPicker = ({ id, value, secret }) => {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  const text = value.trim();
  // Chrome turns a value that it cannot take into an empty, black or nearby one.
  const trial = Object.assign(document.createElement('input'), { type: field.type, min: field.min, max: field.max, step: field.step });
  if (field.type === 'range') trial.defaultValue = field.defaultValue;
  trial.value = text;
  const isExact = { range: text !== '' && +trial.value === +text, color: trial.value === text.toLowerCase() }[field.type] ??
    ((trial.value !== '' || text === '') && !trial.validity.rangeUnderflow && !trial.validity.rangeOverflow);
  if (!isExact) return describeNative(field);
  if (secret) secretFields.add(field);
  field.focus({ preventScroll: true });
  field.value = trial.value;
  announce(field);
  return Promise.resolve().then(() => (field.value === trial.value ? null : { ...describeNative(field), wasUndone: true }));
};
