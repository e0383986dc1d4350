// What came of a hover, a tap or a drag.
const LONGEST_TAP = 600;
let tap = Promise.resolve();

// expectTap precedes a tap. Its click comes after the touch is acknowledged, and much later
// on a page that can be zoomed by a double tap. A page that cancels the touch gets none.
fovea.expectTap = () => {
  const over = new AbortController();
  tap = new Promise((/** @type {(value?: void) => void} */ resolve) => {
    const options = { capture: true, passive: true, signal: over.signal };
    /** @param {Event} event @param {(event: Event) => boolean} isLast */
    const after = (event, isLast) => setTimeout(() => isLast(event) && resolve());
    for (const type of ['touchstart', 'touchend']) addEventListener(type, (event) => after(event, (touch) => touch.defaultPrevented), options);
    addEventListener('click', (event) => after(event, () => true), options);
    setTimeout(resolve, LONGEST_TAP);
  }).then(() => over.abort());
};

fovea.tapped = () => tap;

// The nearest title counts, also an empty one. In a drawing it is a child.
fovea.tooltipAt = ({ x, y }) => {
  for (let at = elementAt(x + visual.offsetLeft, y + visual.offsetTop); at; at = parentOf(at)) {
    const title = at instanceof SVGElement ? at.querySelector(':scope > title')?.textContent ?? null : at.getAttribute('title');
    if (title !== null) return tidy(title);
  }
  return '';
};

/** @type {DragEvent | null} */
let dragStart = null;
addEventListener('dragstart', (event) => (dragStart = event), true);

/** @type {Animation[]} */
let shields = [];

// beginDrag precedes a drag. DevTools gives no element the capture of the mouse, so the document's
// frames are kept from taking its events, until unshield.
fovea.beginDrag = (id) => {
  dragStart = null;
  shields = [...document.querySelectorAll(FRAMES)].map((frame) => frame.animate({ pointerEvents: 'none' }, { fill: 'forwards' }));
  const element = elementOf(id);
  return { isDraggable: !!closest(element, '[draggable=true]'), isSlider: !!closest(element, 'input,[role=slider]') };
};

fovea.unshield = () => shields.splice(0).forEach((shield) => shield.cancel());

fovea.dragState = () => ({
  carries: !!dragStart?.isTrusted && !dragStart.defaultPrevented,
  selects: must(getSelection()).type === 'Range',
});
