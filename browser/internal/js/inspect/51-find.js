// Ctrl+F, which Chrome does not offer to DevTools.
const HIGHLIGHT = 'fovea-found';
/** @type {CSSStyleSheet | undefined} */
let highlightSheet;
/** @type {Match[]} */
let matches = [];

// matchesIn searches a run of blocks. A secret is blanked first, or it could be guessed letter by letter.
/** @param {TextBlock[]} blocks @param {string} text @param {SecretRule | null} secrets */
function matchesIn(blocks, text, secrets) {
  /** @type {SearchedPiece[]} */
  const pieces = [];
  let haystack = '';
  for (const block of blocks) {
    for (const piece of block.pieces) {
      pieces.push(Object.assign(piece, { start: haystack.length }));
      haystack += piece.text;
    }
    haystack += '\n';
  }
  for (const { from, to } of secretFinder(secrets).spans(haystack)) haystack = haystack.slice(0, from) + '\0'.repeat(to - from) + haystack.slice(to);
  return Array.from(haystack.matchAll(patternOf(text)), (found) => ({ pieces, from: found.index, to: found.index + found[0].length }));
}

// search counts the matches between this document's frames, and keeps them for showMatch.
fovea.search = ({ text, secrets }) => {
  /** @type {ReturnType<Fovea['search']>} */
  const parts = [];
  /** @type {TextBlock[]} */
  let run = [];
  matches = [];
  function endRun() {
    const found = matchesIn(run, text, secrets);
    parts.push({ own: { first: matches.length, count: found.length } });
    matches = matches.concat(found);
    run = [];
  }
  for (const block of flowOf(document.documentElement, true).blocks) {
    if (block.pieces) {
      run.push(block);
    } else {
      endRun();
      parts.push(partFor(block.element));
    }
  }
  endRun();
  return parts;
};

// rangesOf has a range for each node of a match, as one range cannot leave its shadow root.
/** @param {Match} match */
const rangesOf = ({ pieces, from, to }) => pieces.filter(({ start, text }) => start < to && start + text.length > from)
  .map(({ node, start, text }) => {
    const range = new Range();
    range.selectNode(node);
    if (isTextNode(node)) {
      range.setStart(node, Math.min(Math.max(from - start, 0), node.length));
      range.setEnd(node, Math.min(to - start, text.length, node.length));
    }
    return { node, range };
  });

/** @param {Text | Elem} node */
function unfold(node) {
  for (let inner = node, at = parentOf(node); at; inner = at, at = parentOf(at)) {
    if (at.localName === 'details' && !(isElement(inner) && inner.localName === 'summary')) at.open = true;
    if (at.hidden === 'until-found') {
      at.dispatchEvent(new Event('beforematch', { bubbles: true }));
      at.hidden = false;
    }
  }
}

// centre scrolls every area around an element until the measured box is in its middle. Sideways
// it scrolls only for what is out of view. It returns where the box ends up.
/** @param {Elem | null} element @param {() => DOMRect} measure */
function centre(element, measure) {
  /** @param {Elem | Window} area @param {DOMRect} view */
  function scroll(area, view) {
    const { x, y, width, height } = measure();
    const isInView = x >= view.left && x + width <= view.right;
    area.scrollBy({
      left: isInView ? 0 : x + Math.min(width, view.width) / 2 - view.x - view.width / 2,
      top: y + Math.min(height, view.height) / 2 - view.y - view.height / 2,
      behavior: 'instant',
    });
  }
  for (let at = element; at && at !== document.documentElement; at = parentOf(at)) {
    const { overflowY, position } = getComputedStyle(at);
    if (overflowY !== 'visible' && at !== document.scrollingElement) scroll(at, at.getBoundingClientRect());
    if (position === 'fixed') return plainBox(measure());
  }
  scroll(window, screenBox());
  return plainBox(measure());
}

fovea.showMatch = (index) => {
  const found = rangesOf(matches[index]);
  matches = [];
  if (!highlightSheet) {
    highlightSheet = new CSSStyleSheet();
    highlightSheet.replaceSync(`::highlight(${HIGHLIGHT}) { background: #ff9632; color: #000 }`);
  }
  for (const { node } of found) {
    unfold(node);
    const sheets = /** @type {Document | ShadowRoot} */ (node.getRootNode()).adoptedStyleSheets;
    if (!sheets.includes(highlightSheet)) sheets.push(highlightSheet);
  }
  CSS.highlights.set(HIGHLIGHT, new Highlight(...found.map(({ range }) => range)));
  const [{ node, range }] = found;
  // Only this pans a phone's screen within a wider page. From a frame it would race with centreFrame.
  if (window === top) must(parentOf(node)).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return centre(parentOf(node), () => range.getBoundingClientRect());
};

// centreFrame centres a box of a frame's own document.
fovea.centreFrame = ({ id, box }) => centre(must(elementOf(id)), () => {
  const { x, y, scale } = transformOf(must(elementOf(id)));
  return new DOMRect(x + box.x * scale, y + box.y * scale, box.w * scale, box.h * scale);
});

fovea.dropHighlight = () => void CSS.highlights.delete(HIGHLIGHT);
