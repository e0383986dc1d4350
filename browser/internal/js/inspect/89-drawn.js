// Lists, switches and tick boxes that a page draws from plain elements, and declares as nothing.
const DRAWN_LISTS = ':is([class*=select i],[class*=dropdown i]) > :is(div,span)';
const DRAWN_TOGGLES = ':is(div,span):is([class*=switch i],[class*=toggle i],[class*=checkbox i])';
const TICKED_CLASS = /(?:^|[\s_-])(?:checked|active|on|selected)(?:\s|$)/i;
const DRAWN_DEPTH = 3;

// A drawn list shows its choice, and the floating layer that follows it holds the others.
/** @param {Elem} element */
function isDrawnList(element) {
  const menu = element.nextElementSibling;
  return !!menu && menu.childElementCount > 0 && isFloating(menu) && hasHand(element) && !hasHand(parentOf(parentOf(element) ?? element)) &&
    HAS_WORD.test(element.textContent) && HAS_WORD.test(menu.textContent) && !element.querySelector(ANY_CONTROL);
}

// drawnTick reads a toggle as a person does, by the side of its knob or by its tick. It is undefined for what is neither.
/** @param {Elem} element */
function drawnTick(element) {
  if (!element.matches(DRAWN_TOGGLES) || HAS_WORD.test(element.textContent)) return undefined;
  const box = element.getBoundingClientRect();
  const inner = [...element.children].filter(isShown);
  if (box.height < 10 || box.height > 44 || box.width > 3 * box.height) return undefined;
  const style = getComputedStyle(element);
  if (box.width > 1.4 * box.height) {
    const knob = inner.length === 1 && !inner[0].matches(ICON_HOLDERS) ? inner[0].getBoundingClientRect() : null;
    const offset = knob && knob.width < 0.7 * box.width ? middleOf(knob).x - middleOf(box).x : NaN;
    return Number.isNaN(offset) || (Math.abs(offset) < 2 && !element.getAnimations({ subtree: true }).length) ? undefined : offset > 0 === (style.direction === 'ltr');
  }
  const isPlainBox = /checkbox/i.test(classesOf(element)) && parseFloat(style.borderTopWidth) > 0 && ['::before', '::after'].every((part) => getComputedStyle(element, part).content === 'none');
  return isPlainBox ? TICKED_CLASS.test(classesOf(element)) || inner.length > 0 || /[✓✔]/.test(element.innerText ?? '') : undefined;
}

const drawnRole = recalling(/** @returns {'list' | 'checkbox' | undefined} */ (element) => {
  if (!element.matches(`${DRAWN_LISTS},${DRAWN_TOGGLES}`) || closest(element, ANY_CONTROL) || closest(element, 'label')?.control) return undefined;
  if (element.matches(DRAWN_LISTS) && isDrawnList(element)) return 'list';
  return drawnTick(element) !== undefined && !parentOf(element)?.querySelector(TOGGLES) ? 'checkbox' : undefined;
});

// drawnAround returns the drawn control that an element is part of, or labels.
/** @param {Elem} element */
function drawnAround(element) {
  for (let at = /** @type {Maybe<Elem>} */ (element), level = 0; at && level <= DRAWN_DEPTH; at = parentOf(at), level++) {
    const drawn = drawnRole(at) ? at : at.localName === 'label' && allIn(at, DRAWN_TOGGLES).find(drawnRole);
    if (drawn) return drawn;
  }
  return null;
}

/** @param {Elem} element */
const isDrawnToggle = (element) => drawnRole(element) === 'checkbox';
