// A fingerprint's role, name and row, by which a recording of format 1 finds its target. Go hashes the texts, so none may change.
const RECORD_ROWS = 'tr,li,[role=row],[role=listitem]';
const PAGE_PARTS = 'html,body,main,nav,[role=main],[role=navigation],[role=menubar],[role=tablist],[role=listbox]';
const MANY_NAMESAKES = 20;

// controlAround is the control that an element is part of, or else the element.
/** @param {Elem} top */
const controlAround = (top) => (top.matches(PAINTED) ? top : closest(top, NAMED_CONTROLS) ?? closest(top, 'svg') ?? top);

/** @param {Elem} around @param {ElemTest} isSkipped */
const saysMore = (around, isSkipped) => phrasesIn(around, 0, isSkipped).length > 0;

// isCardOf recognises one of several like blocks, each with an element like this one.
/** @param {Elem} around @param {Elem} element */
function isCardOf(around, element) {
  const [before, after] = [around.previousElementSibling, around.nextElementSibling];
  return !around.matches(NEVER_CARDS) && [before, after, before?.previousElementSibling, after?.nextElementSibling]
    .some((other) => other && shapeOf(other) === shapeOf(around) && other.querySelector(CSS.escape(element.localName)));
}

// recordAround returns the table row, list item or card that an element belongs to, or null.
// A card with none like it is the widest block that is short and is no form or part of the page.
/** @param {Elem} element */
function recordAround(element) {
  /** @param {Elem} node */
  const isOwn = (node) => node === element;
  let found = null;
  let widening = true;
  for (let at = parentOf(element); at && !at.matches(PAGE_PARTS) && !at.querySelector('h1'); at = parentOf(at)) {
    if (at.matches(RECORD_ROWS)) {
      // An item of a row's own menu says nothing of the row.
      if (saysMore(at, (node) => isOwn(node) || node.matches('button,[role=button]'))) return at;
      if (widening && saysMore(at, isOwn)) found = at;
      widening = false;
    } else if (widening && saysMore(at, isOwn)) {
      const isCard = isCardOf(at, element);
      const isForm = at.querySelectorAll(VALUE_HOLDERS).length > 1;
      const isLong = wordingOf(at, LONGEST_CAPTION).length > LONGEST_CAPTION;
      const isSection = isCard ? isForm && isLong : isForm || isLong;
      if (!isSection) found = at;
      widening = !isCard && !isSection;
    }
  }
  return found;
}

/** @param {Elem | null} record */
const rowWording = (record) => (record ? timeless(wordingOf(record)) : '');

/** @param {string} role */
const holdersOfRole = (role) => everywhere(selectorForRole(role));
/** @param {Elem} element @param {string} role */
const isTargetInRole = (element, role) => roleOrTag(element) === role && isOnView(element) && controlAround(element) === element;

// isNamedOtherwise tells whether an element's name may hold more than its text. It runs for every link.
/** @param {Elem} element */
const isNamedOtherwise = (element) => element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') ||
  (element.firstElementChild && element.querySelector('img,slot')) || (element.localName !== 'a' && element.matches(VALUE_HOLDERS));

// mayBeCalled lists the elements that could have a role and a name. Naming each would take too long.
/** @param {Target} target */
function mayBeCalled({ role, name }) {
  const words = name.replaceAll(SOME_TIME, ' ').split(' ');
  return holdersOfRole(role).filter((element) => {
    const text = element.textContent;
    let from = 0;
    return words.every((word) => (from = text.indexOf(word, from)) >= 0) || !text.trim() || isNamedOtherwise(element);
  });
}

/** @param {Elem} element @param {Target} target */
const isCalled = (element, { role, name }) => nameOf(element) === name && isTargetInRole(element, role);

// inLikeRecords narrows a long list of namesakes to those whose surroundings could read the same.
/** @param {Elem[]} namesakes @param {Elem} element @param {Elem | null} record */
function inLikeRecords(namesakes, element, record) {
  if (!record?.contains(element) || namesakes.length < MANY_NAMESAKES) return namesakes;
  const text = record.textContent;
  const phrases = phrasesIn(record, LONGEST_CAPTION).filter((phrase) => text.includes(phrase) && timeless(phrase) === phrase);
  return namesakes.filter((/** @type {Elem | null} */ other) => {
    for (let at = element; other && at !== record; at = must(at.parentElement)) other = other.parentElement;
    const around = other?.textContent ?? '';
    return phrases.every((phrase) => around.includes(phrase));
  });
}

/** @param {Elem} element @param {Target} target */
const isTwin = (element, target) => isCalled(element, target) && rowWording(recordAround(element)) === target.row;

/** @param {Elem} element @returns {Target} */
function namedTarget(element, record = recordAround(element)) {
  return {
    id: identify(element), role: roleOrTag(element), name: nameOf(element), row: rowWording(record),
    box: plainBox(element.getBoundingClientRect()),
    lines: [...element.getClientRects()].map(plainBox),
    disabled: element.matches(':disabled') || !!closest(element, '[aria-disabled=true]'),
  };
}

/** @param {Elem} element */
function describeTarget(element) {
  const record = recordAround(element);
  const target = namedTarget(element, record);
  const rivals = target.name ? mayBeCalled(target).filter((other) => other !== element) : [];
  return { ...target, twins: inLikeRecords(rivals, element, record).some((other) => isTwin(other, target)) };
}

// Like `at`, targetAt counts from the screen's corner.
fovea.targetAt = ({ x, y }) =>
  describeTarget(controlAround(elementAt(x + visual.offsetLeft, y + visual.offsetTop) ?? document.documentElement));

// noteNamed is `note` for a point that was found by its target.
fovea.noteNamed = ({ x, y }) => {
  const at = { x: x + visual.offsetLeft, y: y + visual.offsetTop };
  fovea.note({ x, y });
  return namedTarget(controlAround(elementAt(at.x, at.y) ?? document.documentElement));
};

// A key also acts on the option that the focused element has made active.
fovea.focusedTarget = () => {
  const focus = focusedElement() ?? document.documentElement;
  const target = describeTarget(focus);
  const active = focus.ariaActiveDescendantElement;
  return active ? { ...target, row: `${target.row} ${rowWording(active)}` } : target;
};

fovea.hasTwinOf = (target) => mayBeCalled(target).some((element) => isTwin(element, target));

// namesInRole lists the shown elements of a role, and the frames that may hold more.
fovea.namesInRole = (role) => [
  ...holdersOfRole(role).filter((element) => isTargetInRole(element, role))
    .map((element) => ({ own: { id: identify(element), name: nameOf(element) } })),
  ...everywhere(FRAMES).filter(isOnView).map(partFor),
];

fovea.targets = (ids) => ids.map(elementOf).flatMap((element) => (element?.isConnected ? namedTarget(element) : []));

fovea.bringIntoView = (id) => elementOf(id)?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
