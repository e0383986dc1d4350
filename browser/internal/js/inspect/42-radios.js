// Groups of which one member is chosen: radio buttons, cards, segmented controls and ratings.
const RADIOS = 'input[type=radio],[role=radio]';
const PRESSED = '[aria-pressed]';

// A button that stays pressed is a switch to `set`, and one of a group to `select`.
/** @param {Elem} control @param {string} want */
const isChosenAsRadio = (control, want) => want !== 'unchecked' && (control.matches(RADIOS) || (control.matches(PRESSED) && want !== 'checked'));

/** @param {Elem} radio */
const radioGroupAround = (radio) => closest(radio, '[role=radiogroup]') ?? (radio.ariaPosInSet ? closest(radio, 'ul,ol') : null) ??
  closest(radio, radio.matches(PRESSED) ? '[role=group]' : 'fieldset') ?? must(parentOf(radio));

// A library may put a native radio button beside each of its own, for the form alone.
/** @param {Elem} around */
const radiosIn = (around, selector = RADIOS) => everywhere(selector, around).filter((radio) => radio.ariaHidden !== 'true');

/** @param {Elem} radio @returns {Elem[]} */
function radiosWith(radio) {
  if (!radio.matches(RADIOS)) return radiosIn(radioGroupAround(radio), PRESSED);
  if (!radio.name) return radiosIn(radioGroupAround(radio));
  return [...radio.getRootNode().querySelectorAll(RADIOS)].filter((/** @type {Elem} */ other) => other.name === radio.name && other.form === radio.form);
}

/** @param {Elem} element */
function radioGroupNear(element) {
  const toggle = toggleNear(element);
  if (toggle?.matches(RADIOS) && (closest(element, `label,${RADIOS}`) || !closest(element, LIST_OPENERS))) return radiosWith(toggle);
  if (closest(element, PRESSED) && !closest(element, LIST_OPENERS)) return radiosWith(must(toggle)).length > 1 ? radiosWith(must(toggle)) : null;
  if (closest(element, `a[href],button,input,textarea,${LIST_OPENERS},${OPTION_LISTS}`) || widgetAround(element)) return null;
  // The point may be between the members, or on the group's label.
  for (let at = /** @type {Maybe<Elem>} */ (element), level = 0; at && at !== document.body && level < 4; at = parentOf(at), level++) {
    const radios = radiosIn(at, `${RADIOS},[role=group] > ${PRESSED}`);
    if (at.querySelector(`select,input:not(${RADIOS}),${LIST_OPENERS}`)) break;
    if (radios.length) return radiosWith(radios[0]).includes(must(radios.at(-1))) ? radiosWith(radios[0]) : null;
  }
  return null;
}

// radioLines are a member's words, line by line. A star has only its number.
/** @param {Elem} radio */
function radioLines(radio) {
  const drawn = [...radio.labels ?? [], radio].map((face) => linesShownIn(face)).find((lines) => lines.length);
  return drawn ?? [captionOf(radio) || wordsOf(radio) || wordsOf(radio.nextSibling) || wordsOf(radio.nextElementSibling) || radio.ariaPosInSet || textIn(radio)];
}

// radioChoices calls cards by their headings, where those tell them apart.
/** @param {Elem[]} radios @returns {Choice[]} */
function radioChoices(radios) {
  const lines = radios.map(radioLines);
  const haveHeadings = new Set(lines.map(([first]) => first)).size === radios.length;
  // A rating may tick all the stars up to its own.
  const chosen = radios.every((radio) => radio.ariaPosInSet) ? radios.filter(isTicked).slice(-1) : radios.filter(isTicked);
  return radios.map((radio, i) => {
    const whole = lines[i].join(' ');
    const isCounted = /^\d/.test(whole) && whole.startsWith(`${textIn(radio)} `);
    const aliases = [whole, lines[i][0], captionOf(radio), isCounted ? textIn(radio) : ''].filter(Boolean);
    return { id: identify(radio), label: haveHeadings ? lines[i][0] : whole, aliases, disabled: isSwitchedOff(radio), chosen: chosen.includes(radio) };
  });
}

/** @param {Elem} radio */
const radioChoice = (radio) => radioChoices(radiosWith(radio)).find(({ id }) => id === identify(radio)) ?? radioChoices([radio])[0];

/** @param {Elem[]} radios */
const chosenAmong = (radios) => radioChoices(radios).filter(({ chosen }) => chosen).map(({ label }) => label);
