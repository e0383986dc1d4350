// A page's lines of text before and after a submit, and those that show only in between.
const [PLAIN_TONE, HEADING_TONE, MESSAGE_TONE, ERROR_TONE] = [0, 1, 2, 3];
const ERROR_MARKS = '[class*=error i],[class*=invalid i],[class*=danger i],[id*=error i]';
const MESSAGE_MARKS = 'output,[role=status],[role=alert],[role=alertdialog],[aria-live]:not([aria-live=off]),' +
  ['success', 'message', 'toast', 'flash', 'notice', 'notification', 'snackbar', 'alert'].map((word) => `[class*=${word} i]`).join();
const MOST_LINES = 5000;
const MOST_CHANGES = 300;

// lineWatch lasts from a mark to the next, and knows the text nodes that showed at its start.
/** @type {LineWatch | null} */
let lineWatch = null;

/** @param {string} colour */
function isRed(colour) {
  const [red, green, blue] = colour.startsWith('rgb') ? must(colour.match(/[\d.]+/g)).map(Number) : [];
  if (red !== undefined) return red >= 130 && green < red * 0.45 && blue < red * 0.55;
  const [, chroma, hue] = colour.startsWith('oklch') ? must(colour.match(/[\d.]+/g)).map(Number) : [];
  return chroma > 0.12 && hue > 10 && hue < 35;
}

/** @param {Elem} element */
function describesInvalid(element) {
  const id = element.id && CSS.escape(element.id);
  return !!id && !!element.getRootNode().querySelector(`[aria-invalid=true]:is([aria-describedby~=${id}],[aria-errormessage~=${id}])`);
}

// toneOf goes by the nearest mark around a block's longest piece. A mark on a whole form or page is none.
// `searched` spares the blocks of one article from each searching it again.
/** @param {TextBlock} block @param {Map<Elem, {holdsField: boolean, isComplaint: boolean}>} searched */
function toneOf(block, searched = new Map()) {
  const main = block.pieces.reduce((a, b) => (b.text.trim().length > a.text.trim().length ? b : a));
  let tone = PLAIN_TONE;
  for (let at = parentOf(main.node), level = 0; at && level < 6 && !at.matches('body,main,form'); at = parentOf(at), level++) {
    if (at.matches('label,button,a[href]')) {
      if (at.matches('label') && at.matches(ERROR_MARKS)) return ERROR_TONE;
      if (at === block.element || at.textContent.trim() === rawText(block).trim()) return tone;
    }
    if (!searched.has(at)) searched.set(at, { holdsField: !!at.querySelector(ENTRY_FIELDS), isComplaint: at.matches(ERROR_MARKS) || describesInvalid(at) });
    const { holdsField, isComplaint } = must(searched.get(at));
    if (level > 0 && holdsField) break;
    if (isComplaint) return ERROR_TONE;
    if (at.matches('[class*=success i]')) return MESSAGE_TONE;
    if (at.matches(MESSAGE_MARKS)) tone = MESSAGE_TONE;
    else if (at.matches('h1,h2,h3,h4,h5,h6,[role=heading]')) tone ||= HEADING_TONE;
  }
  return tone !== HEADING_TONE && isRed(main.style.color) ? ERROR_TONE : tone;
}

/** @param {Piece} piece */
function isReadable({ node }) {
  let element = parentOf(node);
  if (!element || element.isContentEditable || closest(element, '[role=textbox],[role=combobox]')) return false;
  while (parentOf(element) && getComputedStyle(element).display === 'contents') element = must(parentOf(element));
  return isShown(element);
}

// readableBlocks is flowOf without what was entered, and what is transparent.
/** @param {Elem} root */
const readableBlocks = (root) => flowOf(root).blocks.slice(0, MOST_LINES)
  .map((block) => (block.pieces ? { ...block, pieces: block.pieces.filter(isReadable) } : block))
  .filter((block) => !block.pieces || /\S/.test(rawText(block)));

/** @param {TextBlock} block */
const lineText = (block) => tidy(rawText(block)).slice(0, 4000);
/** @param {TextBlock} block */
const isRenewed = (block) => !!lineWatch?.isMarked && block.pieces.some(({ node, text }) => /\S/.test(text) && lineWatch?.shown.get(node) !== text);
/** @param {TextBlock} block */
const describeLine = (block) => ({ text: lineText(block), tone: toneOf(block), renewed: isRenewed(block) });
/** @param {TextBlock} block */
const isListed = (block) => !!closest(parentOf(block.pieces[0].node), 'td,li,[role=row],[role=listitem]');

/** @param {TextBlock} block */
function lineBox({ pieces }) {
  const range = new Range();
  range.setStartBefore(pieces[0].node);
  range.setEndAfter(must(pieces.findLast(({ node }) => node.getRootNode() === pieces[0].node.getRootNode())).node);
  return plainBox(range.getBoundingClientRect());
}

// reportLinesIn tells Go of the text that has appeared in some elements, and notes what has been hidden there.
/** @param {(Elem | null)[]} elements */
function reportLinesIn(elements) {
  for (const element of new Set(elements)) {
    if (!lineWatch || !element?.isConnected || lineWatch.count++ > MOST_CHANGES) continue;
    const blocks = readableBlocks(element).filter(isTextBlock);
    const lines = blocks.filter((block) => !lineWatch?.isMarked || isRenewed(block)).map(describeLine);
    if (lines.length) globalThis.reportLines(JSON.stringify(lines));
    const walker = !isShown(element) && document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker && walker.nextNode()) lineWatch.shown.delete(walker.currentNode);
  }
}

// blockAround is the element whose line a changed node is part of.
/** @param {Node} node */
function blockAround(node) {
  let element = isElement(node) ? node : parentOf(node);
  while (element?.isConnected && parentOf(element) && INLINE.test(getComputedStyle(element).display)) element = parentOf(element);
  return element;
}

function stopLineWatch() {
  lineWatch?.observer.disconnect();
  lineWatch?.over.abort();
  lineWatch = null;
}

// watchChanges tells of the nodes that may have come into view or gone out of it.
/** @param {(nodes: Node[]) => void} use @param {AbortSignal} [signal] */
function watchChanges(use, signal) {
  /** @param {MutationRecord} record */
  const changed = (record) => (record.type === 'childList' ? [...record.addedNodes] : [record.target]);
  const observer = new MutationObserver((records) => use(records.flatMap(changed).slice(0, MOST_CHANGES)));
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden', 'open'] });
  for (const type of ['transitionend', 'animationend', 'toggle']) addEventListener(type, (event) => use([targetOf(event)]), { capture: true, signal });
  return observer;
}

/** @param {boolean} isMarked */
function startLineWatch(isMarked) {
  stopLineWatch();
  const over = new AbortController();
  const observer = watchChanges((nodes) => reportLinesIn(nodes.map(blockAround)), over.signal);
  lineWatch = { isMarked, observer, over, shown: new WeakMap(), invalid: new Set(), count: 0 };
  addEventListener('invalid', (event) => lineWatch?.invalid.add(targetOf(event)), { capture: true, signal: over.signal });
}

fovea.markLines = () => {
  startLineWatch(true);
  return readableBlocks(document.documentElement).map((block) => {
    for (const { node, text } of block.pieces ?? []) lineWatch?.shown.set(node, text);
    return block.pieces ? { own: { text: lineText(block) } } : partFor(block.element);
  });
};

fovea.watchLines = () => {
  if (lineWatch || !document.body) return;
  startLineWatch(false);
  reportLinesIn([document.documentElement]);
};

// validationLines are the browser's own objections. It shows them by focusing the first such field.
function validationLines() {
  const focus = focusedElement();
  const fields = [...lineWatch?.invalid ?? []].filter((field) => field.validationMessage);
  return fields.some((field) => field === focus || !isShown(field)) ? fields.map((field) => ({
    text: [fieldName(field), field.validationMessage].filter(Boolean).join(': '),
    tone: ERROR_TONE, box: plainBox(field.getBoundingClientRect()), validation: true,
  })) : [];
}

fovea.readLines = () => [
  ...validationLines().map((own) => ({ own })),
  ...readableBlocks(document.documentElement).map((block) =>
    (block.pieces ? { own: { ...describeLine(block), box: lineBox(block), listed: isListed(block) } } : partFor(block.element))),
];
