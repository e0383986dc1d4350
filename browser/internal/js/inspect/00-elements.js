// The files of this folder run in name order inside one function, in a world of their own that
// the page cannot reach. What they put on `fovea` is called from Go, with one argument.
const fovea = /** @type {Fovea} */ ({});
Object.assign(globalThis, { fovea });

// must returns what the caller cannot do without. Go reports its error as a page that could not be inspected.
/** @template T @param {T} value */
function must(value) {
  if (value === null || value === undefined) throw new TypeError('something that was there is gone');
  return value;
}

/** @param {Node} node @returns {node is Elem} */
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
/** @param {Node} node @returns {node is Text} */
const isTextNode = (node) => node.nodeType === Node.TEXT_NODE;
const visual = /** @type {VisualViewport} */ (visualViewport);

/** @type {WeakMap<Elem, ID>} */
const idOf = new WeakMap();
/** @type {Map<ID, WeakRef<Elem>>} */
const byID = new Map();
const released = new FinalizationRegistry((/** @type {ID} */ id) => byID.delete(id));
let lastID = 0;

// recalling has something worked out once for an element in each question from Go.
/** @type {Map<object, Map<Elem, unknown>>} */
const recalled = new Map();
/** @template T @param {(element: Elem) => T} work @returns {(element: Elem) => T} */
const recalling = (work) => (element) => {
  const known = /** @type {Map<Elem, T>} */ (recalled.get(work) ?? new Map());
  if (!recalled.size) queueMicrotask(() => recalled.clear());
  recalled.set(work, known);
  if (!known.has(element)) known.set(element, work(element));
  return /** @type {T} */ (known.get(element));
};

// identify returns the number by which Go knows an element.
/** @param {Elem} element */
function identify(element) {
  if (!idOf.has(element)) {
    idOf.set(element, ++lastID);
    byID.set(lastID, new WeakRef(element));
    released.register(element, lastID);
  }
  return must(idOf.get(element));
}

/** @param {ID} id */
const elementOf = (id) => byID.get(id)?.deref();
fovea.element = elementOf;

// Closed shadow roots are handed in by Go, which can see them. Null stands for none.
/** @type {WeakMap<Elem, ShadowRoot | null>} */
const closedRoots = new WeakMap();
/** @param {Elem} element */
const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);
fovea.adoptRoot = (root) => void closedRoots.set(root.host, root);

// Chrome's PDF viewer is in a closed root of the body.
const isPDF = () => document.contentType === 'application/pdf';
/** @param {Elem} element */
const mayHideRoot = (element) => !element.shadowRoot && !closedRoots.has(element) && (element.localName.includes('-') ||
  (!element.firstChild && element.matches('div,span,section')) || (element === document.body && isPDF()));

// possibleHosts lists the elements within one that Go has yet to check for a closed root.
fovea.possibleHosts = (id) => {
  const within = must(elementOf(id));
  const hosts = everywhere('*', within, [within]).filter(mayHideRoot);
  // A custom element that is not defined yet may still get one, and so may a PDF that is opening.
  for (const host of hosts) if (host.matches(':defined:not(body)')) closedRoots.set(host, null);
  return hosts;
};

/** @param {Node & Partial<Slottable>} node @returns {Elem | null} */
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? /** @type {Root | null} */ (node.parentNode)?.host ?? null;

// closest is Element.closest through slots and shadow roots.
/** @param {Maybe<Elem>} element @param {string} selector */
function closest(element, selector) {
  while (element && !element.matches(selector)) element = parentOf(element);
  return element;
}

/** @param {Maybe<Elem>} outer @param {Maybe<Elem>} inner */
function contains(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return !!inner;
}

// everywhere is querySelectorAll through shadow roots.
/** @param {string} selector @param {ParentNode} root @param {Elem[]} found */
function everywhere(selector, root = document, found = []) {
  for (const element of root.querySelectorAll(selector)) found.push(element);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let element = isElement(root) ? root : walker.nextNode(); element; element = walker.nextNode()) {
    const shadow = shadowOf(/** @type {Elem} */ (element));
    if (shadow) everywhere(selector, shadow, found);
  }
  return found;
}

/** @param {number} x @param {number} y @returns {Elem | null} */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element && shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || !contains(element, inner)) return element;
    element = inner;
  }
}

/** @returns {Elem | null} */
function focusedElement() {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? null) element = inner;
  return element;
}

const FRAMES = 'iframe,frame,object,embed';
/** @param {Maybe<string>} text */
const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
/** @param {DOMRect} box @param {number} x @param {number} y */
const holds = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
/** @param {DOMRect} rect */
const plainBox = ({ x, y, width, height }) => ({ x, y, w: width, h: height });
/** @param {DOMRect} rect */
const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

// overlap returns the rectangle that two share, or null.
/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  const [x, y] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [width, height] = [Math.min(a.right, b.right) - x, Math.min(a.bottom, b.bottom) - y];
  return width > 0 && height > 0 ? new DOMRect(x, y, width, height) : null;
}

// screenBox is the part of the viewport that shows. On a phone, a wide page's viewport is larger.
const screenBox = () => new DOMRect(visual.offsetLeft, visual.offsetTop, visual.width, visual.height);

/** @param {Elem} element */
const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

// transformOf says where a frame's own coordinates start in this document, and how they are scaled.
/** @param {Elem} frame */
function transformOf(frame) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / Number(frame.offsetWidth) || 1;
  return {
    x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.y + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

// locate describes an element for Go, which may have to go on into a frame or a closed root.
/** @param {Elem} element @returns {Located} */
function locate(element) {
  return element && {
    id: identify(element),
    box: plainBox(element.getBoundingClientRect()),
    inner: element.matches(FRAMES) ? transformOf(element) : null,
    opaque: mayHideRoot(element),
    isCanvas: element.localName === 'canvas',
    pan: plainBox(screenBox()),
  };
}

// Unlike every other point, that of `at` counts from the screen's corner, as Go has yet to learn the pan.
fovea.at = ({ x, y }) => locate(elementAt(x + visual.offsetLeft, y + visual.offsetTop) ?? document.documentElement);
fovea.askAt = async ({ name, ...point }) => ({ found: fovea.at(point), result: await fovea[name](point) });
fovea.idAt = ({ x, y }) => identify(elementAt(x, y) ?? document.documentElement);
fovea.root = () => locate(document.documentElement);
fovea.focused = () => locate(focusedElement() ?? document.documentElement);
fovea.askFocused = (name) => {
  const found = must(fovea.focused());
  return { found, result: fovea[name](found.id) };
};
fovea.locate = (id) => (elementOf(id)?.isConnected ? locate(must(elementOf(id))) : null);
