// A list that scrolls nothing, and moves its rows itself at a turn of the wheel. A document has one in hand at a time.
/** @type {{what: CopyRequest['what'], list: Elem, pane: Elem} | undefined} */
let wheeled;

/** @param {Elem} element */
const hidesOverflow = (element) => element !== document.body && element !== document.documentElement &&
  /hidden|clip/.test(getComputedStyle(element).overflowY) && element.clientHeight > 0;

// isFilled is true if a pane's text reaches so near both its ends that more rows could follow.
/** @param {Elem} pane */
function isFilled(pane) {
  const shows = areaWindow(pane);
  const lines = flowOf(pane).blocks.map(({ element }) => element.getBoundingClientRect());
  return lines.length > 2 && lines.some(({ top }) => top < shows.top + shows.height / 4) && lines.some(({ bottom }) => bottom > shows.bottom - shows.height / 4);
}

// notePane finds what cuts a list's rows off, which lies around it or, as in a grid, below its head.
// It returns the test for the items that the wheel would move.
/** @param {CopyRequest['what']} what @param {Maybe<Elem>} list @returns {ElemTest} */
function notePane(what, list) {
  wheeled = undefined;
  if (!list) return () => false;
  const { height } = list.getBoundingClientRect();
  let pane = everywhere('*', list).findLast((inner) => inner.clientHeight > height / 2 && hidesOverflow(inner) && isFilled(inner));
  for (let at = /** @type {Maybe<Elem>} */ (list); at && !pane; at = parentOf(at)) {
    if (hidesOverflow(at)) pane = at;
    else if (scrollsDown(at)) break;
  }
  // A pane with more text than the list's is a part of the layout.
  if (!pane || !isFilled(pane) || pane.textContent.trim().length > 1.5 * list.textContent.trim().length) return () => false;
  const moved = contains(list, pane) ? pane : list;
  wheeled = { what, list: moved, pane };
  return (element) => contains(moved, element) && !isHead(element);
}

const LEAST_PLACED_ROWS = 4;

// hasPlacedRows tells a list whose rows a script has stacked from a card, a map or a row of slides, which are to get no wheel unasked.
/** @param {Elem} pane */
function hasPlacedRows(pane) {
  const rows = [...new Set(flowOf(pane).blocks.map(({ element }) => passedAsOne(element, pane)))];
  const boxes = rows.filter((row) => isTransformed(row, pane) || isPutInPlace(row, pane)).map((row) => row.getBoundingClientRect());
  return [...Map.groupBy(boxes, ({ left, width }) => `${Math.round(left)} ${Math.round(width)}`).values()]
    .some((column) => new Set(column.map(({ top }) => top)).size >= LEAST_PLACED_ROWS);
}

/** @param {Maybe<Elem>} element @param {Elem} pane @returns {boolean} */
const isPutInPlace = (element, pane) => !!element && element !== pane && (/(^|;)\s*top\s*:/.test(element.getAttribute('style') ?? '') || isPutInPlace(parentOf(element), pane));

// wheelPanes lists those that may hold such a list. Of one inside another, the inner is meant.
function wheelPanes() {
  const all = everywhere('*');
  // A pane may cut off the few rows that it has drawn ahead, which a scroll would reach and no more.
  const areas = all.filter((area) => scrollsDown(area) && (!cutsOff(area) || hasOwnBar(area)));
  const panes = all.filter((pane) => pane.clientHeight >= 20 * LEAST_PLACED_ROWS && hidesOverflow(pane) && isShown(pane) &&
    !areas.some((area) => contains(pane, area)) && isFilled(pane) && hasPlacedRows(pane));
  return panes.filter((pane) => !panes.some((inner) => inner !== pane && contains(pane, inner)));
}

fovea.wheelPanes = () => [...wheelPanes().map((pane) => ({ own: describeArea(pane) })), ...everywhere(FRAMES).filter(isOnView).map(partFor)];

fovea.takePane = (id) => {
  const pane = must(elementOf(id));
  wheeled = { what: 'text', list: pane, pane };
};

// wheelRows lists the items in the pane, from its top down.
fovea.wheelRows = () => {
  if (!wheeled) return null;
  const { what, list, pane } = wheeled;
  const shows = areaWindow(pane);
  // A list that is drawn anew leaves only its pane.
  const drawn = itemsIn(list.isConnected ? list : pane, what).filter(({ element, text }) => text.trim() && !isHead(element)).map(({ element, text }) => {
    const row = passedAsOne(element, pane);
    return { text, row, box: row.getBoundingClientRect() };
  });
  const shown = drawn.filter(({ box }) => box.bottom > shows.top + 1 && box.top < shows.bottom - 1).sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
  const overhang = drawn.reduce((most, { box }) => Math.max(most, box.bottom - shows.bottom), 0);
  const last = drawn.at(-1)?.row;
  return {
    rows: shown.map(({ text, box }) => ({ text, top: Math.round(box.top - shows.top) })),
    height: shows.height,
    isCutOff: overhang > 2 && overhang < shows.height && !!last && isTransformed(last, pane),
  };
};

/** @param {Maybe<Elem>} element @param {Elem} pane @returns {boolean} */
const isTransformed = (element, pane) => !!element && element !== pane && (getComputedStyle(element).transform !== 'none' || isTransformed(parentOf(element), pane));

// turnWheel makes the event itself, since a real one would scroll the page if the list let it pass.
fovea.turnWheel = (by) => {
  const { pane } = must(wheeled);
  const { x, y } = middleOf(overlap(areaWindow(pane), screenBox()) ?? areaWindow(pane));
  const under = elementAt(x, y);
  announceScroll();
  (under && contains(pane, under) ? under : pane).dispatchEvent(
    new WheelEvent('wheel', { deltaY: by, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true, view: window }));
  return scrollIsHeard();
};
