// What the model saw: the controls in the last picture, and whether a point still means the same.
const CONTROLS = `a[href],button,input,select,textarea,summary,label,[onclick],[draggable=true],${FRAMES},` +
  '[contenteditable]:not([contenteditable=false]),' +
  ['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'option', 'combobox', 'textbox', 'slider', 'treeitem',
    'menuitem', 'menuitemcheckbox', 'menuitemradio'].map((role) => `[role=${role}]`).join();
const MEDIA = 'canvas,video,img,svg,object,embed';
const MOST_CONTROLS = 400;

/** @param {Elem} element */
const takesText = (element) => element.isContentEditable || element.matches('input,textarea');

// quickName is what a person would call the element. It leaves out what they can enter into it.
/** @param {Elem} element */
function quickName(element) {
  const isControl = element.matches(CONTROLS);
  const showsOwnText = isControl ? !takesText(element) && !element.matches('select,[role=combobox]') : !element.firstElementChild;
  return tidy([
    element.localName,
    ...['role', 'type', 'name', 'aria-label', 'placeholder', 'href'].map((name) => element.getAttribute(name)),
    element.matches('input[type=button],input[type=submit],input[type=radio]') ? element.value : '',
    (element.matches('img') ? element : isControl ? element.querySelector('img') : null)?.src?.slice(-200),
    showsOwnText ? element.textContent.slice(0, 400) : '',
  ].join('|'));
}

// quickRow is the text that tells a control from others with the same label. A star or a flag is only its state.
/** @param {Elem} element */
function quickRow(element) {
  const own = tidy(element.textContent);
  const row = closest(element, 'tr,li,[role=row],[role=listitem]');
  for (let at = row ?? parentOf(element); at && at !== document.body; at = parentOf(at)) {
    const text = tidy(at.textContent.slice(0, 2000));
    if (text !== own) return text.replace(/\p{So}/gu, '').slice(0, 400);
  }
  return '';
}

/** @param {Elem} element */
function paintOf(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return `${backgroundColor} ${backgroundImage.slice(0, 200)} ${element.checked}`;
}

const LONG_LIST = 64;
const LIST_ENDS = 8;
const MOST_DETOURS = 300;

// likelyChildren returns an element's children or, of a long list, its ends and the part at the screen.
/** @param {ParentNode} parent */
function likelyChildren(parent) {
  const { children } = parent;
  if (children.length <= LONG_LIST) return children;
  let [first, last] = [LIST_ENDS, children.length - LIST_ENDS];
  const end = last;
  while (first < last) {
    const middle = (first + last) >> 1;
    if (children[middle].getBoundingClientRect().bottom < 0) first = middle + 1;
    else last = middle;
  }
  const likely = [];
  for (let i = 0; i < LIST_ENDS; i++) likely.push(children[i], children[end + i]);
  for (let i = first; i < end && children[i].getBoundingClientRect().top <= innerHeight; i++) likely.push(children[i]);
  return likely;
}

// controlsAtScreen takes a time that depends on the screen and not on the page, as it runs with
// every picture. Only a few detours look for what is fixed inside something that has scrolled
// away. A control that it misses is judged by its pixels.
function controlsAtScreen() {
  const found = /** @type {Placed[]} */ ([]);
  const away = /** @type {Elem[]} */ ([]);
  const [width, height] = [innerWidth, innerHeight];
  let detours = 0;
  /** @param {ParentNode} parent */
  function visitChildren(parent) {
    for (const element of likelyChildren(parent)) {
      const box = element.getBoundingClientRect();
      const isHere = box.bottom > 0 && box.right > 0 && box.top < height && box.left < width;
      if (isHere && box.width >= 2 && box.height >= 2 && element.matches(CONTROLS)) found.push({ element, box });
      if (!isHere) detours++;
      if (!element.firstElementChild && !shadowOf(element)) continue;
      const mayReachHere = box.height ? box.top < 0 && box.top + element.scrollHeight > 0 : getComputedStyle(element).display !== 'none';
      if (isHere || mayReachHere) enter(element);
      else if (box.height) away.push(element);
    }
  }
  /** @param {Elem} element */
  function enter(element) {
    const shadow = shadowOf(element);
    if (shadow) visitChildren(shadow);
    visitChildren(element);
  }
  visitChildren(document);
  detours = 0;
  for (const element of away) if (detours < MOST_DETOURS) enter(element);
  return found;
}

// visibleControls lists the controls that are on the screen and not covered, each with its box.
function visibleControls() {
  const found = [];
  const [width, height] = [innerWidth, innerHeight];
  for (const { element, box } of controlsAtScreen()) {
    // The middle of a link that wraps may lie outside it.
    const line = element.getClientRects()[0];
    const top = isShown(element) && elementAt((Math.max(line.left, 0) + Math.min(line.right, width)) / 2,
      (Math.max(line.top, 0) + Math.min(line.bottom, height)) / 2);
    // A disabled button often lets the pointer through to its parent.
    const passesThrough = top && contains(top, element) && getComputedStyle(element).pointerEvents === 'none';
    if (top && (contains(element, top) || passesThrough) && found.push({ element, box }) === MOST_CONTROLS) break;
  }
  return found;
}

/** @type {{controls: Pictured[], focus: Elem | null}} */
let pictured = { controls: [], focus: null };

fovea.remember = () => {
  /** @type {Pictured[]} */
  const controls = visibleControls().map((seen) => ({ ...seen, label: quickName(seen.element), paint: paintOf(seen.element) }));
  for (const twins of Map.groupBy(controls, (seen) => seen.label).values()) {
    if (twins.length > 1) twins.forEach((seen) => (seen.row = quickRow(seen.element)));
  }
  pictured = { controls, focus: focusedElement() };
  // The viewer's innermost frame gets its height once the pages are laid out.
  const sizer = /** @type {HTMLElement | null} */ (document.body?.firstElementChild);
  return { isPDF: isPDF(), hasPDFPages: !!sizer?.matches('#sizer:has(+ embed)') && sizer.offsetHeight > 0 };
};

/** @param {number} x @param {number} y */
function controlAt(x, y) {
  const top = elementAt(x, y) ?? document.documentElement;
  const passive = pictured.controls.find(({ element, box }) => holds(box, x, y) && element !== top && contains(top, element) &&
    getComputedStyle(element).pointerEvents === 'none' && holds(element.getBoundingClientRect(), x, y));
  return passive?.element ?? closest(top, CONTROLS) ?? top;
}

// A page that redraws itself replaces an element by an equal one, which counts as the same.
/** @param {Elem} element @param {Noted} was */
const isStill = (element, was) => (element === was.element || !was.element?.isConnected) &&
  quickName(element) === was.label && (was.row === undefined || quickRow(element) === was.row);

// verdictOn compares the subject with the last picture. Unknown leaves it to the pixels.
/** @param {Elem} subject @param {number} x @param {number} y */
function verdictOn(subject, x, y) {
  const there = pictured.controls.filter(({ element, box }) => holds(box, x, y) &&
    (!element.isConnected || element.getClientRects().length < 2 || liesAt(element, x, y)));
  const was = there.find((seen) => isStill(subject, seen));
  if (!was) return there.every(({ element }) => element !== subject && contains(element, subject)) ? 'unknown' : 'changed';
  if (subject.matches(FRAMES)) {
    const box = subject.getBoundingClientRect();
    return box.x === was.box.x && box.y === was.box.y ? 'same' : 'changed';
  }
  const alone = there.every((seen) => seen === was || contains(seen.element, subject));
  return alone && was.paint === paintOf(subject) && !subject.querySelector('canvas,video') ? 'same' : 'unknown';
}

/** @type {Map<string, Noted & {tracks?: Tracked[]}>} */
const noted = new Map();

/** @param {Elem} element @param {boolean} hasTwins @returns {Noted} */
const notedAs = (element, hasTwins) => ({ element, label: quickName(element), row: hasTwins ? quickRow(element) : undefined });

// note keeps the subject at a point for `confirm`, and says how it compares with the picture.
fovea.note = ({ x, y }) => {
  const subject = controlAt(x, y);
  const label = quickName(subject);
  const hasTwins = pictured.controls.some((seen) => seen.label === label && seen.row !== undefined);
  if (noted.size > 100) noted.delete(must(noted.keys().next().value));
  noted.delete(`${x} ${y}`);
  noted.set(`${x} ${y}`, notedAs(subject, hasTwins));
  const animations = document.getAnimations().filter((animation) => animation.playState === 'running' &&
    animation.effect?.target && holds(animation.effect.target.getBoundingClientRect(), x, y));
  const verdict = verdictOn(subject, x, y);
  const was = verdict === 'changed' && pictured.controls.findLast(({ box }) => holds(box, x, y));
  return {
    target: { id: identify(subject), name: label, row: hasTwins ? quickRow(subject) : '' },
    verdict, change: was ? changeAt(subject, was) : '',
    live: animations.length > 0 || document.elementsFromPoint(x, y).concat(subject).some((element) => element.matches(MEDIA)),
    arriving: animations.some((animation) => Number(animation.effect?.getComputedTiming().endTime) < Infinity),
  };
};

fovea.focusAsPictured = () => focusedElement() === pictured.focus || !pictured.focus?.isConnected;

fovea.pressable = ({ x, y }) => {
  const subject = controlAt(x, y);
  const focus = focusedElement();
  // One handler may serve a whole list.
  const aimed = (subject.matches('[onclick]') && elementAt(x, y)) || subject;
  return {
    id: identify(subject),
    box: plainBox(subject.getBoundingClientRect()),
    isControl: subject.matches(CONTROLS) && !subject.matches(FRAMES),
    leavesField: !!focus && focus !== subject && (takesText(focus) || focus.matches('select')),
    evader: (menuAround(aimed) || isStyledPicture(aimed)) && !aimed.matches(':hover') && liesAt(aimed, x, y) ? identify(aimed) : 0,
  };
};

// A picture that a style sheet swaps on hover has no size until the new one has loaded.
/** @param {Elem} element */
const isStyledPicture = (element) => getComputedStyle(element).content.startsWith('url(');

/** @param {Elem} element @param {number} x @param {number} y */
const liesAt = (element, x, y) => [...element.getClientRects()].some((line) => holds(line, x, y));

// What the page replaces or covers on hover has stayed: the press is meant for what stands in for it.
fovea.afterHover = ({ id, at }) => {
  const subject = elementOf(id);
  if (!subject?.checkVisibility()) return 'stayed';
  if (!hasArea(subject)) return isStyledPicture(subject) ? 'pending' : 'stayed';
  const [x, y] = [at.x + visual.offsetLeft, at.y + visual.offsetTop];
  if (!liesAt(subject, x, y)) return 'moved';
  return subject.matches(':hover') || !contains(subject, elementAt(x, y)) ? 'stayed' : 'pending';
};
