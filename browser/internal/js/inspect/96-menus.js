// Where a page leads and what it offers, by which Go maps a site.
const DECLARED_MENUS = 'nav,[role=navigation],[role=menubar],[role=menu],[role=tablist]';
const LIKELY_MENUS = `${REGIONS.header},aside,[class*=sidebar i],[id*=sidebar i],[class*=nav i],[class*=menu i],[class*=tabs i],[class*=tab-bar i],[class*=topbar i]`;
const SUBMITS_OR_SETS = `${TAKES_ENTRY},label,form button:not([type=button]),${PUSH_INPUTS},a[download],a[data-method]`;

// isMenu tells a bar or a column from a wrapper of the whole page that has such a class.
/** @param {Elem} area */
function isMenu(area) {
  if (area.matches(DECLARED_MENUS)) return true;
  if (!area.matches(LIKELY_MENUS) || area.querySelector('main')) return false;
  const { width, height } = area.getBoundingClientRect();
  return width < 0.4 * innerWidth || height < 0.25 * innerHeight;
}

/** @param {Elem} element */
function isInMenu(element) {
  for (let at = /** @type {Maybe<Elem>} */ (element); at && at !== document.body; at = parentOf(at)) if (isMenu(at)) return true;
  return false;
}

// entryWords leaves out counts, which change as a site is used.
/** @param {Elem} element */
function entryWords(element) {
  const { parts, labels } = namesOf(element);
  return parts.filter((part) => /\p{L}/u.test(part)).join(' ').replace(/\s*\(\d+\)$/, '') || (labels[0] ?? '');
}

const shownControls = () => everywhere('*').filter((element) => isOnView(element) && isClickable(element));

/** @param {Elem[]} controls */
function menuEntries(controls) {
  return controls.flatMap((element) => {
    if (element.matches(SUBMITS_OR_SETS) || closest(element, PAGERS) || regionOf(element) === 'dialog') return [];
    const isLink = element instanceof HTMLAnchorElement && !/^(#?$|javascript:)/i.test(element.getAttribute('href') ?? '');
    const entry = { words: entryWords(element), href: isLink ? element.href : '', inMenu: isInMenu(element), inList: isInList(element) };
    return entry.words && (entry.inMenu || isLink) ? [{ element, entry }] : [];
  });
}

fovea.outline = () => {
  const controls = shownControls();
  const own = {
    entries: menuEntries(controls).map(({ entry }) => entry),
    headings: everywhere('h1,h2,h3,[role=heading]').filter((heading) => isOnView(heading) && !isInMenu(heading) && !isInList(heading)).map((heading) => wordingOf(heading)),
    controls: [...controls.filter((control) => !isInMenu(control) && !isInList(control) && !control.matches('tr,li') && !closest(control, PAGERS)).map(entryWords),
      ...everywhere('th').filter(isOnView).map((head) => wordingOf(head))].filter((words) => words && words.length < 40),
    hasPassword: controls.some((control) => control.matches('input[type=password]')),
    fitsPhones: !!document.querySelector('meta[name=viewport][content*=device-width]'),
  };
  return [{ own }];
};

fovea.showEntry = ({ words, href }) => {
  const { element } = menuEntries(shownControls()).find(({ entry }) => entry.words === words && entry.href === href) ?? {};
  if (!element) return [];
  element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const box = aimedBox(element, (hit) => !!hit && contains(element, hit));
  return box ? [{ own: plainBox(box) }] : [];
};
