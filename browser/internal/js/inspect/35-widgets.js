// Controls that a page puts together from several elements, and the popups that they open.
const LIVE_REGIONS = '[aria-live],[role=alert],[role=status],[role=log]';
const WIDGET_CORES = `${COMBOBOXES},[role=slider],input[type=range],[role=spinbutton],input[readonly]`;
const WIDGET_DEPTH = 5;
const LONGEST_MOTION = 600;

/** @param {Elem} element */
const showsAtAll = (element) => element.checkVisibility({ visibilityProperty: true });

/** @param {Elem} element */
function hasArea(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1;
}

// attributesOf has all that a page calls an element by, for one that shows only an icon.
/** @param {Elem} element */
const attributesOf = (element) => [...element.attributes].map(({ value }) => value).join(' ');

/** @param {Elem} element */
const isGridCell = (element) => !!closest(element, '[role=gridcell]');

// textNodesIn lists the texts that show in an element.
/** @param {Elem} root @param {ElemTest} isSkipped @returns {Text[]} */
const textNodesIn = (root, isSkipped) => [...renderedChildren(root)].flatMap((node) => {
  if (isTextNode(node)) return node.data.replace(/\u200b/g, '').trim() && getComputedStyle(root).visibility === 'visible' ? node : [];
  return isElement(node) && !node.matches('select,textarea,script,style,svg') && !isSkipped(node) && isLaidOut(node) ? textNodesIn(node, isSkipped) : [];
});

// linesShownIn reads an element as it is drawn, so that a card's heading stands apart from the words under
// it, and a word with a highlighted part stays whole. It leaves out ornaments, such as a tick.
/** @param {Elem} root @param {ElemTest} [isSkipped] */
function linesShownIn(root, isSkipped) {
  let text = '';
  /** @type {DOMRect | undefined} */
  let last;
  const range = new Range();
  for (const node of textNodesIn(root, (element) => (element.ariaHidden === 'true' && !/[\p{L}\p{N}]/u.test(element.textContent)) || !!isSkipped?.(element))) {
    range.selectNodeContents(node);
    const boxes = [...range.getClientRects()];
    if (last && boxes[0]) text += boxes[0].top > last.bottom - last.height / 2 ? '\n' : Math.abs(boxes[0].left - last.right) > 1 ? ' ' : '';
    text += node.data.replace(/\s/g, ' ');
    last = boxes.at(-1);
  }
  return text.split('\n').map(tidy).filter(Boolean);
}

// frameOf returns what a person takes for a control: the box that is drawn around it, or the track of a slider.
/** @param {Elem} control */
function frameOf(control) {
  const isSlider = control.matches('[role=slider],[type=range]');
  const { width, height } = control.getBoundingClientRect();
  for (let at = /** @type {Maybe<Elem>} */ (control), level = 0; at && level <= WIDGET_DEPTH && !at.matches('form,body,tr,[role=row]'); at = parentOf(at), level++) {
    const style = getComputedStyle(at);
    const box = at.getBoundingClientRect();
    // An outline that has a gap for the label is a fieldset of its own.
    const isDrawn = parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none' || !/^rgba\(.*, 0\)$/.test(style.backgroundColor) ||
      at.querySelector(':scope > fieldset[aria-hidden]');
    if (isSlider ? Math.max(box.width, box.height) > 3 * Math.min(width, height) + 30 : isDrawn && hasArea(at)) {
      return isSlider || box.height < 6 * Math.max(height, 24) ? at : control;
    }
  }
  return control;
}

// Each cell of a long table leads to the same search of all of it.
const coresIn = recalling((around) => [...around.querySelectorAll(WIDGET_CORES)]);

// widgetAround returns the one control in whose frame an element lies, as a placeholder, a chip or an arrow does.
/** @param {Elem} element */
function widgetAround(element) {
  for (let at = /** @type {Maybe<Elem>} */ (element), level = 0; at && level <= WIDGET_DEPTH && at !== document.body; at = parentOf(at), level++) {
    const cores = coresIn(at).map((core) => sectionedFieldOf(core) ?? core).filter(showsAtAll);
    if (cores.length) return cores.every((core) => contains(cores[0], core)) && contains(frameOf(cores[0]), element) ? cores[0] : null;
  }
  return null;
}

/** @param {Elem} element */
const isFloating = (element) => /absolute|fixed/.test(getComputedStyle(element).position);

// popupAround returns the outermost layer that an element lies in, and the control that opened it does not.
/** @param {Elem} element @param {Elem} opener */
function popupAround(element, opener) {
  let popup = null;
  for (let at = /** @type {Maybe<Elem>} */ (element); at && !at.contains(opener); at = parentOf(at)) if (isFloating(at) && at.firstElementChild && hasArea(at)) popup = at;
  return popup;
}

/** @param {Elem} element */
function isBackdrop(element) {
  const { width, height } = element.getBoundingClientRect();
  return element === document.documentElement || (isFloating(element) && width > innerWidth * 0.9 && height > innerHeight * 0.9);
}

// spotOutside returns a point beside a control at which a click does nothing but close its popup: on the
// popup's own backdrop, or on the bare form. The backdrop of a drawer or dialog would close that too.
fovea.spotOutside = (id) => {
  const control = must(elementOf(id));
  const frame = frameOf(control);
  const { left, right, top, bottom, width, height } = frame.getBoundingClientRect();
  const isCovered = !contains(frame, elementAt(left + width / 2, top + height / 2));
  const spots = [[right + 4, top + height / 2], [left - 4, top + height / 2], [right - 4, top - 4], [right - 4, bottom + 4]].map(([x, y]) => ({ x, y }));
  return spots.find(({ x, y }) => {
    const hit = elementAt(x, y);
    if (!hit || isBackdrop(hit)) return hit === document.documentElement || (hit && isCovered && !contains(hit, control));
    return contains(hit, frame) && hit !== frame && !hit.matches('dialog') && !closest(hit, CONTROLS) && getComputedStyle(hit).cursor !== 'pointer';
  }) ?? null;
};

// aimEscape gives a control the focus, unless Escape could close something that it lies in.
fovea.aimEscape = (id) => {
  for (let at = elementOf(id) ?? null; at; at = parentOf(at)) {
    if (at.matches('dialog,[role=dialog],[role=alertdialog],[aria-modal=true],[popover]') || getComputedStyle(at).position === 'fixed') return false;
  }
  if (focusedElement() === document.body) elementOf(id)?.focus({ preventScroll: true });
  return true;
};

// finishMotion spares the wait for a popup to slide or fade, during which its options are not where they seem.
fovea.finishMotion = async () => {
  await fovea.nextFrame();
  for (const animation of document.getAnimations()) {
    const isOfThisAction = Number(animation.startTime ?? Infinity) >= drivenUntil - GESTURE_LIFE;
    if (isOfThisAction && animation.playState === 'running' && Number(animation.effect?.getComputedTiming().endTime) <= LONGEST_MOTION) animation.finish();
  }
};

fovea.dropFocus = (id) => {
  const focus = focusedElement();
  if (contains(surroundings(must(elementOf(id))), focus)) focus?.blur();
};

fovea.readSlider = (id) => {
  const slider = must(elementOf(id));
  slider.focus({ preventScroll: true });
  return { now: Number(textIn(slider)), min: Number(slider.ariaValueMin ?? slider.getAttribute('min')), max: Number(slider.ariaValueMax ?? slider.getAttribute('max') ?? 100) };
};
