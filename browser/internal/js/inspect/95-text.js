// What a page says, by which Go tells where a value came from and which record is open.
const LONGEST_PAGE_TEXT = 250_000;
const MENUS = 'nav,[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=toolbar],[role=listbox],[role=radiogroup],' +
  'ul:is([class*=nav i],[class*=menu i],[class*=tabs i],[class*=pag i])';
const TEXT_FIELDS = 'textarea,input:not([type=button],[type=submit],[type=reset],[type=image],[type=hidden],' +
  '[type=password],[type=checkbox],[type=radio],[type=range],[type=color],[type=file])';
const RECORD_ID = /(^|[^a-z])(id|key|pk|uuid)\]?$|[a-z]I[dD]$/;

// isInList reports whether an element lies in one of a list's records.
/** @param {Elem} element */
function isInList(element) {
  if (closest(element, MENUS)) return false;
  for (let at = parentOf(element); at && !at.matches(PAGE_PARTS); at = parentOf(at)) {
    if (at.matches('tr,[role=row]') || (at.matches(RECORD_ROWS) && at.parentElement?.childElementCount !== 1)) return true;
    if (isCardOf(at, element)) return true;
  }
  return false;
}

fovea.pageText = () => {
  const all = everywhere('*');
  const shown = (/** @type {string} */ selector) => all.filter((element) => element.matches(selector) && isOnView(element));
  const inShadows = all.flatMap((element) => [...shadowOf(element)?.children ?? []]).filter(isOnView);
  const ids = all.filter((element) => element.matches('input[type=hidden]') && RECORD_ID.test(must(element.name)));
  const own = {
    text: [document.title, ...[document.body, ...inShadows].map((/** @type {Elem | null} */ element) => element?.innerText)].join('\n').slice(0, LONGEST_PAGE_TEXT),
    address: location.pathname + location.search + location.hash,
    headings: shown('h1,h2,h3,h4,legend,[role=heading]').map((heading) => wordingOf(heading)),
    values: shown(TEXT_FIELDS).map((field) => must(field.value).slice(0, LONGEST_WORDING)).filter(Boolean),
    ids: ids.map((field) => must(field.value).slice(0, LONGEST_CAPTION)).filter(Boolean),
  };
  return [{ own }, ...shown(FRAMES).map(partFor)];
};
