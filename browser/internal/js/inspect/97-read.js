// All that a person can read, as lines in a tree of blocks. Package place says where each stands.
const MOST_READ_LINES = 20_000;
const LONGEST_FIGURE = 40;
const SHOWN_VALUES = `input:not([type=hidden]),textarea,select,${TOGGLES}`;

// isDrawnAsHint is for a text in italics, or in a grey that the text around it does not have.
/** @param {Elem} element */
function isDrawnAsHint(element) {
  const [own, around] = [element, closest(element, ROWS) ?? parentOf(element) ?? element].map((one) => getComputedStyle(one));
  if (own.color === around.color) return own.fontStyle !== around.fontStyle;
  const channels = (own.color.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
  return Math.max(...channels) - Math.min(...channels) < 40 && own.backgroundColor === 'rgba(0, 0, 0, 0)';
}

// readableLines lists the lines in an element, each with the block that holds it, and its frames.
// `lineOf` is told the line of each text that could be read. With a `skim`, words have no boxes.
/**
 * @param {Elem} root @param {ReturnType<typeof newSight>} sight @param {Map<Node, ReadLine>} [lineOf] @param {ReturnType<typeof newSkim>} [skim]
 * @returns {Generator<{element: Elem, line?: ReadLine, block?: TextBlock}>}
 */
function* readableLines(root, sight, lineOf, skim) {
  const EDITORS = '[contenteditable]:not([contenteditable=false]),[role=textbox],[role=combobox]';
  const range = new Range();
  const screen = screenBox();

  // words has a box for each word that is on the screen. A word begins with the space before it.
  /** @param {Text} node @param {string} text @param {DOMRect} box */
  function words(node, text, box) {
    if (skim || !overlap(box, screen) || !/\S\s+\S/.test(text)) return [{ text: text.replace(/\s+/g, ' ').trimEnd(), box: plainBox(box) }];
    return [...text.matchAll(/(\s*)(\S+)/g)].map(({ 1: space, 2: word, index }) => {
      range.setStart(node, index + space.length);
      range.setEnd(node, index + space.length + word.length);
      return { text: (space && ' ') + word, box: plainBox(range.getBoundingClientRect()) };
    });
  }

  /** @param {Elem} element @returns {ReadLine | undefined} */
  function valueIn(element) {
    const isToggle = element.matches(TOGGLES);
    const faces = isToggle ? [element, ...element.labels ?? [], must(parentOf(element))] : [element];
    const face = faces.find((one) => isOnView(one) && sight(one, one.getBoundingClientRect(), false));
    if (!face || element.matches('[type=file],[type=image]')) return undefined;
    const box = face.getBoundingClientRect();
    const isButton = element.matches('[type=button],[type=submit],[type=reset]') && !isToggle;
    let text = element.selectedOptions ? [...element.selectedOptions].map((option) => option.label).join(', ') : textIn(element);
    if (isToggle) text = isTicked(element) ? 'ticked' : 'not ticked';
    else if (isPrivateField(element)) text &&= '•••';
    return {
      words: [{ text: tidy(text), box: plainBox(box) }], dimmed: sight(face, box, false) === DIMMED, isControl: isButton,
      ...!isButton && { kind: isToggle ? 'tick' : 'field', label: (isToggle && (captionOf(element) || wordingOf(element))) || fieldName(element) },
    };
  }

  // asDrawn returns a figure as a person reads it: without digits that are cut off, and with a sign or digits that a style adds.
  /** @param {Text} node @param {Elem} element @param {string} text @param {DOMRect} box */
  function asDrawn(node, element, text, box) {
    if (text.length > LONGEST_FIGURE || !/^[^\p{L}]*\d\s*$/u.test(text)) return text;
    let end = text.trimEnd().length;
    const overflows = [element, parentOf(element)].some((around) => around?.clientWidth && box.right > around.getBoundingClientRect().right + 1);
    for (; overflows && end > 1; end--) {
      range.setStart(node, end - 1);
      range.setEnd(node, end);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (sight(element, new DOMRect(x + width / 3, y, width, height), true)) break;
    }
    /** @param {string} part */
    const added = (part) => (element.childNodes.length === 1 && /^"([-−\d.,]+)"$/.exec(getComputedStyle(element, part).content)?.[1]) || '';
    return text.slice(0, end).replace(/\S/, (start) => added('::before') + start) + added('::after') + text.slice(text.trimEnd().length);
  }

  /** @param {Piece[]} pieces @returns {ReadLine | undefined} */
  function textOf(pieces) {
    /** @type {ReadLine} */
    const line = { words: [], times: [], isControl: true };
    let [last, isApart] = [new DOMRect(), false];
    for (const { node, text: raw } of pieces) {
      // Icon fonts draw their pictures with private characters.
      const text = raw.replace(/[\ue000-\uf8ff\u200b\ufeff]/g, ' ');
      const element = parentOf(node);
      if (!element || !isTextNode(node) || !/\S/.test(text)) {
        isApart = true;
        continue;
      }
      range.selectNodeContents(node);
      const [first, box] = [range.getClientRects()[0], range.getBoundingClientRect()];
      const seen = first ? sight(element, first, true) : UNREADABLE;
      if (!seen) continue;
      lineOf?.set(node, line);
      const drawn = asDrawn(node, element, text, box);
      const own = drawn === text ? words(node, text, box) : [{ text: drawn.replace(/\s+/g, ' ').trimEnd(), box: plainBox(box) }];
      if (isApart || first.left - last.right > 2 || first.top > last.bottom - 2) own[0].text = ` ${own[0].text.trimStart()}`;
      line.words.push(...own);
      line.dimmed ||= seen === DIMMED;
      line.isControl &&= !/[\p{L}\p{N}]/u.test(text) || !!closest(element, 'a[href],button,[role=button]');
      line.isHint = pieces.length < 4 && text.trim().length < 10 && isDrawnAsHint(element);
      if (closest(element, 'time,relative-time,time-ago')) line.times?.push(tidy(text));
      [last, isApart] = [box, /\s$/.test(text)];
    }
    return line.words.length ? line : undefined;
  }

  for (const block of flowOf(root, false, `${SHOWN_VALUES},button,h1,h2,h3,h4,h5,h6`, skim?.take).blocks) {
    const { element, pieces } = block;
    if (!pieces) {
      if (sight(element, element.getBoundingClientRect(), false)) yield { element };
    } else if (!pieces.length) {
      const line = element.matches(SHOWN_VALUES) && valueIn(element);
      if (line) yield { element, line };
    } else if (pieces[0].node === element && skim?.rowAt(element)) {
      yield { element, line: skim.rowAt(element) };
    } else if (skim && pieces[0].node === element) {
      const box = element.getBoundingClientRect();
      const seen = sight(element, box, true);
      if (seen) yield { element, line: { words: [{ text: tidy(pieces[0].text), box: plainBox(box) }], dimmed: seen === DIMMED } };
    } else {
      const editor = closest(element, EDITORS);
      for (let from = 0, to = 0; from < pieces.length; from = ++to) {
        while (to < pieces.length && pieces[to].node.nodeName !== 'BR') to++;
        const line = textOf(pieces.slice(from, to));
        if (line) yield { element, block, line: Object.assign(line, editor && { kind: 'field', label: fieldName(editor) }) };
      }
    }
  }
}

// noteUnread gives each line the text that follows it and could not be read.
/** @param {Map<Node, ReadLine>} lineOf */
function noteUnread(lineOf) {
  const LONGEST_UNREAD = 400;
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  /** @type {ReadLine | undefined} */
  let last;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const line = lineOf.get(node);
    if (line && !line.kind) last = line;
    if (line || !last || Number(last.unread?.length) > LONGEST_UNREAD || !/\S/.test(node.nodeValue ?? '')) continue;
    // What is kept for screen readers, or for a list to offer, has never been evidence.
    if (!node.parentElement?.closest('script,style,noscript,textarea,select,svg,[aria-live],[role=listbox],[role=menu]')) last.unread = tidy(`${last.unread ?? ''} ${node.nodeValue?.slice(0, 4 * LONGEST_UNREAD)}`);
  }
}

/** @param {boolean} skims @returns {ReturnType<Fovea['read']>} */
function readDocument(skims) {
  const AREAS = {
    dialog: 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]',
    search: 'search,[role=search],[role=searchbox],input[type=search]',
    navigation: 'nav,[role=navigation],[role=menubar]',
    footer: 'footer:not(:is(main,article,section,aside,dialog,form,li) *),[role=contentinfo]',
    sidebar: 'aside,[role=complementary]',
  };
  const ANY_AREA = Object.values(AREAS).join();
  /** @type {ReadBlock[]} */
  const blocks = [];
  /** @type {Map<Elem, number>} */
  const numbers = new Map();

  /** @param {Elem} element */
  const isCard = (element) => !element.matches(NEVER_CARDS) && element.childElementCount > 0 && (element.matches('article') ||
    [element.previousElementSibling, element.nextElementSibling].some((other) => other && shapeOf(other) === shapeOf(element)));

  // numberOf counts from 1, and has a block come after those around it.
  /** @param {Elem | null} element @returns {number} */
  function numberOf(element) {
    if (!element || element === document.documentElement) return 0;
    if (!numbers.has(element)) {
      const parent = numberOf(parentOf(element));
      const isRow = element.matches('tr,li,[role=row],[role=listitem]');
      numbers.set(element, blocks.push({
        parent, box: plainBox(element.getBoundingClientRect()), isRow, isCard: !isRow && isCard(element), isFixed: getComputedStyle(element).position === 'fixed',
        area: element.matches(ANY_AREA) ? Object.entries(AREAS).find(([, selector]) => element.matches(selector))?.[0] : undefined,
      }));
    }
    return must(numbers.get(element));
  }

  /** @param {Elem} cell */
  const cellsBeside = (cell) => [...cell.parentElement?.children ?? []].filter((other) => other.matches(CELLS));
  /** @type {Map<Maybe<Elem>, Elem[]>} */
  const headings = new Map();
  // columnOf is the heading over a cell, which is the cell itself in the row of headings.
  /** @param {Elem} cell */
  function columnOf(cell) {
    const table = closest(cell, TABLES);
    if (!headings.has(table)) {
      const first = table?.querySelector(ROWS)?.querySelector(CELLS);
      const row = first ? cellsBeside(first) : [];
      headings.set(table, row.every((one) => one.matches('thead *,th,[role=columnheader]')) ? row : []);
    }
    const [over, beside] = [must(headings.get(table)), cellsBeside(cell)];
    return over.length === beside.length ? over[beside.indexOf(cell)] : undefined;
  }

  /** @type {Map<Elem, string>} */
  const columnWords = new Map();
  /** @type {Map<Node, ReadLine>} */
  const lineOf = new Map();
  const skim = skims ? newSkim() : undefined;
  const found = readableLines(document.documentElement, newSight(skim), lineOf, skim).take(MOST_READ_LINES).toArray();
  if (!skims) noteUnread(lineOf);
  /** @type {Parameters<typeof toneOf>[1]} */
  const searched = new Map();
  const parts = found.map(({ element, line, block }) => {
    if (!line) return partFor(element);
    if (skim?.rowAt(element)) return { own: { line: { ...line, block: numberOf(element) } } };
    const cell = closest(element, CELLS);
    const column = cell && columnOf(cell);
    const text = line.words.map((word) => word.text).join('').trim();
    if (column && column === cell && !line.kind) {
      line.kind = 'column';
      if (!columnWords.has(cell)) columnWords.set(cell, text);
    } else if (column) {
      line.kind ??= 'cell';
      line.label = columnWords.get(column) ?? '';
    } else if (closest(element, 'h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]')) {
      line.kind ??= 'heading';
    }
    return { own: { line: { ...line, block: numberOf(element), isButton: element.matches('button,input'), isError: !!block && toneOf(block, searched) === ERROR_TONE } } };
  });
  return [{ own: { blocks, isCut: parts.length === MOST_READ_LINES } }, ...parts];
}

// packed makes one text of the parts between frames, which DevTools passes on much faster than their objects.
/** @param {ReturnType<Fovea['read']>} parts */
function packed(parts) {
  /** @type {ReturnType<Fovea['readPacked']>} */
  const all = [];
  for (let from = 0, to = 0; from < parts.length; from = ++to) {
    while (to < parts.length && 'own' in parts[to]) to++;
    all.push({ own: JSON.stringify(parts.slice(from, to).map((part) => 'own' in part && part.own)) });
    const next = parts[to];
    if (next && 'frame' in next) all.push(next);
  }
  return all;
}

/** @type {{parts: ReturnType<Fovea['readPacked']>, of: typeof pictured} | undefined} */
let skimmed;

// What a closed root holds could not be seen before Go handed it in.
const { adoptRoot } = fovea;
fovea.adoptRoot = (root) => {
  skimmed = undefined;
  adoptRoot(root);
};

// skimAhead works while Go decodes the picture that has just been taken.
fovea.skimAhead = () => void (skimmed = { parts: packed(readDocument(true)), of: pictured });

fovea.readPacked = (skims) => {
  const ahead = skimmed;
  skimmed = undefined;
  return skims && ahead?.of === pictured ? ahead.parts : packed(readDocument(skims));
};
