// What a box on the screen holds: its text, its links or its table's rows.
const TABLES = 'table,[role=table],[role=grid],[role=treegrid]';
const ROWS = 'tr,[role=row]';
const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';

// covers is true if a box holds the middle of a rectangle's height, or lies within that height,
// and does more than graze its side.
/** @param {DOMRect} box @param {DOMRect} rect */
function covers(box, rect) {
  const shared = overlap(box, rect);
  return !!shared && shared.height >= Math.min(rect.height, box.height) / 2 && shared.width >= Math.min(rect.width / 2, box.width / 2, 24);
}

// showsIn is true if the part of a rectangle within a box is neither clipped nor painted over.
/** @param {DOMRect} box @param {DOMRect} rect @param {Elem} element */
function showsIn(box, rect, element) {
  if (!covers(box, rect)) return false;
  const { x, y } = middleOf(must(overlap(box, rect)));
  while (getComputedStyle(element).display === 'contents') element = must(parentOf(element));
  for (const above of /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementsFromPoint(x, y)) {
    if (contains(element, above)) return true;
    if (!contains(above, element) && getComputedStyle(above).backgroundColor !== 'rgba(0, 0, 0, 0)') return false;
  }
  return getComputedStyle(element).pointerEvents === 'none';
}

/** @param {DOMRect} box @param {Elem} element */
const isInBox = (box, element) => [...element.getClientRects()].some((rect) => showsIn(box, rect, element));

/** @type {Range | undefined} */
let ruler;

// coveredLinesOf lists the rectangles of a text node, from an offset on.
/** @param {Text} node */
function coveredLinesOf(node, offset = 0) {
  ruler ??= new Range();
  ruler.setStart(node, offset);
  ruler.setEnd(node, node.length);
  return [...ruler.getClientRects()].filter((line) => line.width > 0);
}

// offsetBelow finds the first character of a text node whose line has its middle below y.
/** @param {Text} node @param {number} y */
function offsetBelow(node, y) {
  let [low, high] = [0, node.length];
  while (low < high) {
    const offset = (low + high) >> 1;
    const [line] = coveredLinesOf(node, offset);
    if (!line || middleOf(line).y > y) high = offset;
    else low = offset + 1;
  }
  return low;
}

// coveredSpan returns the offsets of a block's raw text between which its covered lines lie.
/** @param {TextBlock} block @param {DOMRect} box */
function coveredSpan(block, box) {
  const { top, bottom } = block.element.getBoundingClientRect();
  if (top > box.bottom || (bottom < box.top && top + block.element.scrollHeight < box.top)) return null;
  const seen = block.pieces.flatMap(({ node }) =>
    (isTextNode(node) ? coveredLinesOf(node).filter((line) => showsIn(box, line, must(parentOf(node)))) : []));
  if (!seen.length) return null;
  // Lines that are set close overlap, but never as far as this.
  const above = Math.min(...seen.map((line) => line.top + line.height / 8));
  const below = Math.max(...seen.map((line) => line.bottom - line.height / 8));
  const span = { from: Infinity, to: 0 };
  let start = 0;
  for (const { node, text } of block.pieces) {
    const [from, to] = isTextNode(node) ? [offsetBelow(node, above), offsetBelow(node, below)] : [0, 0];
    if (from < to) Object.assign(span, { from: Math.min(span.from, start + from), to: start + to });
    start += text.length;
  }
  return span;
}

// uncut widens a span over any secret that it would cut, since a short piece cannot be redacted.
/** @param {Span} span @param {Span[]} secrets */
function uncut({ from, to }, secrets) {
  for (const secret of secrets) {
    if (secret.from < to && secret.to > from) [from, to] = [Math.min(from, secret.from), Math.max(to, secret.to)];
  }
  return { from, to };
}

/** @type {Partial<Record<string, RegExp>>} */
const COLLAPSIBLE = { collapse: /[ \t\r\n]+/g, 'preserve-breaks': /[ \t]+/g };
/** @type {Partial<Record<string, (text: string) => string>>} */
const TRANSFORMS = {
  uppercase: (text) => text.toUpperCase(),
  lowercase: (text) => text.toLowerCase(),
  capitalize: (text) => text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase()),
};

// shownText is a span of a block as innerText would give it. NUL marks a space that may collapse.
/** @param {TextBlock} block @param {Span} span */
function shownText(block, { from, to } = { from: 0, to: Infinity }) {
  let start = 0;
  return block.pieces.map(({ node, text, style }) => {
    const part = text.slice(Math.max(from - start, 0), Math.max(to - start, 0));
    start += text.length;
    const spaces = isTextNode(node) && COLLAPSIBLE[style.whiteSpaceCollapse];
    const spaced = spaces ? part.replace(spaces, '\0') : part;
    return TRANSFORMS[style.textTransform]?.(spaced) ?? spaced;
  }).join('').replace(/\0+/g, '\0').replace(/\0?\n\0?/g, '\n').replace(/^[\0\n]+|[\0\n]+$/g, '').replaceAll('\0', ' ');
}

// Each copier returns a function from an entry of the flow to its item, if it gives one, and the
// members of the lists that it takes whole.
/** @param {Flow} flow @param {DOMRect} box @param {CopyRequest} request @returns {Copying} */
function textCopier({ blocks }, box, { whole, secrets }) {
  const spans = /** @type {Map<Block, Span>} */ (new Map());
  for (const block of blocks.filter(isTextBlock)) {
    const span = coveredSpan(block, box);
    if (span) spans.set(block, span);
  }
  const finder = secretFinder(secrets);
  if (!whole) return { members: [], itemOf: (block) => block.pieces && spans.has(block) && shownText(block, uncut(must(spans.get(block)), finder.spans(rawText(block)))) };
  const { runs, strays } = runsAround([...spans.keys()].map((block) => block.element));
  return {
    members: [...runs],
    itemOf: (block) => block.pieces && (isWithin(runs, block.element) || (spans.has(block) && strays.includes(block.element))) && shownText(block),
  };
}

// An SVG link's href is an object.
/** @param {Elem & {href?: string | SVGAnimatedString}} link */
const addressOf = (link) => URL.parse(typeof link.href === 'string' ? link.href : must(link.href).baseVal, link.baseURI)?.href ?? '';

/** @param {Elem} element */
const isWebLink = (element) => element.matches('a:any-link') && /^https?:/.test(addressOf(element));

/** @type {Copier} */
const shownLink = ({ element }) => isWebLink(element) && getComputedStyle(element).visibility === 'visible' && addressOf(element);

/** @param {Flow} flow @param {DOMRect} box @param {CopyRequest} request @returns {Copying} */
function linkCopier({ elements }, box, { whole }) {
  // A link around a floating or positioned child has no area of its own.
  const covered = elements.filter(isWebLink).filter((link) => isInBox(box, link) || [...link.children].some((child) => isInBox(box, child)));
  const { runs, strays } = whole ? runsAround(covered) : { runs: new Set(), strays: covered };
  return { members: [...runs], itemOf: (entry) => (strays.includes(entry.element) ? addressOf(entry.element) : isWithin(runs, entry.element) && shownLink(entry)) };
}

// rowsOf joins cells into rows. A grid may draw one row in several parts, and its cells in any order.
/** @param {Elem[]} cells @returns {Copier} */
function rowsOf(cells) {
  /** @type {Map<string, Elem>} */
  const numbered = new Map();
  const rows = Map.groupBy(cells, (cell) => {
    const row = closest(cell, ROWS);
    const key = row?.ariaRowIndex && `${identify(closest(row, TABLES) ?? pageArea())} ${row.ariaRowIndex}`;
    if (key && !numbered.has(key)) numbered.set(key, row);
    return key ? numbered.get(key) : row;
  });
  /** @param {Elem} cell */
  const cellText = (cell) => flowOf(cell).blocks.filter(isTextBlock).map((block) => shownText(block)).join(' ').replace(/[\t\n]+/g, ' ');
  return ({ element }) => rows.get(element)?.sort((a, b) => (a.ariaColIndex && b.ariaColIndex ? Number(a.ariaColIndex) - Number(b.ariaColIndex) : 0)).map(cellText).join('\t');
}

/** @param {Flow} flow @param {DOMRect} box @param {CopyRequest} request @returns {Copying} */
function rowCopier({ elements }, box, { whole }) {
  const all = elements.filter((element) => element.matches(CELLS));
  const touched = all.filter((cell) => isInBox(box, cell));
  // A cell around other covered cells belongs to a table that only lays out the page.
  const covered = touched.filter((cell) => !cell.querySelector(CELLS) || !touched.some((inner) => inner !== cell && contains(cell, inner)));
  if (!whole) return { members: [], itemOf: rowsOf(covered) };
  const tables = Map.groupBy(covered, (cell) => closest(cell, TABLES));
  const members = [...tables].sort((a, b) => b[1].length - a[1].length).flatMap(([table]) => table ?? []);
  return { members, itemOf: rowsOf(all.filter((cell) => tables.has(closest(cell, TABLES)))) };
}

// entriesOf lists what a copier is asked about. The rows of a grid that numbers them come in that order.
/** @param {Flow} flow @param {CopyRequest['what']} what @returns {Block[]} */
function entriesOf({ blocks, elements }, what) {
  if (what === 'text') return blocks;
  const tables = Map.groupBy(elements.filter((element) => element.ariaRowIndex && element.matches(ROWS)), (row) => closest(row, TABLES));
  const ordered = new Map([...tables.values()].flatMap((rows) => rows.toSorted((a, b) => Number(a.ariaRowIndex) - Number(b.ariaRowIndex)).map((row, i) => [rows[i], row])));
  return elements.map((element) => ({ element: ordered.get(element) ?? element }));
}

/** @param {Elem} element */
const isHead = (element) => element.matches(ROWS) &&
  (!!element.closest('thead') || (!!element.querySelector('th,[role=columnheader]') && !element.querySelector('td,[role=cell],[role=gridcell],[role=rowheader]')));

// placer returns a function from an element to where it would stand if nothing were scrolled.
function placer() {
  /** @type {Map<Elem, Point>} */
  const known = new Map();
  /** @param {Maybe<Elem>} area @returns {Point} */
  function scrolled(area) {
    if (!area) return { x: 0, y: 0 };
    if (!known.has(area)) {
      const { x, y } = scrolled(parentOf(area));
      known.set(area, { x: x + area.scrollLeft, y: y + area.scrollTop });
    }
    return must(known.get(area));
  }
  return (/** @type {Elem} */ element) => {
    const [{ top, left }, { x, y }] = [element.getBoundingClientRect(), scrolled(parentOf(element))];
    return { top: Math.round(top + y), left: Math.round(left + x), isHead: isHead(element) };
  };
}

// A page turns to other data at a press, and shows more of the same at a key that scrolls.
let pressesSoFar = 0;
for (const type of ['pointerdown', 'keydown', 'change']) {
  addEventListener(type, (event) => void (/^(Page|Home|End)/.test(/** @type {KeyboardEvent} */ (event).key ?? '') || pressesSoFar++), true);
}
let wordsCopiedFrom = 0;
fovea.copiedFrom = () => ({ address: location.href, presses: pressesSoFar, words: wordsCopiedFrom });

// copy stops once it has more than Go will take.
fovea.copy = (request) => {
  const box = overlap(new DOMRect(request.box.x, request.box.y, request.box.w, request.box.h), screenBox());
  if (!box) return [];
  const flow = flowOf(document.documentElement);
  const { itemOf, members } = { text: textCopier, links: linkCopier, table: rowCopier }[request.what](flow, box, request);
  const list = listOf(members);
  const [isListed, isWheeled, placeOf] = [noteList(request.what, list, members), notePane(request.what, list), placer()];
  wordsCopiedFrom = hashOfText(flow.blocks.filter(isTextBlock));
  const parts = [];
  let length = 0;
  for (const entry of entriesOf(flow, request.what)) {
    if (FRAME_TAGS.has(entry.element.localName)) {
      if (isInBox(box, entry.element)) parts.push(partFor(entry.element));
      continue;
    }
    const item = itemOf(entry);
    if (!item || !item.trim()) continue;
    const [{ element }, text] = [entry, item.slice(0, request.mostBytes + 1).toWellFormed()];
    parts.push({ own: { text, element: identify(element), ...placeOf(element), isListed: isListed(element), isWheeled: isWheeled(element) } });
    if ((length += item.length) > request.mostBytes || parts.length > request.mostItems) break;
  }
  return parts;
};
