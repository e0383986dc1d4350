// What the fields hold, for a person who is asked for consent.
const PREVIEWED_FIELDS = `${VALUE_HOLDERS},${TOGGLES}`;

// enteredKeys outlast a field that the page draws anew.
/** @type {Set<string>} */
const enteredKeys = new Set();
/** @type {WeakSet<Elem>} */
const enteredFields = new WeakSet();

/** @param {Elem} field */
function noteEntered(field) {
  enteredKeys.add(entryKey(field));
  enteredFields.add(field);
}

// wasEntered leaves out the blank ones among fields that share a key, as a table's tick boxes do.
/** @param {Elem} field @param {string} key */
const wasEntered = (field, key) => enteredFields.has(field) ||
  (enteredKeys.has(key) && Boolean(field.matches(TOGGLES) ? isTicked(field) : textIn(field)));

// valueShown is null for a radio button that is not the chosen one.
/** @param {Elem} field @param {Kept} [kept] */
function valueShown(field, kept) {
  if (field.matches(RADIOS)) return isTicked(field) ? radioChoice(field).label : null;
  if (field.matches(TOGGLES)) return isTicked(field) ? 'yes' : 'no';
  if (field.matches('select')) return [...field.selectedOptions].map((option) => option.label).join(', ');
  if (kept && !isTextEntry(kept.mark)) return itemsHeld(kept).join(', ');
  if (field.files) return [...field.files].map((file) => file.name).join(', ');
  // A tag input or an editor shows its text beside its field.
  return textIn(field) || field.ariaValueNow || (kept && calmText(surroundings(field)).includes(kept.mark.want) ? kept.mark.want : '');
}

/** @param {boolean} onlyEntered @returns {PreviewedField[]} */
function previewFields(onlyEntered) {
  const kept = new Map([...entries.values()].filter(({ field }) => field.isConnected).map((entry) => [entry.field, entry]));
  for (const field of kept.keys()) noteEntered(field);
  if (onlyEntered && !enteredKeys.size) return [];
  return [...new Set([...everywhere(PREVIEWED_FIELDS), ...kept.keys()])].flatMap((field) => {
    const key = entryKey(field);
    const entered = wasEntered(field, key);
    const value = entered || !onlyEntered ? valueShown(field, kept.get(field)) : null;
    return value === null ? [] : { key, value, entered, name: fieldName(field), private: isPrivateField(field) };
  });
}

fovea.preview = () => [
  { own: { fields: previewFields(false), hidden: everywhere('input[type=hidden]').map((field) => `${field.name}=${field.value}`) } },
  ...everywhere(FRAMES).filter(isOnView).map(partFor),
];

fovea.isPrivate = (id) => isPrivateField(controlBehind(must(elementOf(id))));

// A press may leave the page or open a dialog, and no field can be read after that.
for (const type of ['input', 'change', 'click', 'keydown']) {
  addEventListener(type, (event) => {
    if (!event.isTrusted || (type === 'keydown' && /** @type {KeyboardEvent} */ (event).key !== 'Enter')) return;
    const target = targetOf(event);
    const field = closest(target, type === 'click' ? TOGGLES : PREVIEWED_FIELDS);
    if (field && type !== 'keydown') noteEntered(field);
    if (type === 'input' || (type === 'click' && closest(target, TEXT_FIELDS))) return;
    const fields = previewFields(true);
    if (fields.length) globalThis.reportFields(JSON.stringify(fields));
  }, true);
}
