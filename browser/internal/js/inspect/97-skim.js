// What a skim takes as one line without looking into it: prose that is out of view, and the far rows of a long list.
// A text this long is no label, heading or key.
const SHORTEST_PROSE = 200;
const NOT_PROSE = ':not(a,abbr,b,cite,code,em,i,mark,q,s,small,span,strong,sub,sup,u),[role],[hidden]';
// Past the first number of rows, those that cannot be a complaint are taken whole, and past the second all are.
const [LONGEST_READ_LIST, LONGEST_SEARCHED_LIST] = [30, 150];

// newSkim returns a judge for one moment.
function newSkim() {
  const screen = screenBox();
  /** @type {Map<Maybe<Elem>, number>} */
  const lengths = new Map();
  /** @type {Map<Elem, ReadLine | undefined>} */
  const rows = new Map();

  /** @param {Elem} row */
  const mayComplain = (row) => !row.matches(RECORD_ROWS) || row.matches(ERROR_MARKS) || !!row.querySelector(`${ERROR_MARKS},${MESSAGE_MARKS},${HOLDS_VALUE}`) ||
    [row, ...allIn(row, '*')].some((part) => !!shadowOf(part) || part.matches(FRAMES) || !isShown(part) || isRed(getComputedStyle(part).color));

  /** @param {Elem} row @returns {ReadLine | undefined} */
  function farRow(row) {
    const list = row.parentElement;
    if (!lengths.has(list)) lengths.set(list, list?.childElementCount ?? 0);
    const length = must(lengths.get(list));
    if (length <= LONGEST_READ_LIST || !row.firstElementChild || shadowOf(row)) return undefined;
    const box = row.getBoundingClientRect();
    const margin = length > LONGEST_SEARCHED_LIST ? screen.height : screen.height / 4;
    if ((box.top <= screen.bottom + margin && box.bottom >= screen.top - margin) || (length <= LONGEST_SEARCHED_LIST && mayComplain(row))) return undefined;
    const texts = [];
    for (const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT); walker.nextNode();) texts.push(walker.currentNode.nodeValue);
    return { words: [{ text: tidy(texts.join(' ')), box: plainBox(box) }], isWholeRow: true };
  }

  /** @param {Elem} element */
  const isFarProse = (element) => !element.querySelector(NOT_PROSE) && element.textContent.length >= SHORTEST_PROSE && !shadowOf(element) &&
    !element.matches(SHOWN_VALUES) && !element.isContentEditable && !overlap(element.getBoundingClientRect(), screen);

  /** @type {Set<Elem>} */
  const wholes = new Set();
  return {
    // take decides on an element, and has recalls those that were taken.
    /** @type {ElemTest} */
    take(element) {
      const row = farRow(element);
      if (row) rows.set(element, row);
      return (!!row || isFarProse(element)) && !!wholes.add(element);
    },
    /** @type {ElemTest} */
    has: (element) => wholes.has(element),
    /** @param {Elem} element */
    rowAt: (element) => rows.get(element),
  };
}
