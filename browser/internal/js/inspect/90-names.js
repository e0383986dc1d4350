// What a person would call an element. Nothing here depends on fonts or on layout.
/** @type {Record<string, string>} */
const NATIVE_ROLES = {
  link: 'a[href]',
  button: 'button,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  listbox: 'select:is([multiple],[size]:not([size="1"]))',
  combobox: 'select,input[list]',
  searchbox: 'input[type=search]',
  textbox: 'input,textarea,[contenteditable]:not([contenteditable=false])',
};
const VALUE_HOLDERS = 'input:not([type=button],[type=submit],[type=reset],[type=image],[type=hidden]),textarea,select,' +
  '[contenteditable]:not([contenteditable=false]),[role=textbox],[role=combobox],[role=slider],[role=spinbutton]';
// A click handler alone does not count, as it often serves a whole list.
const NAMED_CONTROLS = `${VALUE_HOLDERS},${NATIVE_ROLES.button},a[href],summary,label,option,` +
  ['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'option', 'menuitem', 'menuitemcheckbox', 'menuitemradio']
    .map((role) => `[role=${role}]`).join();
const PAINTED = `canvas,video,${FRAMES}`;
const WORDLESS = `script,style,noscript,template,desc,${PAINTED},${VALUE_HOLDERS}`;
const CLOCKS = 'time,relative-time,time-ago,time-until';
const SOME_TIME = '{{time}}';
const TIME_SPAN = String.raw`(?:(?:about|over|almost|less than) )?(?:\d+ ?|an? |a few )` +
  '(?:s|m|h|d|w|y|mo|(?:sec|second|min|minute|hr|hour|day|week|month|year|moment)s?)';
const RELATIVE_TIME = new RegExp(String.raw`\b(?:${TIME_SPAN} ago|in ${TIME_SPAN}|just now)\b`, 'gi');
const LONGEST_WORDING = 2000;
const LONGEST_CAPTION = 300;

/** @param {Elem} element */
const ariaRoleOf = (element) => element.getAttribute('role')?.trim().split(' ')[0] ||
  Object.keys(NATIVE_ROLES).find((role) => element.matches(NATIVE_ROLES[role]));
/** @param {Elem} element */
const roleOrTag = (element) => ariaRoleOf(element) ?? element.localName;
/** @param {string} role */
const selectorForRole = (role) => `[role~=${CSS.escape(role)}],${Object.hasOwn(NATIVE_ROLES, role) ? NATIVE_ROLES[role] : CSS.escape(role)}`;

/** @param {Elem} element */
const isLaidOut = (element) => element.checkVisibility() || getComputedStyle(element).display === 'contents';
/** @param {Elem} element */
const isOnView = (element) => element.checkVisibility({ visibilityProperty: true });

/** @param {Elem} element */
function renderedChildren(element) {
  const assigned = element.assignedNodes?.();
  return assigned?.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

// phrasesIn lists an element's pieces of text, without what was entered into it or is skipped.
/** @param {Elem} root @param {number} limit @param {ElemTest} [isSkipped] */
function phrasesIn(root, limit, isSkipped) {
  /** @type {string[]} */
  const phrases = [];
  let length = 0;
  /** @param {Elem} element */
  function visit(element) {
    if (element.matches(CLOCKS)) return void phrases.push(SOME_TIME);
    if (element.localName === 'img') phrases.push(element.alt ?? '');
    for (const node of renderedChildren(element)) {
      if (length > limit) return;
      if (isTextNode(node)) {
        const phrase = tidy(node.data).slice(0, LONGEST_WORDING);
        length += phrase.length;
        phrases.push(phrase);
      } else if (isElement(node) && !node.matches(WORDLESS) && !isSkipped?.(node) && isLaidOut(node)) {
        visit(node);
      }
    }
  }
  visit(root);
  return phrases.filter((phrase) => phrase);
}

/** @param {string} text */
const timeless = (text) => text.replace(RELATIVE_TIME, SOME_TIME);
/** @param {Elem} element */
const wordingOf = (element, limit = LONGEST_WORDING) => phrasesIn(element, limit).join(' ');

// givenName follows the order of the accessible name. `read` returns an element's text.
/** @param {Elem} element @param {(element: Elem) => string} read */
function givenName(element, read) {
  /** @param {string} name */
  const attribute = (name) => tidy(element.getAttribute(name));
  /** @param {Iterable<Maybe<Elem>>} sources */
  const readAll = (sources) => tidy([...sources].map((source) => (source ? read(source) : '')).join(' '));
  const ids = attribute('aria-labelledby');
  const holdsValue = element.matches(VALUE_HOLDERS);
  // A list's button is often labelled by itself too, which is its value.
  const labellers = ids ? ids.split(' ').map((id) => element.getRootNode().getElementById?.(id)) : [];
  return readAll(labellers.filter((source) => !holdsValue || source !== element)) || attribute('aria-label') ||
    readAll(element.labels ?? []) ||
    (holdsValue ? '' : tidy(read(element)) || (element.localName === 'input' && (attribute('value') || attribute('alt')))) ||
    attribute('title') || attribute('placeholder');
}

// nearbyCaption names a field that has no label: by its column, or by the text that is its alone.
// The row of a tick box says what it is for.
/** @param {Elem} field */
function nearbyCaption(field) {
  const cell = field.closest('td');
  const heading = cell?.closest('table')?.tHead?.rows[0]?.cells[cell.cellIndex];
  if (heading) return wordingOf(heading) || field.localName;
  if (field.matches('[type=checkbox],[type=radio]') && closest(field, RECORD_ROWS)) return must(field.type);
  for (let at = parentOf(field); at && at !== document.body && at.querySelectorAll(VALUE_HOLDERS).length <= 1; at = parentOf(at)) {
    const caption = wordingOf(at, LONGEST_CAPTION);
    if (caption) return caption.length > LONGEST_CAPTION ? '' : caption;
  }
  return '';
}

// iconShape stands in for the name of a control that shows only a drawing.
/** @param {Elem} control */
const iconShape = (control) => [...control.querySelectorAll('svg path,svg use')]
  .map((shape) => shape.getAttribute('d') ?? /** @type {Partial<SVGUseElement>} */ (shape).href?.baseVal.split('#').pop()).join(' ').slice(0, LONGEST_WORDING);

// plainWording names what is no control. An area that merely holds other things has no name.
/** @param {Elem} element */
function plainWording(element) {
  if (element.matches(`${PAINTED},img,svg,html,body`)) return '';
  const hasOwnText = [...renderedChildren(element)].some((node) => isTextNode(node) && /\S/.test(node.data));
  if (hasOwnText) return wordingOf(element);
  const wording = element.matches('td,th,li,[draggable=true]') || hasHand(element) ? wordingOf(element, LONGEST_CAPTION) : '';
  return wording.length > LONGEST_CAPTION ? '' : wording;
}

/** @param {Elem} element */
function nameOf(element) {
  if (element.matches(PAINTED) || !element.matches(NAMED_CONTROLS)) return timeless(plainWording(element));
  return timeless(givenName(element, wordingOf) || (element.matches(VALUE_HOLDERS) ? nearbyCaption(element) : iconShape(element)));
}
