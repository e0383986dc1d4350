// Whether a form still holds what was entered into it.
const ENTRY_FIELDS = 'input:not([type=hidden]),select,textarea';

// watchedEntries are the fields that have not been changed on purpose since their entry.
/** @type {Set<Elem>} */
const watchedEntries = new Set();
/** @type {WeakSet<Elem>} */
const markedEntries = new WeakSet();

for (const type of ['input', 'click']) {
  addEventListener(type, (event) => {
    if (!event.isTrusted || !watchedEntries.size) return;
    const target = targetOf(event);
    for (const field of watchedEntries) {
      const isScripted = !field.matches(ENTRY_FIELDS) && !field.isContentEditable;
      const isRival = field.type === 'radio' && target.name === field.name;
      const isChanged = (type === 'input' || isScripted) && (isRival || contains(closest(field, '[role=radiogroup]') ?? field, target));
      if (isChanged || !field.isConnected) watchedEntries.delete(field);
    }
  }, true);
}

/** @param {Elem} field */
function entryKind(field) {
  if (field.type === 'file' || field.type === 'password') return 'fragile';
  return ['line', 'area', 'rich'].includes(fieldKindOf(field)) ? 'text' : 'choice';
}

/** @param {Elem} field */
function entryState(field) {
  if (field.matches(TOGGLES)) return String(isTicked(field));
  if (field.matches('select')) return [...field.selectedOptions].map((option) => option.label).join('\n');
  if (field.type === 'file') return field.files?.[0]?.name ?? '';
  return (fieldKindOf(field) === 'none' ? wordsOf(field) : enteredText(field)).trim().slice(0, 200);
}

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

fovea.markEntry = (id) => {
  const field = must(elementOf(id));
  const state = entryState(field);
  watchedEntries.add(field);
  markedEntries.add(field);
  reportSuggestions(field);
  return {
    ...fovea.placeInForm(id),
    id,
    document: performance.timeOrigin,
    name: captionOf(field),
    kind: entryKind(field),
    state,
    echoes: field.type === 'file' ? 0 : echoesOf(state, field),
  };
};

/** @param {EntryMark} mark */
function findEntry(mark) {
  const original = mark.document === performance.timeOrigin ? elementOf(mark.id) : null;
  if (original?.isConnected) return original;
  const equals = everywhere(ENTRY_FIELDS).filter((field) => entryKey(field) === mark.key && formSignature(field) === mark.form);
  const field = equals.find((equal) => equal.type === 'radio' && equal.checked) ?? equals[0];
  if (field && !markedEntries.has(field)) watchedEntries.add(field);
  if (field) markedEntries.add(field);
  return field;
}

/** @param {EntryMark} mark */
function entryFate(mark) {
  const field = mark.state && findEntry(mark);
  if (!field || !watchedEntries.has(field) || field.disabled || field.matches('[type=search],[role=searchbox]')) return '';
  // Styled file inputs, checkboxes and lists hide the real one.
  const isGone = !(mark.kind === 'text' ? field : must(parentOf(field))).checkVisibility();
  if (isGone || fieldKindOf(field) === 'relay') return '';
  const state = entryState(field);
  if (mark.kind === 'choice') return state === mark.state ? 'held' : 'lost';
  // A page may reformat a text, or complete it.
  if (state) return 'held';
  const isSameDocument = mark.document === performance.timeOrigin;
  return isSameDocument && echoesOf(mark.state, field) > mark.echoes ? '' : 'lost';
}

fovea.entryFates = (marks) => (marks ?? []).map(entryFate);
