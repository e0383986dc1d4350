// The areas of a document that scroll, and how much they hold beyond what shows.
const pageArea = () => /** @type {Elem} */ (document.scrollingElement ?? document.documentElement);

// areaScale is the viewport's pixels to one of the area's own, which differ under a zoom or a transform.
/** @param {Elem} area */
function areaScale(area) {
  const { height } = area.getBoundingClientRect();
  return area === pageArea() || !area.offsetHeight || Math.abs(height - area.offsetHeight) < 1 ? 1 : height / area.offsetHeight;
}

/** @param {Elem} area */
function areaWindow(area) {
  if (area === pageArea()) return screenBox();
  const [{ x, y }, scale] = [area.getBoundingClientRect(), areaScale(area)];
  return new DOMRect(x + area.clientLeft * scale, y + area.clientTop * scale, area.clientWidth * scale, area.clientHeight * scale);
}

// hollowIn finds the spacer by which a virtual list makes room for the rows that it has not drawn.
/** @param {Elem} area */
const hollowIn = (area) => everywhere('[style*=height],[style*=padding],[style*=margin]', area).find((element) => {
  if (element === document.body || element.scrollHeight < Math.min(area.clientHeight, innerHeight) / 2 || element.matches(`${FRAMES},${MEDIA},textarea`)) return false;
  const filled = [...element.children].reduce((sum, child) => sum + child.getBoundingClientRect().height, 0);
  return filled < 0.9 * element.getBoundingClientRect().height && (!!element.firstElementChild || !element.textContent.trim());
});

// overflowOfArea knows that the body's overflow is the page's, unless the root has one of its own.
/** @param {Elem} area @param {'overflowX' | 'overflowY'} axis */
function overflowOfArea(area, axis) {
  if (area !== pageArea() && area !== document.body && area !== document.documentElement) return getComputedStyle(area)[axis];
  const root = getComputedStyle(document.documentElement);
  const owner = root.overflow === 'visible' && document.body ? document.body : document.documentElement;
  if (area === pageArea()) return getComputedStyle(owner)[axis].replace('visible', 'auto');
  return area === owner ? 'visible' : getComputedStyle(area)[axis];
}

// holdsTextBelow tells rows that are cut off from a decoration that is.
/** @param {Elem} element @param {number} edge @returns {boolean} */
const holdsTextBelow = (element, edge) => [...element.children].slice(-50).some((child) => {
  const { top, bottom } = child.getBoundingClientRect();
  return top >= edge ? isShown(child) && !!child.textContent.trim() : (bottom > edge || top + child.scrollHeight > edge) && holdsTextBelow(child, edge);
});

// cutsOff is true of a large area that hides its overflow, though that is text. No wheel moves it, but a script can.
/** @param {Elem} area */
const cutsOff = (area) => overflowOfArea(area, 'overflowY') === 'hidden' && area.clientHeight > innerHeight / 3 &&
  area.clientWidth > innerWidth / 4 && (area.scrollTop > 0 || holdsTextBelow(area, areaWindow(area).bottom));

// A virtual list with a scroll bar of its own making hides its overflow too.
/** @param {Elem} area */
const hasOwnBar = (area) => overflowOfArea(area, 'overflowY') === 'hidden' && area !== pageArea() && area.scrollHeight > 2 * area.clientHeight && !!hollowIn(area);

/** @param {Elem} area */
const scrollsDown = (area) => positionOf(area).rangeY > 1 && area.clientHeight > 0 && (/auto|scroll/.test(overflowOfArea(area, 'overflowY')) || cutsOff(area) || hasOwnBar(area));

/** @param {Elem} area */
const scrollsAcross = (area) => positionOf(area).rangeX > 1 && /auto|scroll/.test(overflowOfArea(area, 'overflowX'));

// areasAround lists those that move an element, the innermost first.
/** @param {Maybe<Elem>} element @param {ElemTest} scrolls */
function areasAround(element, scrolls = scrollsDown) {
  const areas = [];
  for (let at = element; at; at = parentOf(at)) {
    if (at !== pageArea() && scrolls(at)) areas.push(at);
    if (getComputedStyle(at).position === 'fixed') return areas;
  }
  return scrolls(pageArea()) ? [...areas, pageArea()] : areas;
}

// An area that starts at its far end, as a chat or right-to-left text does, counts back from there.
/** @param {Elem} area @returns {Beyond} */
function beyondArea(area) {
  const [{ x, y, rangeX, rangeY }, scale, style] = [positionOf(area), areaScale(area), getComputedStyle(area)];
  const above = y < 0 || (area !== pageArea() && style.flexDirection === 'column-reverse' && /flex/.test(style.display)) ? rangeY + y : y;
  const left = x < 0 || style.direction === 'rtl' ? rangeX + x : x;
  const [down, across] = [scrollsDown(area) ? scale : 0, scrollsAcross(area) ? scale : 0];
  return { above: above * down, below: (rangeY - above) * down, left: left * across, right: (rangeX - left) * across };
}

/** @param {Elem} area @returns {Area} */
const describeArea = (area) => ({ id: identify(area), window: plainBox(areaWindow(area)), isPage: area === pageArea(), beyond: beyondArea(area) });

// areasInView runs with every picture, so it looks only under a few points.
fovea.areasInView = () => {
  const { x, y, width, height } = screenBox();
  const hit = new Set([0.06, 0.25, 0.5, 0.75, 0.94].flatMap((across) => [0.3, 0.75].map((down) => elementAt(x + across * width, y + down * height))));
  const areas = new Set([...hit].flatMap((element) => areasAround(element, (area) => scrollsDown(area) || scrollsAcross(area))));
  const frames = [...hit].flatMap((element) => (element?.matches(FRAMES) ? [plainBox(areaWindow(element))] : []));
  return { areas: [...areas].map(describeArea), frames, size: { x: innerWidth, y: innerHeight } };
};

fovea.showsArea = ({ id, at }) => {
  const area = must(elementOf(id));
  return areasAround(elementAt(at.x, at.y), (around) => around === area).length > 0;
};

const verticalAreas = () => everywhere('*').filter((area) => scrollsDown(area) && (area === pageArea() || isShown(area)));

fovea.areas = () => [...verticalAreas().map((area) => ({ own: describeArea(area) })), ...everywhere(FRAMES).filter(isOnView).map(partFor)];
