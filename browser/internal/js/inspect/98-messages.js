// Text that comes up on a page and may not stay, such as a toast. It is watched if Go has asked for it.
if (globalThis.reportMessages) {
  const LONGEST_MESSAGE = 500;
  const MOST_PENDING = 40;
  const GLANCE = 80;
  const BUBBLE_HEIGHT = 50;
  const LONGEST_ENTRANCE = 1000;
  const TOASTS = '[class*=toast i],[class*=snackbar i],[id*=toast i],[data-sonner-toast]';
  // Pending elements have changed, at some time, and may yet come into view. The known have been told of, with some text.
  /** @type {Map<Elem, number>} */
  const pending = new Map();
  /** @type {Map<Elem, string>} */
  const known = new Map();
  // Changed nodes wait here for the next glance, since asking for a style in the middle of a page's work has it computed each time.
  /** @type {Set<Node>} */
  const changes = new Set();
  let timer = 0;

  // floats recognises a message that lies over the page. A dialog, a form or a bar of the page is none.
  /** @param {Elem} element @param {Elem} changed */
  const floats = (element, changed) => {
    if (closest(element, 'dialog,[role=dialog],[role=alertdialog],[role=tooltip],[role=menu],[role=listbox]')) return false;
    const isMarked = !!closest(element, MESSAGE_MARKS);
    for (let at = /** @type {Maybe<Elem>} */ (element); at && at.textContent.length < 4 * LONGEST_MESSAGE && !at.querySelector(ENTRY_FIELDS); at = parentOf(at)) {
      const { position } = getComputedStyle(at);
      if (at.matches(TOASTS) || (position === 'fixed' && (isMarked || contains(changed, at)))) return true;
      if (position === 'absolute' && at.matches('[role=status],[role=alert]')) return true;
    }
    return false;
  };

  const glance = () => {
    timer = 0;
    noteChanges();
    if (!pending.size) return;
    const sight = newSight();
    const messages = [];
    for (const [changed, since] of pending) {
      const lines = changed.isConnected ? [...readableLines(changed, sight)] : [];
      const isEntering = changed.isConnected && changed.checkVisibility() && performance.now() - since < LONGEST_ENTRANCE;
      if (lines.length || !isEntering) pending.delete(changed);
      if (!lines.length && !isEntering) for (const element of known.keys()) if (contains(changed, element)) known.delete(element);
      for (const [element, own] of Map.groupBy(lines, (one) => one.element)) {
        const texts = own.flatMap(({ line, block }) => (line && block && !line.kind ? { ...line, isError: toneOf(block) === ERROR_TONE } : []));
        const text = texts.flatMap((line) => line.words.map((word) => word.text)).join('');
        if (known.get(element) !== text) messages.push(...texts.map((line) => ({ ...line, floats: floats(element, changed) })));
        known.set(element, text);
      }
    }
    if (messages.length) globalThis.reportMessages?.(JSON.stringify(messages));
    if (pending.size) timer = setTimeout(glance, GLANCE);
  };

  const noteChanges = () => {
    /** @type {Set<Elem>} */
    const blocks = new Set();
    for (const node of changes) {
      const block = blockAround(node);
      if (!block) continue;
      blocks.add(block);
      // A text that is put there again is a new message, though its words are the same.
      if (isTextNode(node)) known.delete(block);
    }
    changes.clear();
    blocks.forEach(note);
  };

  /** @param {Node[]} nodes */
  const queue = (nodes) => {
    for (const node of nodes) changes.add(node);
    timer ||= setTimeout(glance, GLANCE);
  };

  /** @param {Elem} element */
  const note = (element) => {
    if (!element.isConnected || element.closest('tr,head,script,style')) return;
    const isSmall = element.textContent.length < LONGEST_MESSAGE && element !== document.body;
    for (const one of isSmall ? [element] : element.querySelectorAll(MESSAGE_MARKS)) {
      const mayBeMessage = pending.size < MOST_PENDING || (pending.size < 2 * MOST_PENDING && one.matches(MESSAGE_MARKS));
      if (mayBeMessage && one.textContent.length < LONGEST_MESSAGE && (one.shadowRoot || /\S/.test(one.textContent))) pending.set(one, performance.now());
    }
  };

  // The browser's own objection is a bubble under the field that it then focuses, and is no part of the page.
  addEventListener('invalid', (event) => {
    const field = targetOf(event);
    const wasFocused = field === focusedElement();
    setTimeout(() => {
      // A script's checkValidity shows no bubble, and neither moves the focus nor counts as a submit.
      if (event.defaultPrevented || field !== focusedElement() || !field.validationMessage || (wasFocused && !field.matches(':user-invalid'))) return;
      const { x, bottom, width } = field.getBoundingClientRect();
      const words = [{ text: field.validationMessage, box: plainBox(new DOMRect(x, bottom, width, BUBBLE_HEIGHT)) }];
      globalThis.reportMessages?.(JSON.stringify([{ words, label: fieldName(field), isError: true, floats: true }]));
    });
  }, { capture: true });

  addEventListener('DOMContentLoaded', () => {
    queue([document.body ?? document.documentElement]);
    watchChanges(queue);
  });

  // With `restart`, what shows or is on its way is old from now on, and what has gone may come again.
  fovea.flushMessages = (restart) => {
    clearTimeout(timer);
    glance();
    if (!restart) return;
    const sight = newSight();
    for (const element of known.keys()) if (!element.isConnected || readableLines(element, sight).next().done) known.delete(element);
    for (const changed of pending.keys()) {
      const isComing = changed.getAnimations({ subtree: true }).some((animation) => animation.playState === 'running');
      for (const { element, line } of isComing ? readableLines(changed, () => READABLE) : []) known.set(element, line?.words.map((word) => word.text).join('') ?? '');
    }
    pending.clear();
  };
}
