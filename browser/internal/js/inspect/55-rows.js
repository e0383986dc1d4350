// The rest of a copy, in a list that draws its rows as it scrolls.
/** @type {{what: CopyRequest['what'], list: Elem, area: Elem, others: Set<Node>} | undefined} */
let listCopied;
/** @type {Elem | undefined} */
let tableCopied;

/** @param {Elem[]} members */
const listOf = ([first]) => first && (first.matches(COPIED_LISTS) ? first : parentOf(first));

// noteList finds the area that scrolls a list, which lies around it or, as in a grid, below its head.
// It returns the test for the items that a walk would come by.
/** @param {CopyRequest['what']} what @param {Maybe<Elem>} list @param {Elem[]} members @returns {ElemTest} */
function noteList(what, list, members) {
  listCopied = undefined;
  const [first] = members;
  tableCopied = what !== 'links' && first?.matches(TABLES) ? first : undefined;
  if (!list) return () => false;
  const { height } = list.getBoundingClientRect();
  const area = everywhere('*', list).find((inner) => scrollsDown(inner) && inner.clientHeight > height / 2) ?? areasAround(list)[0];
  if (!area) return () => false;
  const hollow = hollowIn(area);
  // A box over one row of a virtual list has sampled that row's cells.
  if (hollow && height < area.clientHeight / 2 && what !== 'table' && !first.matches(COPIED_LISTS)) {
    list = [hollow, parentOf(hollow)].find((holder) => holder !== document.body && contains(holder, list)) ?? list;
  }
  // A heading or a pager may stand among cards.
  const others = new Set(hollow || list === first ? [] : [...list.children].filter((child) => !members.includes(child)));
  const whole = list;
  listCopied = { what, list, area, others };
  return (element) => contains(whole, element) && movesWith(element, area);
}

fovea.copiedList = () => (listCopied ? { area: identify(listCopied.area), subject: identify(listCopied.list) } : null);

// itemsIn lists all that a list has drawn. A row that holds no text is among them.
/** @param {Elem} list @param {CopyRequest['what']} what */
function itemsIn(list, what) {
  const flow = flowOf(list);
  const itemOf = { text: (/** @type {Block} */ block) => block.pieces && shownText(block), links: shownLink, table: rowsOf(flow.elements.filter((element) => element.matches(CELLS))) }[what];
  return entriesOf(flow, what).flatMap((entry) => {
    const text = itemOf(entry);
    return typeof text === 'string' ? [{ element: entry.element, text: text.toWellFormed() }] : [];
  });
}

fovea.copyPassing = () => {
  const { what, others } = must(listCopied);
  const placeOf = placer();
  const items = itemsIn(walkedSubject(), what).filter(({ element }) => !isWithin(/** @type {Set<Elem>} */ (others), element));
  return passing(items, ({ element }) => element).map(({ item: { element, text }, top, left }) => ({ item: { text, ...placeOf(element) }, top, left }));
};

fovea.copiedTable = () => {
  const table = tableCopied;
  const drawn = new Set([...table?.querySelectorAll('[aria-colindex]') ?? []].flatMap((cell) =>
    Array.from({ length: Math.min(Number(cell.ariaColSpan) || 1, 1000) }, (_, i) => Number(cell.ariaColIndex) + i)));
  return { rows: Math.trunc(Number(table?.ariaRowCount)) || 0, columns: Math.trunc(Number(table?.ariaColCount)) || 0, drawnColumns: drawn.size };
};
