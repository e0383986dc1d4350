// What came of a tap or a drag.
const LONGEST_TAP = 600;
let tap = Promise.resolve();

// expectTap precedes a tap. Its click comes after the touch is acknowledged, and much later
// on a page that can be zoomed by a double tap. A page that cancels the touch gets none.
fovea.expectTap = () => {
  const over = new AbortController();
  tap = new Promise((resolve) => {
    const options = { capture: true, passive: true, signal: over.signal };
    const after = (event, isLast) => setTimeout(() => isLast(event) && resolve());
    for (const type of ['touchstart', 'touchend']) addEventListener(type, (event) => after(event, (touch) => touch.defaultPrevented), options);
    addEventListener('click', (event) => after(event, () => true), options);
    setTimeout(resolve, LONGEST_TAP);
  }).then(() => over.abort());
};

fovea.tapped = () => tap;

let dragStart = null;
addEventListener('dragstart', (event) => (dragStart = event), true);

// grasp precedes a drag.
fovea.grasp = (id) => {
  dragStart = null;
  const element = elementOf(id);
  return { isDraggable: !!closest(element, '[draggable=true]'), isSlider: !!closest(element, 'input,[role=slider]') };
};

fovea.dragState = () => ({
  carries: !!dragStart?.isTrusted && !dragStart.defaultPrevented,
  selects: getSelection().type === 'Range',
});
