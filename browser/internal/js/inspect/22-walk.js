// A walk through an area, which Go takes stop by stop. A document has one at a time.
/** @type {Walk | undefined} */
let walk;
const MOST_UNHOVERED = 1000;

// announceScroll has watch.js wait for what the page does about the next one.
const announceScroll = () => dispatchEvent(new Event('fovea-scroll'));

/** @param {Elem} area @param {number} by */
function moveArea(area, by) {
  if (Math.abs(by) < 0.5) return;
  announceScroll();
  area.scrollBy({ top: by / areaScale(area), behavior: 'instant' });
}

// A page hears of a scroll in the next frame, and its observers after that.
const scrollIsHeard = () => fovea.nextFrame().then(fovea.nextFrame);

// contentOrigin is the height in the viewport at which an area's content starts.
/** @param {Elem} area */
const contentOrigin = (area) => areaWindow(area).top - beyondArea(area).above;

// A list that is drawn anew is followed by the nearest element around it that stays.
const walkedSubject = () => must(must(walk).subject.find((element) => element.isConnected));

// holdStyle overrides a style until the walk ends, and leaves no trace in the DOM.
/** @param {Elem} element @param {Keyframe} style */
function holdStyle(element, style) {
  const { held } = must(walk);
  const name = Object.keys(style).join();
  const own = held.get(element) ?? new Map();
  if (own.has(name)) return;
  const animation = new Animation(new KeyframeEffect(element, [style, style], { duration: 1, fill: 'both' }));
  animation.finish();
  animation.persist();
  held.set(element, own.set(name, animation));
}

/** @param {Elem} area @returns {Walk} */
const newWalk = (area) => ({ area, subject: [area], stood: new Map(), held: new Map(), passed: -Infinity, drift: 0 });

fovea.beginWalk = (course) => {
  const area = must(elementOf(course.area));
  walk = newWalk(area);
  const subject = elementOf(course.subject);
  for (let at = subject ?? null; at && at !== area && contains(area, at); at = parentOf(at)) walk.subject.splice(-1, 0, at);
  walk.stood.set(area, positionOf(area).y);
  const middle = middleOf(areaWindow(area));
  const row = elementAt(middle.x, middle.y);
  if (row && row !== area && movesWith(row, area) && !hollowIn(area)) walk.landmark = { row, text: row.textContent, bottom: row.getBoundingClientRect().bottom - areaWindow(area).top };
  if (getComputedStyle(area).scrollSnapType !== 'none') holdStyle(area, { scrollSnapType: 'none' });
  return fovea.stop();
};

fovea.walkTo = (top) => {
  const { area } = must(walk);
  moveArea(area, top - beyondArea(area).above);
  return scrollIsHeard();
};

fovea.stop = () => {
  const { area } = must(walk);
  const [subject, shows, beyond] = [walkedSubject(), areaWindow(area), beyondArea(area)];
  const height = beyond.above + shows.height + beyond.below;
  const from = subject === area ? 0 : subject.getBoundingClientRect().top - contentOrigin(area);
  const to = subject === area ? height : from + Math.max(subject.scrollHeight * areaScale(area), subject.getBoundingClientRect().height);
  return { top: beyond.above, height, from, to, window: plainBox(shows), isHollow: !!hollowIn(area), beyond };
};

// isPinned is true of what stays in view while an area scrolls, such as a table's head.
/** @param {Elem} element @param {Elem} area */
function isPinned(element, area) {
  for (let at = /** @type {Maybe<Elem>} */ (element); at && at !== area; at = parentOf(at)) {
    const { position, top, bottom } = getComputedStyle(at);
    if (position === 'fixed') return true;
    if (position === 'sticky' && (top !== 'auto' || bottom !== 'auto') && at.getBoundingClientRect().height < areaWindow(area).height / 2) return true;
  }
  return false;
}

/** @param {Elem} element @param {Elem} area */
const movesWith = (element, area) => (area === pageArea() || contains(area, element)) && !isPinned(element, area);

// drawing is a hash of the subject's text and height, and of where its middle lies, which tells identical rows apart.
fovea.drawing = () => {
  const { area } = must(walk);
  const blocks = flowOf(walkedSubject()).blocks.filter(isTextBlock);
  const middle = blocks[blocks.length >> 1]?.element;
  const place = middle && movesWith(middle, area) ? Math.round((middle.getBoundingClientRect().top - contentOrigin(area)) / 4) : 0;
  return hashOfText(blocks, place * 31 + walkedSubject().scrollHeight);
};

/** @param {TextBlock[]} blocks */
function hashOfText(blocks, hash = 0) {
  const text = blocks.map(rawText).join('\n');
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

// passedAsOne is the row or card of an element, all of which is drawn at once.
/** @param {Elem} element @param {Elem} area */
function passedAsOne(element, area) {
  const tallest = areaWindow(area).height / 2;
  let row = element;
  for (let at = parentOf(row); at && at !== area && !row.matches(ROWS); at = parentOf(at)) {
    const [outer, inner] = [at.getBoundingClientRect(), row.getBoundingClientRect()];
    const stacked = new Set([...at.children].slice(0, 50).filter((child) => shapeOf(child) === shapeOf(row)).map((child) => child.getBoundingClientRect().top));
    if (outer.height > tallest || !holds(outer, inner.left + 1, middleOf(inner).y) || stacked.size > 2) break;
    row = at;
  }
  return row;
}

// passing picks the items whose rows have ended within the window since the last stop. A row is known
// by its place in the content, since its element may be used again and its text may repeat.
/** @template T @param {T[]} items @param {(item: T) => Elem} elementOfItem @returns {Passing<T>[]} */
function passing(items, elementOfItem) {
  const inHand = must(walk);
  const { area, anchor } = inHand;
  // Rows above may have been measured, added or dropped.
  if (anchor?.row.isConnected && anchor.row.textContent === anchor.text) inHand.drift = anchor.row.getBoundingClientRect().bottom - contentOrigin(area) - anchor.bottom;
  const origin = contentOrigin(area) + inHand.drift;
  const drawn = items.filter((item) => movesWith(elementOfItem(item), area)).map((item) => {
    const row = passedAsOne(elementOfItem(item), area);
    const { top, bottom, left } = row.getBoundingClientRect();
    return { item, row, top: top - origin, bottom: bottom - origin, left };
  });
  const due = drawn.filter(({ bottom }) => bottom > inHand.passed + 1.5 && bottom <= areaWindow(area).bottom - origin + 1.5);
  if (!due.length) return [];
  const last = due.reduce((a, b) => (b.bottom > a.bottom ? b : a));
  const text = last.row.textContent;
  inHand.passed = last.bottom;
  inHand.anchor = drawn.some(({ row }) => row !== last.row && row.textContent === text) ? undefined : { row: last.row, text, bottom: last.bottom };
  return due.map(({ item, top, left }) => ({ item, top: Math.round(top), left: Math.round(left) }));
}

// reveal scrolls the areas around an element no further than it takes to show it, until the walk ends.
// Its box is the part of its window that shows then.
fovea.reveal = (id) => {
  const element = must(elementOf(id));
  const { stood } = walk ??= newWalk(element);
  for (const area of element === pageArea() ? [] : areasAround(element).filter((around) => around !== element)) {
    const [inner, outer] = [areaWindow(element), areaWindow(area)];
    if (!stood.has(area)) stood.set(area, positionOf(area).y);
    moveArea(area, Math.min(inner.top - outer.top, Math.max(inner.bottom - outer.bottom, 0)));
  }
  const shows = areasAround(element).map(areaWindow).reduce((a, b) => overlap(a, b) ?? new DOMRect(), areaWindow(element));
  return { ...locate(element), box: plainBox(shows) };
};

// unhover keeps the rows that pass under the pointer from looking chosen. The area itself stays
// hovered, or a menu would close.
fovea.unhover = () => {
  const { area } = must(walk);
  const rows = area === pageArea() ? [document.body ?? area] : [...area.children];
  if (!area.matches(':hover')) return;
  for (const row of rows.slice(0, MOST_UNHOVERED)) holdStyle(row, { pointerEvents: 'none' });
  moveArea(area, 1); // Chrome looks at what is under the pointer again after a scroll.
};

// unpin keeps what stays in view from covering the content of picture after picture. What is sticky
// goes back to its place, and what floats is hidden, but for a page's header in the first picture.
// Only the body is searched, since the masks of secrets lie outside it.
fovea.unpin = (isFirst) => {
  const { area } = must(walk);
  const shows = areaWindow(area);
  for (const element of document.body ? everywhere('*', document.body) : []) {
    const { position } = getComputedStyle(element);
    if (position !== 'sticky' && position !== 'fixed' && (position !== 'absolute' || contains(area, element) || area === pageArea())) continue;
    const box = element.getBoundingClientRect();
    const shared = overlap(box, shows);
    if (!shared || contains(element, area)) continue;
    const fills = shared.height > 0.8 * shows.height && shared.width > shows.width / 2;
    if (position === 'sticky' && contains(area, element)) {
      if (!fills) holdStyle(element, { top: 'auto', bottom: 'auto' });
    } else if (!fills && !(isFirst && area === pageArea() && box.top <= shows.top + 1)) {
      holdStyle(element, { opacity: 0 });
    }
  }
};

fovea.endWalk = async (returns) => {
  const { area: walked, landmark, stood, held } = walk ?? newWalk(pageArea());
  walk = undefined;
  for (const own of held.values()) for (const animation of own.values()) animation.cancel();
  for (const [area, y] of returns ? stood : []) moveArea(area, (y - positionOf(area).y) * areaScale(area));
  // A chat has loaded earlier rows above it.
  if (returns && landmark?.row.isConnected && landmark.row.textContent === landmark.text) {
    moveArea(walked, landmark.row.getBoundingClientRect().bottom - areaWindow(walked).top - landmark.bottom);
  }
  await scrollIsHeard();
};
