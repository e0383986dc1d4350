// The fields that something was entered into, by Go's serial numbers, and what they hold now.
const ENTRY_FIELDS = 'input:not([type=hidden]),select,textarea';
const MOST_WATCHED = 60;

/** @type {Map<number, Kept>} */
const entries = new Map();
/** @type {Elem | null} */
let leftField = null;

// formSignature knows a form by its first fields, as its address may change when it comes back.
/** @param {Elem} element */
function formSignature(element) {
  const form = element.form ?? closest(element, 'form');
  return form ? `form ${[...form.querySelectorAll(ENTRY_FIELDS)].slice(0, 3).map((/** @type {Elem} */ field) => field.name)}` : '';
}

/** @param {Elem} field */
function entryKey(field) {
  const name = field.name || field.id || (field.matches(ENTRY_FIELDS) && captionOf(field)) || `${performance.timeOrigin} ${identify(field)}`;
  return [field.localName, name, field.type === 'checkbox' ? field.value : ''].join('|');
}

// echoesOf counts a text in the page, where a chip, a sent message or an attachment repeats it.
/** @param {string} text @param {Elem} field */
function echoesOf(text, field) {
  const start = text.split(/[,;\n]/)[0].toLowerCase();
  // A short text is found anywhere by chance.
  const scope = start.length < 8 || field.getRootNode() !== document ? surroundings(field) : document.documentElement;
  return start && !field.isContentEditable ? scope.textContent.toLowerCase().split(start).length - 1 : 0;
}

fovea.placeInForm = (id) => ({ form: formSignature(must(elementOf(id))), key: entryKey(must(elementOf(id))) });

// labelBefore finds the label of a widget that is not tied to it: the one that stands first around it, and names nothing else.
/** @param {Elem} widget */
function labelBefore(widget) {
  for (let at = parentOf(widget), level = 0; at && level <= WIDGET_DEPTH; at = parentOf(at), level++) {
    const label = at.querySelector('label');
    if (label && !contains(widget, label)) return !contains(label, widget) && (!label.control || contains(widget, label.control)) ? wordsOf(label) : '';
    if (everywhere(ENTRY_FIELDS, at).some((other) => !contains(widget, other) && hasArea(other))) break;
  }
  return '';
}

// replacedList finds the native list that a widget is drawn for, which stands unseen just before it.
/** @param {Elem} widget */
function replacedList(widget) {
  for (let at = widget, level = 0; level <= WIDGET_DEPTH; level++) {
    const before = at.previousElementSibling;
    if (before) return before.matches('select') && (before.ariaHidden === 'true' || !hasArea(before)) ? before : null;
    at = parentOf(at) ?? at;
  }
  return null;
}

/** @param {Elem} field */
function fieldName(field) {
  const replaced = field.matches(LIST_OPENERS) && !field.labels?.length && replacedList(field);
  const group = field.matches(RADIOS) && radioGroupAround(field);
  const near = field.matches(ENTRY_FIELDS) && !captionOf(field) ? captionNear(field) : undefined;
  const name = (group && (wordsOf(group.querySelector('legend')) || captionOf(group) || labelBefore(group) || groupOf(field).title)) ||
    (replaced && captionOf(replaced)) || captionOf(field) || (field.matches(LIST_OPENERS) && labelBefore(field)) || (near?.isLabel && near.text) || nameOf(field) || field.name || '';
  return name.replace(/[\s:*]+$/, '');
}
fovea.fieldName = (id) => {
  const control = controlBehind(must(elementOf(id)));
  return fieldName(control.matches(RADIOS) ? control : controlAround(control));
};

const FORMATTED = 'a[href],b,strong,i,em,u,s,img,li,table,h1,h2,h3,h4,blockquote';

fovea.fieldValue = (id) => {
  /** @param {string[]} parts @param {string[]} labels */
  const chosen = (parts, labels) => ({ parts, isLossy: labels.filter((label) => label === parts[0]).length !== 1 });
  const radios = radioGroupNear(must(elementOf(id)));
  if (radios) return chosen(chosenAmong(radios), radioChoices(radios).filter(({ disabled }) => !disabled).map(({ label }) => label));
  const field = controlBehind(must(elementOf(id)));
  if (field.matches(TOGGLES)) return { parts: [isTicked(field) ? 'yes' : 'no'] };
  if (field.matches('select')) {
    const parts = [...field.selectedOptions].map((option) => tidy(option.label));
    const offered = [...must(field.options)].filter((option) => !option.disabled).map((option) => tidy(option.label));
    return field.multiple ? { parts, takesSeveral: true, isLossy: parts.some((part) => chosen([part], offered).isLossy) } : chosen(parts, offered);
  }
  const opener = closest(field, COMBOBOXES) ?? closest(field, LIST_OPENERS);
  if (opener) return { parts: choicesShown(opener), isDrawn: true };
  return { parts: [textIn(field)], isLossy: field.isContentEditable && !!field.querySelector(FORMATTED) };
};

// localeFor has what it takes to read a value as a number or a date.
/** @param {string} value */
function localeFor(value) {
  // Go knows the English months.
  const mayNameMonth = !/^en/i.test(document.documentElement.lang || navigator.language) && /^(?=.{8,60}$)(?=.*\b\d{4}\b)(?=.*\b\d\d?\b).*\p{L}/u.test(value);
  return { decimal: decimalMark(value), months: mayNameMonth ? monthNames() : [] };
}

// decimalMark is asked for only where it may matter, as a page's first use of Intl is slow.
/** @param {string} value */
const decimalMark = (value) => (/^\P{L}*\d\P{L}*$/u.test(value.slice(0, 100)) && (0.5).toLocaleString(pageLocale()).includes(',') ? ',' : '.');

const picturesShown = () => everywhere('img,canvas').filter(showsAtAll).length;

// calmText is an element's text without its error messages, which often repeat what they turn down.
/** @param {Elem} element */
const calmText = (element) => flowOf(element).blocks.filter(isTextBlock).filter((block) => toneOf(block) !== ERROR_TONE).map(rawText).join(' ');

// asPickerWrites returns a value in the one spelling that its field gives back.
/** @param {Elem} field @param {string} value */
function asPickerWrites(field, value) {
  if (sectionedFieldOf(field)) return sectionsText(field, sectionKeys(field, value));
  if (field.type === 'color') return value.toLowerCase();
  return (field.type === 'datetime-local' && Object.assign(document.createElement('input'), { type: field.type, value }).value) || value;
}

/** @param {PlaceInForm} place */
const namesakesOf = ({ key, form }) => everywhere(`${ENTRY_FIELDS},[contenteditable],${LIST_OPENERS},${TOGGLES}`)
  .filter((field) => entryKey(field) === key && formSignature(field) === form);

fovea.expectEntry = ({ id, serial, kind, want, isData }) => {
  const field = must(elementOf(id));
  const isRadio = isChosenAsRadio(field, want);
  const group = isRadio && !field.name && radioGroupAround(field);
  const place = { form: formSignature(field), key: entryKey(group || field) };
  const mark = {
    ...place, serial, kind, isData,
    index: isRadio ? 0 : Math.max(0, namesakesOf(place).indexOf(field)),
    want: isRadio ? radioChoice(field).label : asPickerWrites(field, want),
    name: isData ? fieldName(field) : captionOf(field),
    several: kind === 'file' ? field.multiple !== false : field.matches('select[multiple]') || (scripted?.opener === field && !!scripted.takesSeveral),
  };
  const previous = [...entries.values()].at(-1)?.field;
  if (entries.get(serial - MOST_WATCHED)?.mark.isData === false) entries.delete(serial - MOST_WATCHED);
  entries.set(serial, {
    mark, field, original: true,
    typing: typing?.fields[0] === field ? typing : null,
    neighbour: field.form && previous?.form === field.form ? previous : null,
    pictures: kind === 'file' ? picturesShown() : Infinity,
    list: kind === 'choice' && scripted?.opener === field ? { labels: scripted.labels, popup: scripted.popup, showed: valuesShown(scripted) } : null,
  });
  return mark;
};

// watchEntry comes after the entry. What cannot be read back now cannot be missed later.
fovea.watchEntry = (serial) => {
  const kept = must(entries.get(serial));
  const { field, mark } = kept;
  reportSuggestions(field);
  if (mark.isData) return;
  kept.echoes = mark.kind === 'file' ? 0 : echoesOf(mark.want, field);
  kept.changed = isTextEntry(mark) ? !enteredText(field).trim() : !itemsHeld(kept).includes(mark.want);
};

// An entry that a later action changes on purpose is not lost.
for (const type of ['input', 'click']) {
  addEventListener(type, (event) => {
    if (!event.isTrusted || !entries.size) return;
    const target = targetOf(event);
    for (const kept of [...entries.values()].filter(({ echoes }) => echoes !== undefined)) {
      const { field } = kept;
      const isScripted = !field.matches(ENTRY_FIELDS) && !field.isContentEditable;
      const isRival = field.type === 'radio' && target.name === field.name;
      const isGrouped = isScripted && isChosenAsRadio(field, kept.mark.want);
      kept.changed ||= (type === 'input' || isScripted) && (isRival || contains(isGrouped ? radioGroupAround(field) : field, target));
    }
  }, true);
}

fovea.forgetEntries = () => {
  entries.clear();
  stopLineWatch();
};

// findEntry follows an entry to the field that has taken the place of its own.
/** @param {EntryMark} mark */
function findEntry(mark) {
  const kept = entries.get(mark.serial);
  if (kept?.typing) [kept.field] = kept.typing.fields;
  const field = !kept?.field.isConnected && namesakesOf(mark)[mark.index];
  if (field) entries.set(mark.serial, { pictures: Infinity, echoes: Infinity, ...kept, mark, field, typing: null });
  return entries.get(mark.serial);
}

/** @param {EntryMark} mark */
const isTextEntry = ({ kind }) => kind === 'text' || kind === 'picked';

// scriptedItemsHeld reads a list that the page draws itself.
/** @param {Kept} kept */
function scriptedItemsHeld({ field, mark, list }) {
  if (field.matches(OPTION_LISTS) && !isFolded(field)) return everywhere(LIST_ITEMS, field).filter(isMarkedChosen).map((item) => linesShownIn(item).join(' '));
  if (!field.isConnected) return [mark.want];
  if (!mark.want) return choicesShown(field);
  const labels = new Set([mark.want, ...list?.labels ?? []]);
  const values = valuesShown({ opener: field, widget: surroundings(field), labels, popup: list?.popup });
  const held = values.filter((value) => labels.has(value));
  if (held.includes(mark.want)) return mark.several ? held : [mark.want];
  // The label may show shortened, and then only a change since the choice can be seen.
  if (values.length && list?.showed.join() === values.join()) return [mark.want];
  return held.length ? held : choicesShown(field);
}

/** @param {Kept} kept */
function itemsHeld(kept) {
  const { field, mark } = kept;
  if (mark.kind === 'file') {
    const names = [...field.files ?? []].map((file) => file.webkitRelativePath.split('/')[0] || file.name);
    // A page that takes a file out of its field shows its name, or a preview.
    const wasTaken = () => kept.original && kept.taken && (calmText(document.body).includes(mark.want) || picturesShown() > kept.pictures);
    return !names.includes(mark.want) && wasTaken() ? [mark.want] : names;
  }
  if (isChosenAsRadio(field, mark.want)) return chosenAmong(radiosWith(field));
  if (field.matches(TOGGLES) || isDrawnToggle(field)) return [isTicked(field) ? 'checked' : 'unchecked'];
  if (!field.matches('select')) return scriptedItemsHeld(kept);
  // A pair of lists holds a choice by moving it from one to the other.
  /** @param {Elem} list */
  const offers = (list) => [...must(list.options)].some((option) => tidy(option.label) === mark.want);
  if (field.multiple && !offers(field) && everywhere('select[multiple]', field.form ?? document).some(offers)) return [mark.want];
  return [...field.selectedOptions].map((option) => tidy(option.label)).filter(Boolean);
}

// noteTaken is called once a file has been handed over, and is not in the field.
function noteTaken() {
  const kept = [...entries.values()].at(-1);
  if (kept?.mark.kind === 'file') kept.taken = true;
}

/** @param {Kept} kept */
function holdingOf(kept) {
  const { field, mark } = kept;
  const isText = isTextEntry(mark);
  const value = isText ? (kept.typing?.fields ?? [field]).map(textIn).join('') : '';
  const items = isText ? [] : itemsHeld(kept);
  const blank = isText ? !enteredText(field).trim() : !items.length;
  const isEchoed = () => blank && mark.kind !== 'choice' && field.isConnected && echoesOf(mark.want, field) > (kept.echoes ?? Infinity);
  return {
    serial: mark.serial, value, items, blank, ...localeFor(value),
    released: !mark.isData && (!!kept.changed || field.matches('[type=search],[role=searchbox]') || isEchoed()),
    numeric: field.type === 'number',
    beside: isText && value !== mark.want && field.isConnected ? calmText(surroundings(field)).slice(-20000) : '',
    private: isPrivateField(field),
    original: !!kept.original,
    // Styled fields hide the real one.
    gone: !field.isConnected || !(isText ? field : must(parentOf(field))).checkVisibility(),
    withdrawn: field.isConnected ? field.matches(':disabled') : mark.kind !== 'file' && !!kept.neighbour?.isConnected,
  };
}

fovea.readEntries = (marks) => {
  const found = marks.map(findEntry).filter((kept) => !!kept);
  const errors = found.some(({ mark }) => mark.isData) && everywhere(ERROR_MARKS).some((element) => isShown(element) && /\p{L}/u.test(element.textContent));
  return found.map((kept) => ({ ...holdingOf(kept), errors }));
};

// What a form holds as it is sent can no longer be asked for by the time that its request is held.
for (const type of ['click', 'submit', 'keydown']) {
  addEventListener(type, (event) => {
    const data = [...entries.values()].filter(({ mark }) => mark.isData);
    if (!data.length || (type === 'keydown' && /** @type {KeyboardEvent} */ (event).key !== 'Enter') || (type === 'click' && !event.isTrusted)) return;
    const holdings = data.map(({ mark }) => holdingOf(must(findEntry(mark))));
    // A form may disable its fields once its button has been pressed.
    globalThis.reportEntries(JSON.stringify(holdings.map((holding) => ({ ...holding, withdrawn: holding.withdrawn && type !== 'submit' }))));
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
  const isKept = [...entries.values()].some(({ mark, field, typing }) => mark.isData && (field === focus || typing?.fields.includes(focus)));
  if (!isKept || suggests(focus)) return false;
  leftField = focus;
  focus.blur();
  return true;
};

fovea.returnToField = () => {
  if (!focusedElement() || focusedElement() === document.body) leftField?.focus({ preventScroll: true });
  leftField = null;
};
