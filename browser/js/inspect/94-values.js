// The fields that hold a user's data, by Go's serial numbers, and what they hold now.
/** @type {Map<number, Kept>} */
const keptValues = new Map();
/** @type {Elem | null} */
let leftField = null;

/** @param {Elem} field */
function fieldName(field) {
  const group = field.matches(RADIOS) && closest(field, 'fieldset,[role=radiogroup]');
  const name = (group && (wordsOf(group.querySelector('legend')) || captionOf(group))) ||
    captionOf(field) || landmarkLabel(field) || field.name || '';
  return name.replace(/[\s:*]+$/, '');
}
fovea.fieldName = (id) => fieldName(landmarkSubject(controlBehind(must(elementOf(id)))));

fovea.fieldValue = (id) => {
  const radios = radioGroupNear(must(elementOf(id)));
  if (radios) return radios.filter(isTicked).map((radio) => radioChoice(radio).label).join();
  const field = controlBehind(must(elementOf(id)));
  if (field.matches(TOGGLES)) return isTicked(field) ? 'yes' : 'no';
  return field.matches('select') ? [...field.selectedOptions].map((option) => tidy(option.label)).join() : textIn(field);
};

function decimalMark() {
  try {
    return (0.5).toLocaleString(document.documentElement.lang || undefined).includes(',') ? ',' : '.';
  } catch {
    return '.'; // The page's language is no valid tag.
  }
}

const picturesShown = () => everywhere('img,canvas').filter(showsAtAll).length;

// calmText is an element's text without its error messages, which often repeat what they turn down.
/** @param {Elem} element */
const calmText = (element) => flowOf(element).blocks.filter(isTextBlock).filter((block) => toneOf(block) !== ERROR_TONE).map(rawText).join(' ');

// asPickerWrites returns a value in the one spelling that its field gives back.
/** @param {Elem} field @param {string} value */
function asPickerWrites(field, value) {
  if (field.type === 'color') return value.toLowerCase();
  return (field.type === 'datetime-local' && Object.assign(document.createElement('input'), { type: field.type, value }).value) || value;
}

fovea.keepValue = ({ id, serial, kind, want }) => {
  const field = must(elementOf(id));
  const isRadio = field.matches(RADIOS) && want !== 'unchecked';
  const group = isRadio && !field.name && closest(field, '[role=radiogroup]');
  const mark = {
    serial, kind,
    want: isRadio ? radioChoice(field).label : asPickerWrites(field, want),
    form: formSignature(field),
    key: entryKey(group || field),
    name: fieldName(field),
    several: kind === 'file' ? field.multiple !== false : field.matches('select[multiple]') || (scripted?.opener === field && !!scripted.takesSeveral),
    decimal: decimalMark(),
  };
  // Fields of one name, as in the rows of a table, are told apart by their order.
  if (!isRadio) mark.key += `\n${Math.max(0, namesakesOf(mark).indexOf(field))}`;
  const previous = [...keptValues.values()].at(-1)?.field;
  keptValues.set(serial, {
    mark, field, original: true,
    typing: typing?.fields[0] === field ? typing : null,
    neighbour: field.form && previous?.form === field.form ? previous : null,
    pictures: kind === 'file' ? picturesShown() : Infinity,
    showed: kind === 'choice' && !field.matches(`select,${TOGGLES}`) ? tidy(field.innerText || field.value) : null,
  });
  return mark;
};

fovea.forgetValues = () => {
  keptValues.clear();
  watchedEntries.clear();
  stopHearing();
};

/** @param {ValueMark} mark */
const namesakesOf = ({ key, form }) => everywhere(`${ENTRY_FIELDS},[contenteditable],${LIST_OPENERS},${TOGGLES}`)
  .filter((field) => entryKey(field) === key.split('\n')[0] && formSignature(field) === form);

// findValue follows a value to the field that has taken the place of its own.
/** @param {ValueMark} mark */
function findValue(mark) {
  const kept = keptValues.get(mark.serial);
  if (kept?.typing) [kept.field] = kept.typing.fields;
  const field = !kept?.field.isConnected && namesakesOf(mark)[+(mark.key.split('\n')[1] ?? 0)];
  if (field) keptValues.set(mark.serial, { pictures: Infinity, ...kept, mark, field, typing: null });
  return keptValues.get(mark.serial);
}

// scriptedItemsHeld reads a list that the page draws itself.
/** @param {Kept} kept */
function scriptedItemsHeld({ field, mark, showed }) {
  const shows = tidy(field.innerText || field.value);
  if (field.matches(OPTION_LISTS)) return everywhere(LIST_ITEMS, field).filter(isMarkedChosen).map((item) => tidy(item.innerText));
  const widget = surroundings(field);
  const pieces = [...phrasesIn(widget, LONGEST_WORDING, (node) => node.matches(OPTION_LISTS)), ...phrasesIn(field, LONGEST_WORDING),
    ...everywhere('input', widget).map((input) => tidy(input.value)), shows];
  // The label may show shortened, and then only a change since the choice can be seen.
  return pieces.includes(mark.want) || (shows && shows === showed) || !field.isConnected ? [mark.want] : [shows].filter(Boolean);
}

/** @param {Kept} kept */
function itemsHeld(kept) {
  const { field, mark } = kept;
  if (mark.kind === 'file') {
    const names = [...field.files ?? []].map((file) => file.name);
    // A page that takes a file out of its field shows its name, or a preview.
    const wasTaken = () => kept.original && kept.taken && (calmText(document.body).includes(mark.want) || picturesShown() > kept.pictures);
    return !names.includes(mark.want) && wasTaken() ? [mark.want] : names;
  }
  if (field.matches(RADIOS) && mark.want !== 'unchecked') return (radioGroupNear(field) ?? [field]).filter(isTicked).map((radio) => radioChoice(radio).label);
  if (field.matches(TOGGLES)) return [isTicked(field) ? 'checked' : 'unchecked'];
  if (!field.matches('select')) return scriptedItemsHeld(kept);
  // A pair of lists holds a choice by moving it from one to the other.
  /** @param {Elem} list */
  const offers = (list) => [...must(list.options)].some((option) => tidy(option.label) === mark.want);
  if (field.multiple && !offers(field) && everywhere('select[multiple]', field.form ?? document).some(offers)) return [mark.want];
  return [...field.selectedOptions].map((option) => tidy(option.label)).filter(Boolean);
}

// noteTaken is called once a file has been handed over, and is not in the field.
function noteTaken() {
  const kept = [...keptValues.values()].at(-1);
  if (kept?.mark.kind === 'file') kept.taken = true;
}

/** @param {Kept} kept */
function holdingOf(kept) {
  const { field, mark } = kept;
  const isText = mark.kind === 'text';
  const value = isText ? (kept.typing?.fields ?? [field]).map(textIn).join('') : '';
  return {
    serial: mark.serial, value,
    items: isText ? [] : itemsHeld(kept),
    beside: isText && value !== mark.want && field.isConnected ? calmText(surroundings(field)).slice(-20000) : '',
    private: isPrivateField(field),
    original: !!kept.original,
    // Styled fields hide the real one.
    gone: !field.isConnected || !(isText ? field : must(parentOf(field))).checkVisibility(),
    withdrawn: field.isConnected ? field.matches(':disabled') : mark.kind !== 'file' && !!kept.neighbour?.isConnected,
  };
}

fovea.readValues = (marks) => {
  const found = (marks ?? []).map(findValue).filter((kept) => !!kept);
  const errors = found.length > 0 && everywhere(ERROR_MARKS).some((element) => isShown(element) && /\p{L}/u.test(element.textContent));
  return found.map((kept) => ({ ...holdingOf(kept), errors }));
};

// What a form holds as it is sent can no longer be asked for by the time that its request is held.
for (const type of ['click', 'submit', 'keydown']) {
  addEventListener(type, (event) => {
    if (!keptValues.size || (type === 'keydown' && /** @type {KeyboardEvent} */ (event).key !== 'Enter') || (type === 'click' && !event.isTrusted)) return;
    const holdings = [...keptValues.values()].map(({ mark }) => holdingOf(must(findValue(mark))));
    // A form may disable its fields once its button has been pressed.
    globalThis.reportValues(JSON.stringify(holdings.map((holding) => ({ ...holding, withdrawn: holding.withdrawn && type !== 'submit' }))));
  }, true);
}

/** @param {Elem} field */
const suggests = (field) => !!closest(field, '[aria-expanded=true]') || !!field.ariaActiveDescendantElement ||
  everywhere(`${OPTION_LISTS},[class*=autocomplete i],[class*=suggest i],[class*=typeahead i]`).some((list) =>
    !contains(list, field) && /absolute|fixed/.test(getComputedStyle(list).position) && isShown(list) && Number(list.offsetHeight) > 1 && wordsOf(list));

// leaveField has the page do what it does on blur, unless that would close a list of suggestions.
fovea.leaveField = () => {
  const focus = focusedElement();
  if (!focus) return false;
  const isKept = [...keptValues.values()].some(({ field, typing }) => field === focus || typing?.fields.includes(focus));
  if (!isKept || suggests(focus)) return false;
  leftField = focus;
  focus.blur();
  return true;
};

fovea.returnToField = () => {
  if (!focusedElement() || focusedElement() === document.body) leftField?.focus({ preventScroll: true });
  leftField = null;
};
