// What tells the control that a model's words mean from others that only have those words.
const MENU_CLASS = /dropdown|popover|popup|picker|menu|suggest|autocomplete/i;
const LONGEST_MENU = 0.9;
/** @type {Record<string, RegExp>} */
const SIGNS = { next: /^[›>▶►→❯]$/, previous: /^[‹<◀◄←❮]$/, more: /^(?:[⋮⋯…]|\.\.\.)$/, close: /^[×✕✖]$/ };

// menuAround returns the open menu, list or popover that an element lies in. A bar along the screen's edge is none.
const menuAround = recalling(/** @returns {Elem | null} */ (element) => {
  const { position, boxShadow, zIndex } = getComputedStyle(element);
  if (position === 'absolute' || position === 'fixed') {
    const { width, height } = element.getBoundingClientRect();
    const isCalledSo = MENU_CLASS.test(classesOf(element)) || element.matches(`${OPTION_LISTS},:popover-open,:has(> :is(${OPTION_LISTS}))`);
    const isRaised = position === 'absolute' && boxShadow !== 'none' && Number(zIndex) > 0;
    const isBar = element.matches('nav,aside,header') || (position === 'fixed' && (width > LONGEST_MENU * innerWidth || height > LONGEST_MENU * innerHeight));
    if ((isCalledSo || isRaised) && !isBar && !isDialogBox(element)) return element;
  }
  const around = parentOf(element);
  return around && menuAround(around);
});

// presserOf returns what takes a press on an element that is no control: the whole that shows the hand, or has a handler.
/** @param {Elem} element */
function presserOf(element) {
  let whole = hasHand(element) ? element : closest(element, '[onclick]');
  while (whole && hasHand(whole) && hasHand(parentOf(whole)) && !whole.matches('[onclick]')) whole = parentOf(whole);
  return whole?.matches(PAGE_PARTS) ? null : whole;
}

// signNames says what a control's one sign stands for. Outside a dialog, a cross may as well delete.
/** @param {Elem} element */
const signNames = (element) => Object.keys(SIGNS).filter((name) => SIGNS[name].test(element.textContent.replace(/[\s\ufe0e\ufe0f]/g, '')) &&
  (name !== 'close' || (regionOf(element) === 'dialog' && !recordOf(element)?.sure)));

// looksOf has what a control without words is called in its markup, such as "star" for the class email-star.
/** @param {Elem} element */
function looksOf(element) {
  const wholes = [element];
  for (let at = parentOf(element); at && wholes.length < DRAWN_DEPTH && !declaredRole(element) && at.childElementCount === 1 && !/\p{L}/u.test(shownWords(at)); at = parentOf(at)) wholes.push(at);
  return wholes.flatMap((whole) => [...signNames(whole), ...whole.classList, ...['data-action', 'aria-label', ...TOOLTIPS].map((name) => whole.getAttribute(name))])
    .map((name) => plainWords(name?.replace(/(?<=[a-z])(?=[A-Z])|[-_]/g, ' '))).filter(Boolean);
}

/** @param {Elem} element */
const isWordless = (element) => !element.matches(`html,body,${TAKES_ENTRY}`) && !drawnRole(element) && !/\p{L}/u.test(shownWords(element));

/** @param {Elem} element @returns {Standing} */
function standingOf(element) {
  const isControl = !!declaredRole(element);
  const presser = isControl ? element : presserOf(element);
  const outer = isControl && closest(parentOf(element), ANY_CONTROL);
  const isTypedInto = roleOf(element) === 'field' && element.matches('input,textarea') && !isReadOnly(element) && !isPrivateField(element);
  return {
    typed: isTypedInto ? plainWords(element.value) : '',
    wrapper: outer && shownWords(element) && shownWords(outer) === shownWords(element) ? identify(outer) : 0,
    inMenu: !!menuAround(element),
    presser: presser ? identify(presser) : 0,
    alone: isControl || (!!presser && phrasesOf(presser).filter(({ text }) => /\p{L}{2}/u.test(text)).length <= (isWordless(element) ? 0 : 1)),
    looks: presser && isWordless(element) ? looksOf(element) : [],
  };
}

// leadingWords are the first of the few that share a block with a toggle, as a setting's name comes before its description.
/** @param {Elem} toggle */
function leadingWords(toggle) {
  for (let at = parentOf(toggle), level = 0; at && at !== document.body && level <= DRAWN_DEPTH && entriesIn(at).length <= 1; at = parentOf(at), level++) {
    const phrases = phrasesOf(at).filter(({ element, text }) => HAS_WORD.test(text) && !closest(element, ANY_CONTROL));
    if (phrases.length) return phrases.length <= 3 && !hasHand(phrases[0].element) ? phrases[0].text : '';
  }
  return '';
}
