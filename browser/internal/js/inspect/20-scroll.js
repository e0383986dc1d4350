// A wheel event moves the innermost area under the point that still can, so all are watched.
/** @type {{area: Elem, was: ReturnType<typeof positionOf>}[]} */
let scrollers = [];
/** @type {WheelEvent | null} */
let lastWheel = null;
/** @type {Elem | undefined} */
let cutOff;
addEventListener('wheel', (event) => (lastWheel = event), { capture: true, passive: true });

// positionOf is how far an area is scrolled, and how far it can be. A phone's screen also pans
// within a page that is wider than it.
/** @param {Elem} area */
function positionOf(area) {
  const [x, y, width, height] = area === document.scrollingElement
    ? [visual.pageLeft, visual.pageTop, visual.width, visual.height]
    : [area.scrollLeft, area.scrollTop, area.clientWidth, area.clientHeight];
  return { x, y, rangeX: area.scrollWidth - width, rangeY: area.scrollHeight - height };
}

// watchScroll reports whether the area that ought to move is one that no wheel does.
fovea.watchScroll = ({ id, by }) => {
  const areas = /** @type {Set<Elem>} */ (new Set());
  for (let at = elementOf(id) ?? null; at; at = parentOf(at)) {
    const overflows = at.scrollHeight > at.clientHeight || at.scrollWidth > at.clientWidth;
    if (overflows && at !== document.documentElement && /auto|scroll|hidden/.test(getComputedStyle(at).overflow)) areas.add(at);
  }
  areas.add(document.scrollingElement ?? document.documentElement);
  scrollers = [...areas].map((area) => ({ area, was: positionOf(area) }));
  lastWheel = null;
  const movable = areasAround(elementOf(id)).filter((area) => beyondArea(area)[by < 0 ? 'above' : 'below'] >= 1);
  cutOff = by && movable.every(cutsOff) ? movable[0] : undefined;
  return !!cutOff;
};

fovea.pushCutOff = (by) => void (lastWheel?.defaultPrevented || moveArea(must(cutOff), by));

fovea.scrolled = () => {
  // An area that starts at its far end, as a chat or right-to-left text does, counts from there.
  /** @param {number} was @param {number} at @param {number} range */
  const axis = (was, at, range) => {
    const fromStart = Math.min(was, at) < 0 ? range + at : at;
    return { by: at - was, left: Math.max(0, at < was ? fromStart : range - fromStart) };
  };
  const moves = scrollers.filter(({ area }) => area.isConnected).map(({ area, was }) => {
    const { x, y, rangeX, rangeY } = positionOf(area);
    return { x: axis(was.x, x, rangeX), y: axis(was.y, y, rangeY) };
  });
  return { moved: moves.find(({ x, y }) => x.by || y.by), handled: !!lastWheel?.defaultPrevented };
};

fovea.scrollOffset = () => ({ x: visual.pageLeft, y: visual.pageTop });

// A page that paints nothing, such as a hidden frame, runs no frame callbacks.
fovea.nextFrame = () => new Promise((resolve) => {
  requestAnimationFrame(() => resolve());
  setTimeout(resolve, 100);
});
