// What has become of the thing that the picture showed at a point, once earlier actions have touched the page.

/** @param {Elem} element */
function isSeeThrough(element) {
  const { backgroundColor, opacity } = getComputedStyle(element);
  return Number(/^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(backgroundColor)?.slice(1).find(Boolean) ?? 1) * Number(opacity) < 0.9;
}

// behindVeil returns what shows at a point through the backdrop of a dialog.
/** @param {Elem} top @param {number} x @param {number} y */
function behindVeil(top, x, y) {
  const isNative = top.matches(':modal') ? !holds(top.getBoundingClientRect(), x, y) : top === document.documentElement;
  if (!isNative && !(fixedAround(top) && fillsScreen(top))) return null;
  const stack = document.elementsFromPoint(x, y);
  const veils = stack.filter((element) => !isNative && fixedAround(element) && fillsScreen(element) && (contains(fixedAround(top), element) || !element.firstElementChild));
  if (!veils.every(isSeeThrough)) return null;
  const under = stack.find((element) => !veils.includes(element) && !element.matches('html,body,:modal'));
  if (under) return closest(under, CONTROLS) ?? under;
  // What is inert is not hit, so it goes by its box.
  return controlsAtScreen().findLast(({ element, box }) => holds(box, x, y) && isShown(element))?.element ?? null;
}

// A fragment that is no route leads to the same page.
const routeNow = () => location.href.replace(/#(?![!/]).*/, '');
// On another route an equal element is another, unless it is part of the frame around all routes.
/** @param {Pick<Tracked, 'route'> & Partial<Tracked>} was */
const isOfThisRoute = (was) => was.route === routeNow() || was.region === 'navigation';

/** @param {Elem} element @returns {Tracked} */
const tracked = (element) => ({ ...notedAs(element, true), box: element.getBoundingClientRect(), around: quickRow(element), region: regionOf(element), route: routeNow() });

// noteAhead is `note` for a point that other actions come before.
fovea.noteAhead = ({ x, y }) => {
  const sighting = fovea.note({ x, y });
  const was = must(noted.get(`${x} ${y}`));
  const behind = behindVeil(was.element, x, y);
  was.tracks = [{ ...tracked(was.element), row: was.row }, ...behind ? [tracked(behind)] : []];
  return sighting;
};

// successorOf returns an element or, if the page has been drawn anew, the only one that equals it.
/** @param {Tracked} was */
function successorOf(was) {
  const { element } = was;
  /** @param {Elem} other */
  const isEqual = (other) => isStill(other, was) && (quickRow(other) === was.around || (other === element && other.matches(CONTROLS))) && regionOf(other) === was.region;
  if (element.isConnected) return isEqual(element) ? element : null;
  const equals = isOfThisRoute(was) ? everywhere(CSS.escape(element.localName)).filter((other) => other.id === element.id && other.classList[0] === element.classList[0] && isEqual(other)) : [];
  return equals.length === 1 ? equals[0] : null;
}

// changeAt says how the subject at a point differs from what was there.
/** @param {Elem} subject @param {Noted & {box?: DOMRect}} was @returns {Change} */
function changeAt(subject, { element, label, box }) {
  if (subject === element) return quickName(subject) === label ? 'row' : 'words';
  const layer = menuAround(subject) ?? (regionOf(subject) === 'dialog' ? fixedAround(subject) : null);
  if (layer && !contains(layer, element) && (element.isConnected || fillsScreen(subject))) return 'covered';
  if (!element.isConnected) return 'gone';
  if (!isShown(element)) return 'hidden';
  const now = element.getBoundingClientRect();
  if (box && (now.x !== box.x || now.y !== box.y)) return 'moved';
  return !element.matches(CONTROLS) && contains(recordOf(controlOf(subject))?.element, element) ? 'revealed' : 'covered';
}

// confirm returns nothing if a point still means what `note` found there.
fovea.confirm = ({ x, y }) => {
  const was = noted.get(`${x} ${y}`);
  if (!was) return 'page';
  const subject = controlAt(x, y);
  const tracks = was.tracks ?? [{ ...was, route: routeNow() }];
  if (tracks.some((each) => isStill(subject, each) && (subject === each.element || isOfThisRoute(each)))) return '';
  return isOfThisRoute(tracks[0]) ? changeAt(subject, must(tracks.at(-1))) : 'page';
};

// follow describes the control that has moved away from a point, at the same place in its box.
fovea.follow = ({ x, y }) => {
  const was = noted.get(`${x} ${y}`)?.tracks?.at(-1);
  const element = was && successorOf(was);
  if (!element || !isShown(element) || element.matches(FRAMES)) return null;
  const [control, now] = [controlOf(element), element.getBoundingClientRect()];
  const isResized = Math.abs(now.width - was.box.width) > 1 || Math.abs(now.height - was.box.height) > 1;
  if ((now.x === was.box.x && now.y === was.box.y) || ['blank space', 'backdrop'].includes(roleOf(control))) return null;
  if (isResized && (!declaredRole(control) || control.matches('[type=range],[role=slider]'))) return null;
  const at = { x: Math.round(x + now.x - was.box.x), y: Math.round(y + now.y - was.box.y) };
  const isReached = holds(screenBox(), at.x, at.y) && controlAt(at.x, at.y) === element;
  return { ...describeControl(control, isReached ? at : isResized ? pointOn(control, { spot: { x: 0, y: 0 }, words: [], rowWords: [] }) : null), behind: isBehindModal(control) };
};
