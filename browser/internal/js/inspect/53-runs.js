// The list that some elements are a sample of: a list or table, or a run of like rows or cards.
const COPIED_LISTS = `ul,ol,dl,[role=list],[role=listbox],[role=feed],[role=tree],${TABLES}`;
const PAGE_CHROME = 'nav,body > header,body > footer,[role=navigation],[role=banner],[role=contentinfo]';
const PROSE = 'p,pre,blockquote,h1,h2,h3,h4,h5,h6';
const NEVER_CARDS = `${PROSE},${PAGE_CHROME},${ROWS},${CELLS},li,tbody,section,main,aside,header,footer,body`;

// Later classes tend to be states, such as "odd" or "selected".
/** @param {Elem} element */
const shapeOf = (element) => [element, element.firstElementChild].map((at) => `${at?.localName}.${at?.classList[0]}`).join();

// cardsLike returns an element with its like siblings, if there are enough to make a run.
/** @param {Elem} element */
function cardsLike(element) {
  if (element.matches(NEVER_CARDS) || !element.parentNode) return null;
  if (getComputedStyle(element).display === 'inline' && !element.matches('a')) return null;
  const shape = shapeOf(element);
  const cards = [...element.parentNode.children].filter((sibling) => shapeOf(sibling) === shape);
  return cards.length >= (element.matches('[class],article') ? 2 : 3) ? cards : null;
}

// candidateRuns lists the runs around the samples, each with the samples that it holds.
/** @param {Elem[]} samples */
function candidateRuns(samples) {
  /** @type {Map<Elem, Run | null>} */
  const runOf = new Map();
  for (const sample of samples) {
    for (let at = /** @type {Maybe<Elem>} */ (sample); at; at = parentOf(at)) {
      if (!runOf.has(at)) {
        const members = at.matches(COPIED_LISTS) ? [at] : cardsLike(at);
        const run = members && { members, samples: new Set(), touched: new Set() };
        for (const member of members ?? [at]) runOf.set(member, run);
      }
      runOf.get(at)?.samples.add(sample);
      runOf.get(at)?.touched.add(at);
    }
  }
  // One tall card is more likely a part of the layout, and one paragraph is meant by itself.
  return [...new Set(runOf.values())].filter((run) => run !== null).filter((run) => run.members[0].matches(COPIED_LISTS) || run.touched.size > 1 ||
    (Number([...run.touched][0].offsetHeight) < innerHeight / 2 && ![...run.samples].every((sample) => sample.matches('p,pre,blockquote'))));
}

// runsAround returns the members of the runs that hold the samples, and the samples in no run.
// The page's navigation counts only if nothing else was sampled.
/** @param {Elem[]} sampled */
function runsAround(sampled) {
  const content = sampled.filter((sample) => !closest(sample, PAGE_CHROME));
  let strays = content.length ? content : sampled;
  const candidates = candidateRuns(strays);
  // A table around the table that holds most of the samples only lays out the page.
  /** @param {Run} run */
  const isLayout = (run) => run.members[0].matches(TABLES) && candidates.some((inner) => inner !== run &&
    inner.members[0].matches(TABLES) && contains(run.members[0], inner.members[0]) && inner.samples.size * 2 > run.samples.size);
  // Links side by side are a run of their own only where there is no other.
  /** @param {Run} run */
  const weight = (run) => (getComputedStyle(run.members[0]).display === 'inline' ? 0 : run.samples.size);
  /** @type {Set<Elem>} */
  const runs = new Set();
  // Of runs with the same samples the innermost came first, and the sort is stable.
  for (const run of candidates.filter((run) => !isLayout(run)).sort((a, b) => weight(b) - weight(a))) {
    if (![...run.samples].every((sample) => strays.includes(sample))) continue;
    run.members.forEach((member) => runs.add(member));
    strays = strays.filter((sample) => !run.samples.has(sample));
  }
  return { runs, strays };
}

/** @param {Set<Elem>} members @param {Elem | null} element */
function isWithin(members, element) {
  while (element && !members.has(element)) element = parentOf(element);
  return !!element;
}
