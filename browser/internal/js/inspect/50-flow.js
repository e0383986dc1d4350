// A document's text as a person reads it: through shadow roots and slots, without what is hidden.
const TEXTLESS = new Set(['script', 'style', 'noscript', 'select', 'canvas', 'video', 'audio', 'title', 'desc', 'defs']);
const FRAME_TAGS = new Set(FRAMES.split(','));
const INLINE = /^(inline|contents|ruby|math)/;

// isTuckedAway recognises a collapsed panel, and text that is meant for screen readers alone.
/** @param {Elem} element @param {CSSStyleDeclaration} style */
const isTuckedAway = (element, style) => element !== document.body && element !== document.documentElement &&
  ((style.overflowX !== 'visible' && Math.min(element.clientWidth, element.clientHeight) <= 1) ||
    (style.position === 'absolute' && parseFloat(style.left) <= -9000));

// flowOf lists the shown elements in reading order, and the blocks of text. A block is pieces,
// each a node with its text and style, or else it is a frame. With `searching` it also holds
// what Ctrl+F sees: the values of fields, and what is folded away until it is found. Elements
// that match `apart` share no line with others, and each begins with a block of no pieces.
// One that `isWhole` accepts is not entered, and is its block's only piece.
/** @param {Maybe<Elem>} root @param {ElemTest} [isWhole] */
function flowOf(root, searching = false, apart = '', isWhole = undefined) {
  /** @type {Flow} */
  const flow = { elements: [], blocks: [] };
  /** @type {TextBlock | null} */
  let block = null;
  /** @param {Text | Elem} node @param {string} text @param {CSSStyleDeclaration} style @param {Elem} owner */
  function add(node, text, style, owner) {
    if (!block && !/\S/.test(text)) return;
    if (!block) flow.blocks.push(block = { element: owner, pieces: [] });
    block.pieces.push({ node, text, style });
  }
  /** @param {Elem} element @param {CSSStyleDeclaration} style @param {Elem} owner */
  function visitChildren(element, style, owner) {
    /** @param {Node} node */
    const visitNode = (node) => {
      if (isElement(node)) visit(node, owner);
      else if (isTextNode(node) && style.visibility === 'visible') add(node, node.data, style, owner);
    };
    const assigned = element.assignedNodes?.();
    if (assigned?.length) assigned.forEach(visitNode);
    else if (!searching && element.localName === 'details' && !element.open) element.querySelectorAll(':scope > summary').forEach(visitNode);
    else for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling) visitNode(node);
  }
  /** @param {Elem} element @param {Elem} owner */
  function visit(element, owner) {
    const tag = element.localName;
    const isApart = !!apart && element.matches(apart);
    if (isApart) flow.blocks.push({ element, pieces: [] });
    if (isApart) block = null;
    if (TEXTLESS.has(tag)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const isBlock = isApart || !INLINE.test(display);
    if (display === 'none' || (!searching && element.hidden === 'until-found') || (isBlock && isTuckedAway(element, style))) return;
    flow.elements.push(element);
    if (isBlock) block = null;
    if (FRAME_TAGS.has(tag)) {
      if (style.visibility === 'visible' && element.clientWidth > 1) flow.blocks.push({ element });
      block = null;
    } else if (isBlock && style.visibility === 'visible' && isWhole?.(element)) {
      add(element, element.textContent, style, element);
    } else if (tag === 'br') {
      add(element, '\n', style, owner);
    } else if (tag !== 'input' && tag !== 'textarea') {
      visitChildren(element, style, isBlock ? element : owner);
    } else if (searching && style.visibility === 'visible' && /^(text|search|email|url|tel|number|submit|button)/.test(must(element.type))) {
      add(element, ` ${element.value} `, style, owner);
    }
    if (isBlock) block = null;
  }
  if (root) visit(root, root);
  return flow;
}

/** @param {TextBlock} block */
const rawText = (block) => block.pieces.map((piece) => piece.text).join('');

/** @param {Block} block @returns {block is TextBlock} */
const isTextBlock = (block) => !!block.pieces;

// patternOf matches a text in any case, with any white space and either kind of quotation mark.
/** @param {string} text */
const patternOf = (text) => new RegExp(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+')
  .replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]'), 'giu');

// partFor is how an embedded frame is passed to Go, which asks it the same question.
/** @param {Elem} frame */
const partFor = (frame) => ({ frame: locate(frame) });
