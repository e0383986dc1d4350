// A target's role, label and row, by which a replay finds it again. Go hashes the texts.
const RECORD_ROWS = 'tr,li,[role=row],[role=listitem]';
const PAGE_PARTS = 'html,body,main,nav,[role=main],[role=navigation],[role=menubar],[role=tablist],[role=listbox]';
const MANY_NAMESAKES = 20;

// landmarkSubject is the control that an element is part of, or else the element.
const landmarkSubject = (top) => (top.matches(PAINTED) ? top : closest(top, NAMED_CONTROLS) ?? closest(top, 'svg') ?? top);

const saysMore = (around, isSkipped) => phrasesIn(around, 0, isSkipped).length > 0;

// isCardOf recognises one of several like blocks, each with an element like this one.
const isCardOf = (around, element) => cardsLike(around)?.some((card) => card !== around && card.querySelector(CSS.escape(element.localName)));

// recordAround returns the table row, list item or card that an element belongs to, or null.
// A card with none like it is the widest block that is short and is no form or part of the page.
function recordAround(element) {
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
      const isSection = !isCard && (at.querySelectorAll(VALUE_HOLDERS).length > 1 || wordingOf(at, LONGEST_CAPTION).length > LONGEST_CAPTION);
      if (!isSection) found = at;
      widening = !isCard && !isSection;
    }
  }
  return found;
}

const rowWording = (record) => (record ? timeless(wordingOf(record)) : '');

const holdersOfRole = (role) => everywhere(selectorForRole(role));
const isLandmark = (element, role) => roleOrTag(element) === role && isOnView(element) && landmarkSubject(element) === element;

// mayBeCalled spares most of a page's links the work of being named.
function mayBeCalled(element, label) {
  if (element.localName !== 'a' || element.firstElementChild || element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby')) return true;
  const text = element.textContent.trim();
  return !text || label.includes(SOME_TIME) || (text[0] === label[0] && text.at(-1) === label.at(-1));
}

// namesakesOf lists the shown elements with a role and a label.
const namesakesOf = ({ role, label }) => holdersOfRole(role)
  .filter((element) => mayBeCalled(element, label) && landmarkLabel(element) === label && isLandmark(element, role));

// inLikeRecords narrows a long list of namesakes to those whose surroundings could read the same.
function inLikeRecords(namesakes, element, record) {
  if (!record?.contains(element) || namesakes.length < MANY_NAMESAKES) return namesakes;
  const text = record.textContent;
  const phrases = phrasesIn(record, LONGEST_CAPTION).filter((phrase) => text.includes(phrase) && timeless(phrase) === phrase);
  return namesakes.filter((other) => {
    for (let at = element; other && at !== record; at = at.parentElement) other = other.parentElement;
    const around = other?.textContent ?? '';
    return phrases.every((phrase) => around.includes(phrase));
  });
}

const readsAs = (element, row) => rowWording(recordAround(element)) === row;

function outlineOf(element, record = recordAround(element)) {
  return {
    id: identify(element), role: roleOrTag(element), label: landmarkLabel(element), row: rowWording(record),
    box: plainBox(element.getBoundingClientRect()),
    lines: [...element.getClientRects()].map(plainBox),
    disabled: element.matches(':disabled') || !!closest(element, '[aria-disabled=true]'),
  };
}

function describeLandmark(element) {
  const record = recordAround(element);
  const outline = outlineOf(element, record);
  const namesakes = outline.label ? namesakesOf(outline) : [];
  const twins = inLikeRecords(namesakes, element, record).some((other) => other !== element && readsAs(other, outline.row));
  return { ...outline, twins, locator: playwrightLocator(element, namesakes) };
}

// Like `at`, landmarkAt counts from the screen's corner.
fovea.landmarkAt = ({ x, y }) =>
  describeLandmark(landmarkSubject(elementAt(x + visualViewport.offsetLeft, y + visualViewport.offsetTop) ?? document.documentElement));

// A key also acts on the option that the focused element has made active.
fovea.focusedLandmark = () => {
  const focus = focusedElement() ?? document.documentElement;
  const landmark = describeLandmark(focus);
  const active = focus.ariaActiveDescendantElement;
  return active ? { ...landmark, row: `${landmark.row} ${rowWording(active)}` } : landmark;
};

fovea.hasTwinOf = (landmark) => namesakesOf(landmark).some((element) => readsAs(element, landmark.row));

// labelsInRole lists the shown elements of a role, and the frames that may hold more.
fovea.labelsInRole = (role) => [
  ...holdersOfRole(role).filter((element) => isLandmark(element, role))
    .map((element) => ({ own: { id: identify(element), label: landmarkLabel(element) } })),
  ...everywhere(FRAMES).filter(isOnView).map(partFor),
];

fovea.outlines = (ids) => ids.map(elementOf).filter((element) => element?.isConnected).map((element) => outlineOf(element));

fovea.bringIntoView = (id) => elementOf(id)?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
