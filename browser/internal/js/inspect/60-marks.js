// The boxes of what can be clicked, for models that point poorly.
const TICKED_OR_CHOSEN = 'input[type=checkbox],input[type=radio],input[type=file]';

/** @param {Elem | null} element */
const hasHand = (element) => !!element && getComputedStyle(element).cursor === 'pointer';

/** @param {Elem} element */
function isClickable(element) {
  if (element.matches(`${FRAMES},:disabled,html,body`)) return false;
  // A label is a target of its own only where it stands in for a hidden input.
  if (element.matches('label') && element.control) {
    const control = /** @type {Elem} */ (element.control);
    return control.matches(TICKED_OR_CHOSEN) && !control.disabled && !aimedBox(control, (hit) => hit === control);
  }
  if (element.matches(CONTROLS) && !element.matches('label')) return isShown(element) || element.matches(TICKED_OR_CHOSEN);
  // The cursor is inherited, so it marks the outermost element that has it.
  return hasHand(element) && !hasHand(parentOf(element)) && isShown(element) && !closest(element, 'a[href],button,label');
}

// unclipped cuts a rectangle to the areas around its element. What is positioned may lie outside them.
/** @param {DOMRect} rect @param {Elem} element */
function unclipped(rect, element) {
  for (let at = parentOf(element); at && at !== document.body && at !== document.documentElement; at = parentOf(at)) {
    if (getComputedStyle(at).overflowY !== 'visible') rect = overlap(rect, at.getBoundingClientRect()) ?? rect;
  }
  return rect;
}

/** @param {DOMRect} rect */
const halvesOf = ({ x, y, width, height }) => [
  new DOMRect(x, y, width / 2, height), new DOMRect(x + width / 2, y, width / 2, height),
  new DOMRect(x, y, width, height / 2), new DOMRect(x, y + height / 2, width, height / 2),
];

// aimedBox returns a visible part of an element whose middle takes a click, if there is one.
/** @param {Elem} element @param {(hit: Elem | null) => boolean} isHit */
function aimedBox(element, isHit) {
  const screen = screenBox();
  const lines = [...element.getClientRects()].map((line) => overlap(unclipped(line, element), screen)).filter((line) => !!line);
  return [...lines, ...lines.flatMap(halvesOf)].find((box) => {
    const { x, y } = middleOf(box);
    return Math.min(box.width, box.height) >= 4 && isHit(elementAt(x, y));
  });
}

fovea.marks = () => {
  const screen = screenBox();
  const shown = everywhere('*').filter((element) => overlap(element.getBoundingClientRect(), screen));
  const clickable = new Set(shown.filter(isClickable));
  /** @param {Elem | null} hit */
  function takerOf(hit) {
    while (hit && !clickable.has(hit)) hit = parentOf(hit);
    return hit;
  }
  const boxes = [...clickable].map((element) => aimedBox(element, (hit) => takerOf(hit) === element)).filter((box) => !!box);
  return [
    ...boxes.map((box) => ({ own: plainBox(box) })),
    ...shown.filter((element) => element.matches(FRAMES) && isShown(element)).map(partFor),
  ];
};
