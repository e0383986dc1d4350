// Ctrl+F, which Chrome does not offer to DevTools.
const HIGHLIGHT = 'fovea-found';
/** @type {CSSStyleSheet | undefined} */
let highlightSheet;
/** @type {(Match | Tallied)[]} */
let matches = [];
// tallies hold the matches that walks have come by, for the search that follows them.
/** @type {Map<Elem, {found: Tallied[], passed: number}>} */
const tallies = new Map();

// spansIn blanks a secret first, or it could be guessed letter by letter.
/** @param {string} haystack @param {string} text @param {SecretRule | null} secrets */
function spansIn(haystack, text, secrets) {
  for (const { from, to } of secretFinder(secrets).spans(haystack)) haystack = haystack.slice(0, from) + '\0'.repeat(to - from) + haystack.slice(to);
  return Array.from(haystack.matchAll(patternOf(text)), (found) => ({ from: found.index, to: found.index + found[0].length }));
}

// matchesIn searches a run of blocks.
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
  return spansIn(haystack, text, secrets).map((span) => ({ pieces, ...span }));
}

/** @param {Match} match */
const elementOfMatch = (match) => must(parentOf(rangesOf(match)[0].node));

/** @param {Elem} area @param {string} text @param {SecretRule | null} secrets */
const matchesWithin = (area, text, secrets) => matchesIn(flowOf(area, true).blocks.filter(isTextBlock), text, secrets);

// tally adds the matches that a walk has just come by, and returns how many it has.
fovea.tally = ({ text, secrets }) => {
  const inHand = must(walk);
  const { area } = inHand;
  const found = tallies.get(area)?.found ?? [];
  const due = passing(matchesWithin(area, text, secrets), elementOfMatch).sort((a, b) => a.top - b.top || a.left - b.left);
  for (const row of Map.groupBy(due, ({ top }) => top).values()) {
    found.push(...row.map(({ top }, nth) => ({ area, top: top + inHand.drift, nth, text, secrets })));
  }
  tallies.set(area, { found, passed: areaWindow(area).bottom - contentOrigin(area) });
  return found.length;
};

// tallyWheeled is tally for the list that the wheel moves. The rows are those that it has just come by.
fovea.tallyWheeled = ({ text, secrets, rows }) => {
  const { pane: area } = must(wheeled);
  const found = tallies.get(area)?.passed === Infinity ? must(tallies.get(area)).found : [];
  for (const [top, row] of Map.groupBy(rows, (item) => item.top)) {
    found.push(...spansIn(row.map((item) => item.text).join('\n'), text, secrets).map((_, nth) => ({ area, top, nth, text, secrets })));
  }
  tallies.set(area, { found, passed: Infinity });
  return found.length;
};

// withTallies puts what a walk has found in place of the matches that it passed.
/** @param {Match[]} drawn @param {TextBlock[]} run @returns {(Match | Tallied)[]} */
function withTallies(drawn, run) {
  /** @type {{match: Match | Tallied, at: number}[]} */
  let all = drawn.map((match) => ({ match, at: match.from }));
  for (const [area, tally] of tallies) {
    const first = run.find((block) => block.pieces.length > 0 && movesWith(block.element, area));
    /** @param {Match} match */
    const isPassed = (match) => movesWith(elementOfMatch(match), area) && (tally.passed < Infinity || !isHead(elementOfMatch(match))) &&
      passedAsOne(elementOfMatch(match), area).getBoundingClientRect().bottom - contentOrigin(area) <= tally.passed + 1.5;
    all = all.filter(({ match }) => 'area' in match || !isPassed(match));
    if (first) all.push(...tally.found.splice(0).map((match) => ({ match, at: /** @type {SearchedPiece} */ (first.pieces[0]).start - 0.5 })));
  }
  return all.sort((a, b) => a.at - b.at).map(({ match }) => match);
}

// search counts the matches between this document's frames, and keeps them for showMatch.
fovea.search = ({ text, secrets }) => {
  /** @type {ReturnType<Fovea['search']>} */
  const parts = [];
  /** @type {TextBlock[]} */
  let run = [];
  const { blocks, elements } = flowOf(document.documentElement, true);
  const areas = elements.filter(scrollsDown).map((area) => ({ id: identify(area), isHollow: !!hollowIn(area) }));
  matches = [];
  function endRun() {
    const found = withTallies(matchesIn(run, text, secrets), run);
    parts.push({ own: { first: matches.length, count: found.length, areas: areas.splice(0) } });
    matches = matches.concat(found);
    run = [];
  }
  for (const block of blocks) {
    if (block.pieces) {
      run.push(block);
    } else {
      endRun();
      parts.push(partFor(block.element));
    }
  }
  endRun();
  tallies.clear();
  return parts;
};

fovea.placeOfMatch = (index) => {
  const match = matches[index];
  return 'area' in match ? { area: identify(match.area), top: match.top } : null;
};

// A pane's content has no origin that could be asked for, so its match goes by the height in the pane.
fovea.shiftMatch = ({ index, by }) => void (/** @type {Tallied} */ (matches[index]).top -= by);

// redrawn finds a tallied match again, once its row is in view.
/** @param {Tallied} tallied */
function redrawn({ area, top, nth, text, secrets }) {
  const drawn = matchesWithin(area, text, secrets).filter((match) => movesWith(elementOfMatch(match), area));
  const rows = Map.groupBy(drawn, (match) => Math.abs(Math.round(passedAsOne(elementOfMatch(match), area).getBoundingClientRect().top - contentOrigin(area) - top)));
  const nearest = must(rows.get(Math.min(...rows.keys())));
  return nearest[nth] ?? nearest[0];
}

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
/** @param {Elem | null} element @param {() => DOMRect} measure @param {Elem} [placedByWheel] */
function centre(element, measure, placedByWheel) {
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
    if (overflowY !== 'visible' && at !== document.scrollingElement && at !== placedByWheel) scroll(at, at.getBoundingClientRect());
    if (position === 'fixed') return plainBox(measure());
  }
  scroll(window, screenBox());
  return plainBox(measure());
}

/** @param {Match | Tallied} match */
function highlight(match) {
  const found = rangesOf('area' in match ? redrawn(match) : match);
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
  return found[0];
}

// A list may draw its rows anew as a match is centred.
fovea.highlightAgain = () => void highlight(matches[0]);

fovea.showMatch = (index) => {
  const { node, range } = highlight(matches[index]);
  const match = matches[index];
  matches = 'area' in match ? [match] : [];
  if (matches.length) announceScroll();
  // Only this pans a phone's screen within a wider page. From a frame it would race with centreFrame.
  if (window === top) must(parentOf(node)).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return centre(parentOf(node), () => range.getBoundingClientRect(), 'area' in match && match.area === wheeled?.pane ? match.area : undefined);
};

// centreFrame centres a box of a frame's own document.
fovea.centreFrame = ({ id, box }) => centre(must(elementOf(id)), () => {
  const { x, y, scale } = transformOf(must(elementOf(id)));
  return new DOMRect(x + box.x * scale, y + box.y * scale, box.w * scale, box.h * scale);
});

fovea.dropHighlight = () => void CSS.highlights.delete(HIGHLIGHT);
