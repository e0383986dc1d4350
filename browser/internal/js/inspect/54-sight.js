// Whether a person could read something, at once or by scrolling. What is hidden, clear, cut off,
// covered or of its background's colour cannot be read.
const [UNREADABLE, DIMMED, READABLE] = [0, 1, 2];

// newSight returns a judge for one moment, as it remembers what it has measured. It looks for no layers
// inside the elements that are `skimmed`, which are far from the screen.
/** @param {{has: ElemTest}} skimmed */
function newSight(skimmed = new Set()) {
  const FAINTEST = 0.1;
  const OPAQUE = 0.85;
  const LEAST_CONTRAST = 14;
  const BAND = 400;
  const PICTURES = `img,svg,canvas,video,picture,${FRAMES}`;
  const top = document.documentElement;
  const scroller = document.scrollingElement ?? top;
  const viewport = new DOMRect(0, 0, scroller.clientWidth, scroller.clientHeight);
  const modal = document.querySelector('dialog:modal');

  /** @template K, V @param {(key: K) => V} compute @returns {(key: K) => V} */
  function remembered(compute) {
    const known = new Map();
    return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
  }
  const styleOf = remembered((/** @type {Elem} */ element) => getComputedStyle(element));
  const boxOf = remembered((/** @type {Elem} */ element) => element.getBoundingClientRect());

  // A canvas knows every colour space. The fourth number is the alpha, from 0 to 1.
  const colourOf = remembered((/** @type {string} */ colour) => {
    if (colour.startsWith('rgb')) return [...must(colour.match(/[\d.]+/g)).map(Number), 1];
    const pen = must(new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data].map((part, i) => (i === 3 ? part / 255 : part));
  });
  /** @param {number[]} over @param {number[]} under */
  const blend = (over, under) => under.slice(0, 3).map((part, i) => over[i] * over[3] + part * (1 - over[3]));

  /** @param {Elem} area @param {DOMRect} box */
  function scrollable(area, box) {
    const before = styleOf(area).direction === 'rtl' ? area.scrollWidth - area.clientWidth : 0;
    const above = styleOf(area).flexDirection === 'column-reverse' ? area.scrollHeight - area.clientHeight : 0;
    return new DOMRect(box.x - area.scrollLeft - before, box.y - area.scrollTop - above, Math.max(area.scrollWidth, box.width), Math.max(area.scrollHeight, box.height));
  }

  // cut narrows where an element's content can be reached, and where it shows now.
  /** @param {Elem} element @param {Room} room @returns {Room} */
  function cut(element, room) {
    const { overflowX, overflowY, display } = styleOf(element);
    const isPage = element === top || element === document.body;
    if (isPage || (overflowX === 'visible' && overflowY === 'visible') || /^(inline|contents|table-row.*)$/.test(display)) return room;
    const box = boxOf(element);
    const reach = room.reach && overlap(box, room.reach);
    const shows = room.shows && overlap(box, room.shows);
    if (!reach || !/auto|scroll/.test(overflowX + overflowY)) return { ...room, reach, shows };
    return { reach: scrollable(element, box), shows, scrolls: [element, ...room.scrolls] };
  }

  /** @type {(element: Elem | null) => Surroundings} */
  const around = remembered((element) => {
    if (!element) {
      const page = { reach: scrollable(scroller, viewport), shows: viewport, scrolls: [scroller] };
      const isDark = /^(only )?dark$/.test(styleOf(top).colorScheme) || (styleOf(top).colorScheme.includes('dark') && matchMedia('(prefers-color-scheme: dark)').matches);
      return { own: page, inner: page, placed: page, opacity: 1, ground: isDark ? [18, 18, 18] : [255, 255, 255], fixed: null, level: 0 };
    }
    const outer = around(parentOf(element));
    const { position, opacity, filter, clip, clipPath, backgroundColor, backgroundImage, zIndex, contentVisibility } = styleOf(element);
    const isFixed = position === 'fixed';
    const own = isFixed ? { reach: viewport, shows: viewport, scrolls: [] } : position === 'absolute' ? outer.placed : outer.inner;
    const inner = cut(element, own);
    const isGone = contentVisibility === 'hidden' || /opacity\(0\)|blur\(([4-9]|\d\d)/.test(filter) || /^(inset\((50|100)%|circle\(0)/.test(clipPath) ||
      (position !== 'static' && /^rect\(([01]px,? ?){4}\)/.test(clip));
    const colour = colourOf(backgroundColor);
    return {
      own, inner, placed: position === 'static' ? outer.placed : inner,
      opacity: isGone ? 0 : outer.opacity * Number(opacity),
      ground: backgroundImage !== 'none' || (!outer.ground && colour[3] < 1) ? null : blend(colour, outer.ground ?? colour),
      fixed: isFixed || position === 'sticky' ? element : outer.fixed,
      level: outer.level || (position === 'static' ? 0 : parseInt(zIndex) || 0.5),
    };
  });

  /** @param {CSSStyleDeclaration} style */
  const fillOf = (style) => (style.backgroundImage === 'none' ? colourOf(style.backgroundColor)[3] : 1);
  // drawnOn lists an element's positioned ::before and ::after. One that is transformed or fixed has no known box.
  const drawnOn = remembered((/** @type {Elem} */ element) => ['::before', '::after'].map((part) => ({ style: getComputedStyle(element, part), isAfter: part === '::after' }))
    .filter(({ style }) => style.content !== 'none' && /absolute|fixed/.test(style.position) && style.visibility === 'visible' && style.display !== 'none')
    .map(({ style, isAfter }) => {
      let frame = /** @type {Maybe<Elem>} */ (element);
      while (frame && styleOf(frame).position === 'static') frame = parentOf(frame);
      if (!frame || style.position === 'fixed' || [style.transform, style.scale, style.translate].some((how) => how !== 'none')) return { style, isAfter };
      const [x, y, width, height] = [style.left, style.top, style.width, style.height].map(parseFloat);
      return { style, isAfter, box: new DOMRect(boxOf(frame).x + frame.clientLeft + x, boxOf(frame).y + frame.clientTop + y, width, height) };
    }));
  /** @param {Elem} element @param {Point} point */
  const drawnFillAt = (element, { x, y }) => Math.max(0, ...drawnOn(element).map(({ style, box }) => (!box || holds(box, x, y) ? fillOf(style) * Number(style.opacity) : 0)));
  // drawnOver lists the opaque ::before and ::after that lie over an element's text: its own, and those of the elements
  // around it. A hit test takes them for their elements, or misses them.
  /** @type {(element: Elem) => ReturnType<typeof drawnOn>} */
  const drawnOver = remembered((element) => {
    const own = drawnOn(element).filter(({ style, box }) => box && !(Number(style.zIndex) < 0) && style.maskImage === 'none' && style.clipPath === 'none' &&
      style.mixBlendMode === 'normal' && colourOf(style.backgroundColor)[3] * Number(style.opacity) >= OPAQUE);
    const parent = parentOf(element);
    const outer = parent ? drawnOver(parent) : [];
    if (!outer.length) return own;
    const { position, zIndex, transform, opacity, isolation, filter, willChange } = styleOf(element);
    const isLifted = position !== 'static' || opacity !== '1' || [zIndex, isolation, willChange].some((how) => how !== 'auto') || transform !== 'none' || filter !== 'none';
    const height = (/** @type {string} */ index) => parseInt(index) || 0;
    const isOver = (/** @type {(typeof own)[0]} */ { style, isAfter }) => !isLifted || (height(style.zIndex) - height(zIndex) || Number(isAfter)) > 0;
    return [...own, ...element.matches(':modal,:popover-open') ? [] : outer.filter(isOver)];
  });
  /** @param {Elem} element @param {DOMRect} text */
  const isDrawnOver = (element, text) => drawnOver(element).some(({ box }) => box && areaOf(overlap(box, text)) > areaOf(text) / 2);
  /** @param {Maybe<DOMRect>} box */
  const areaOf = (box) => (box ? box.width * box.height : 0);
  // densityOf is how much an element hides of what lies under it, from 0 to 1.
  const densityOf = remembered((/** @type {Elem} */ element) =>
    around(element).opacity * (element.matches('img,canvas,video,iframe') ? 1 : fillOf(styleOf(element))));

  /** @param {ParentNode} parent @param {Elem[]} found */
  function layersWithin(parent, found = []) {
    for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
      if (element.checkVisibility({ visibilityProperty: true }) && (/absolute|fixed/.test(styleOf(element).position) || element.matches(PICTURES))) found.push(element);
      if (skimmed.has(element)) continue;
      const shadow = shadowOf(element);
      if (shadow) layersWithin(shadow, found);
      layersWithin(element, found);
    }
    return found;
  }
  /** @type {Elem[] | undefined} */
  let knownLayers;
  const layersIn = remembered((/** @type {number} */ band) => {
    knownLayers ??= layersWithin(document);
    return knownLayers.filter((layer) => boxOf(layer).bottom >= band * BAND && boxOf(layer).top <= (band + 1) * BAND);
  });
  // layersAt finds, without a hit test, what is painted at a point and may lie over or under other things.
  /** @param {Point} point */
  const layersAt = ({ x, y }) => layersIn(Math.floor(y / BAND)).filter((layer) => holds(boxOf(layer), x, y) && holds(around(layer).own.reach ?? new DOMRect(), x, y));

  /** @param {Elem} layer @param {Elem} element */
  function isPaintedOver(layer, element) {
    const difference = around(layer).level - around(element).level;
    return difference ? difference > 0 : !!(element.compareDocumentPosition(layer) & Node.DOCUMENT_POSITION_FOLLOWING);
  }

  // scrollsClear reports whether scrolling would bring a box out from under a bar that stays in place.
  /** @param {Elem} cover @param {Elem} element @param {DOMRect} box */
  function scrollsClear(cover, element, box) {
    const { fixed } = around(cover);
    if (!fixed || contains(fixed, element)) return false;
    const bar = boxOf(cover);
    return around(element).inner.scrolls.some((area) => {
      const view = area === scroller ? viewport : boxOf(area);
      const [down, across] = [area.scrollHeight - area.clientHeight - area.scrollTop, area.scrollWidth - area.clientWidth - area.scrollLeft];
      return (bar.top - view.top > box.height && down >= box.bottom - bar.top) || (view.bottom - bar.bottom > box.height && area.scrollTop >= bar.bottom - box.top) ||
        (bar.left - view.left > box.width && across >= box.right - bar.left) || (view.right - bar.right > box.width && area.scrollLeft >= bar.right - box.left);
    });
  }

  const stackAt = remembered((/** @type {string} */ point) => document.elementsFromPoint(.../** @type {[number, number]} */ (point.split(' ').map(Number))));

  // coversAt lists what lies over an element at a point. A hit test knows the order of painting, but
  // reaches neither what is scrolled away nor what ignores the pointer.
  /** @param {Elem} element @param {Point} point */
  function coversAt(element, point) {
    const { shows } = around(element).inner;
    const isInView = !!shows && holds(shows, point.x, point.y);
    const isOther = (/** @type {Elem} */ other) => !contains(other, element);
    const layers = layersAt(point).filter((layer) => isOther(layer) && isPaintedOver(layer, element));
    if (!isInView) {
      const veils = around(element).fixed ? [] : stackAt(`${innerWidth / 2} ${innerHeight / 2}`).filter((layer) => around(layer).fixed && isOther(layer) &&
        boxOf(layer).width * boxOf(layer).height > 0.9 * innerWidth * innerHeight && isPaintedOver(layer, element));
      return [...veils, ...layers.filter((layer) => around(layer).inner.scrolls.includes(around(element).inner.scrolls[0]) && !around(layer).fixed)];
    }
    const hit = elementAt(point.x, point.y);
    if (hit === element) return layers.filter((layer) => styleOf(layer).pointerEvents === 'none');
    const stack = /** @type {Document} */ (element.getRootNode()).elementsFromPoint(point.x, point.y);
    const depth = stack.indexOf(element);
    return depth < 0 ? layers : stack.slice(0, depth);
  }

  /** @param {Elem} element @param {CSSStyleDeclaration} style @param {Point} point */
  function blendsIn(element, style, point) {
    const { ground } = around(element);
    const ink = colourOf(element instanceof SVGElement && style.fill.startsWith('rgb') ? style.fill : style.webkitTextFillColor);
    if (style.textShadow !== 'none' || style.backgroundClip === 'text') return false;
    if (ink[3] < FAINTEST) return true;
    const isLike = (/** @type {number[]} */ colour) => blend(ink, colour).every((part, i) => Math.abs(part - colour[i]) < LEAST_CONTRAST);
    if (!ground || !isLike(ground)) return false;
    // The ground may be something that is not around the text.
    for (let at = /** @type {Maybe<Elem>} */ (element); at; at = parentOf(at)) if (drawnFillAt(at, point)) return false;
    return layersAt(point).every((layer) => contains(layer, element) || (!layer.matches(PICTURES) && styleOf(layer).backgroundImage === 'none' &&
      isLike(blend(colourOf(styleOf(layer).backgroundColor), ground))));
  }

  // A box is that of the element's text if `inked`, and otherwise its own.
  /** @param {Elem} element @param {DOMRect} box @param {boolean} inked */
  return (element, box, inked) => {
    const { own, inner, opacity } = around(element);
    const { reach } = inked ? inner : own;
    const part = reach && overlap(box, reach);
    if (!part || opacity < FAINTEST || part.width < 2 || part.height < Math.max(4, inked ? box.height / 3 : 0)) return UNREADABLE;
    const point = middleOf(part);
    if (inked && (blendsIn(element, styleOf(element), point) || isDrawnOver(element, part))) return UNREADABLE;
    const covers = coversAt(element, point).filter((cover) => (inked || !contains(element, cover)) && !scrollsClear(cover, element, box));
    const density = Math.max(0, ...covers.map((cover) => (contains(cover, element) ? drawnFillAt(cover, point) : densityOf(cover))));
    if (density >= OPAQUE) return UNREADABLE;
    return density >= 2 * FAINTEST || (modal && !contains(modal, element)) ? DIMMED : READABLE;
  };
}
