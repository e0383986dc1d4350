// Covers secrets with boxes. The boxes live in a closed shadow root, so the page's own elements,
// styles and values stay as they are, and it cannot read where the boxes lie.
fovea.mask = (() => {
  // A change is searched together with about this much of the text around it.
  const CONTEXT = 2000;
  const FIELDS = 'input,textarea,select,img[alt]';
  // Chrome draws a field's complaint, which may quote its value, in a bubble beside it.
  const BUBBLE = { x: 400, y: 100 };

  /** @type {ReturnType<typeof secretFinder>} */
  let secrets;
  let ruleInUse = '';
  /** @type {MutationObserver} */
  let observer;
  // matches are live ranges. changed holds the nodes whose text has not been searched since.
  /** @type {Range[]} */
  let matches = [];
  /** @type {Set<Node>} */
  const changed = new Set();
  /** @type {Set<Node>} */
  const added = new Set();
  /** @type {Set<WeakRef<Root>>} */
  const roots = new Set();
  /** @type {WeakSet<Root>} */
  const known = new WeakSet();

  /** @type {HTMLElement} */
  let host;
  /** @type {HTMLElement} */
  let layer;
  /** @type {DOMRect[]} */
  let painted = [];

  /** @param {Root} root */
  function adopt(root) {
    if (known.has(root)) return;
    known.add(root);
    roots.add(new WeakRef(root));
    if (observer) watch(root);
  }

  /** @param {Root} root */
  function watch(root) {
    observer.observe(root, { subtree: true, childList: true, characterData: true });
    changed.add(root);
    added.add(root);
  }

  addEventListener('fovea-root', ({ relatedTarget: messenger }) => {
    messenger?.addEventListener('fovea-root', () => adopt(/** @type {Node} */ (messenger).getRootNode()), { once: true });
  }, true);

  function liveRoots() {
    for (const reference of roots) if (!reference.deref()) roots.delete(reference);
    return [...roots].map((reference) => must(reference.deref()));
  }

  /** @param {MutationRecord[]} records */
  function note(records) {
    for (const { target, addedNodes } of records) {
      changed.add(target);
      for (const node of addedNodes) if (isElement(node)) added.add(node);
    }
  }

  // A run's rule changes as it learns which words are ordinary, and which are passwords.
  /** @param {SecretRule} rule */
  function follow(rule) {
    if (ruleInUse === JSON.stringify(rule)) return;
    ruleInUse = JSON.stringify(rule);
    secrets = secretFinder(rule);
    adopt(document);
    observer ??= new MutationObserver(note);
    liveRoots().forEach(watch);
  }

  /** @param {Maybe<string>} text */
  const tells = (text) => !!text && secrets.spans(text).length > 0;

  // Roots that the parser made are found only by walking.
  /** @param {Node} node */
  function adoptRootsIn(node) {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_ELEMENT);
    for (let at = /** @type {Elem | null} */ (node); at; at = /** @type {Elem | null} */ (walker.nextNode())) if (at.shadowRoot) adopt(at.shadowRoot);
  }

  /** @param {Node} node */
  function scopeOf(node) {
    while (node.parentNode && (!isElement(node) || node.textContent.length < CONTEXT)) node = node.parentNode;
    return node === document ? document.documentElement : node;
  }

  /** @param {Node} scope */
  function search(scope) {
    matches = matches.filter((range) => !scope.contains(range.commonAncestorContainer));
    if (secrets.candidates(must(scope.textContent)).length === 0) return;
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_CDATA_SECTION);
    /** @type {Text[]} */
    const nodes = [];
    while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
    secrets.spansAcross(nodes.map((node) => node.data)).forEach((spans, i) => {
      for (const { from, to } of spans) {
        const range = new Range();
        range.setStart(nodes[i], from);
        range.setEnd(nodes[i], to);
        matches.push(range);
      }
    });
  }

  function catchUp() {
    note(observer.takeRecords());
    for (const node of added) if (node.isConnected) adoptRootsIn(node);
    const isFlood = changed.size > 100;
    const scopes = new Set([...changed].map((node) => scopeOf(isFlood ? node.getRootNode() : node)));
    added.clear();
    changed.clear();
    for (const scope of scopes) if (scope?.textContent) search(scope);
    matches = matches.filter((range) => !range.collapsed);
  }

  /** @param {Elem} field */
  const shownValue = (field) => (field.matches('textarea,input') && !['password', 'hidden', 'checkbox', 'radio'].includes(field.type ?? '') ? must(field.value) : '');

  /** @param {Elem} field @param {boolean} valueTells */
  function fieldRects(field, valueTells) {
    const shown = field.matches('select') ? [...(field.size > 1 || field.multiple ? field.options : field.selectedOptions)].map((option) => option.label)
      : [field.placeholder, field.alt];
    const rects = [...(field.options ?? [])].filter((option) => tells(option.label)).map((option) => option.getBoundingClientRect());
    // Chrome draws a native list above all that a page can, so it has to be closed.
    if (rects.some((rect) => rect.width === 0) && field.matches(':open')) {
      field.blur();
      field.focus({ preventScroll: true });
    }
    // What is left of a secret after an edit may be too short to find.
    const holdsPart = secretFields.has(field) && field.type !== 'password' && field.value;
    if (!holdsPart && !valueTells && !shown.some(tells)) return rects;
    const box = field.getBoundingClientRect();
    const complains = field.matches(':focus') && tells(field.validationMessage);
    return [...rects, complains ? grown(box, BUBBLE.x, BUBBLE.y) : box];
  }

  /** @param {DOMRect} rect @param {number} x @param {number} y */
  const grown = (rect, x, y) => new DOMRect(rect.x - x, rect.y - y, rect.width + 2 * x, rect.height + 2 * y);
  /** @param {DOMRect} rect */
  const isInView = (rect) => rect.width > 0 && rect.height > 0 && rect.right > 0 && rect.bottom > 0 &&
    rect.left < Math.max(innerWidth, visual.width) && rect.top < Math.max(innerHeight, visual.height);
  /** @param {DOMRect} outer @param {DOMRect} inner */
  const covers = (outer, inner) => holds(outer, inner.left, inner.top) && holds(outer, inner.right, inner.bottom);

  /** @param {boolean} blind */
  function measure(blind) {
    catchUp();
    const rects = matches.flatMap((range) => [...range.getClientRects()]);
    for (const root of liveRoots()) {
      /** @type {Elem[]} */
      const fields = [...root.querySelectorAll(FIELDS)];
      // A value may be split over several boxes.
      const spans = secrets.spansAcross(fields.map(shownValue));
      fields.forEach((field, i) => rects.push(...fieldRects(field, spans[i].length > 0)));
      for (const frame of blind ? root.querySelectorAll(FRAMES) : []) {
        if (!(/** @type {Elem} */ (frame).contentDocument)) rects.push(frame.getBoundingClientRect());
      }
    }
    return rects.filter(isInView);
  }

  /** @param {string} style */
  function element(style) {
    const div = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
    div.style.cssText = style;
    return div;
  }

  function mount() {
    if (!host) {
      host = element('');
      layer = element('all: initial; position: fixed; left: 0; top: 0; pointer-events: none');
      layer.popover = 'manual';
      host.attachShadow({ mode: 'closed' }).append(layer);
    }
    if (!host.isConnected) document.documentElement?.append(host);
    if (host.style.display !== 'contents') host.style.cssText = 'all: initial !important; display: contents !important';
  }

  // Only what entered the top layer last is above the page's own dialogs.
  const topLayer = () => liveRoots().flatMap((root) => [...root.querySelectorAll(':modal,:popover-open')]);
  /** @type {Elem[]} */
  let beneath = [];

  /** @param {DOMRect[]} rects */
  function paint(rects) {
    const zoom = layer.currentCSSZoom ?? 1;
    painted = rects;
    layer.replaceChildren(...rects.map(({ x, y, width, height }) => element(
      `position: absolute; left: ${x / zoom}px; top: ${y / zoom}px; width: ${width / zoom}px; height: ${height / zoom}px; background: #000`)));
    layer.hidePopover();
    if (rects.length === 0) return;
    layer.showPopover();
    beneath = topLayer();
  }

  // The result says whether every secret was covered before the call.
  return ({ rule, margin, foreign, blind }) => {
    follow(rule);
    const rects = measure(blind);
    // A foreign document gets the host whatever it shows, or it could learn from it that a guess was right.
    if (foreign || rects.length > 0) mount();
    if (rects.length === 0) {
      if (painted.length > 0 && host.isConnected) paint([]);
      return true;
    }
    const wanted = rects.map((rect) => grown(rect, margin, margin));
    const isUp = () => layer.matches(':popover-open') && layer.children[0].getClientRects().length > 0;
    const held = isUp() && topLayer().every((above) => beneath.includes(above)) &&
      rects.every((rect) => painted.some((box) => covers(box, rect)));
    if (!held || JSON.stringify(wanted) !== JSON.stringify(painted)) paint(wanted);
    return held;
  };
})();
