// Whether a list shows all that it has, by which Go tells that a record is missing.
const PAGE_TURNERS = 'a[href],button,[role=button],[role=link],[onclick]';
const PAGERS = '[class*=pagina i],[class*=pager i],[class~=pages i],[aria-label*=pagina i]';
const TURNS_PAGE = /^\W*((go to )?(the )?(next|prev|previous|older|newer|last)( page| results| \d+)?|(load|show|view|see) (\d+ )?(more|all|older)\b.*|weiter|suivante?|siguiente)\W*$|^[‹›«»<>←→]+$/i;
const PART_OF_ALL = /(\d+) ?(?:[-–]|to) ?(\d+) of (?:about )?(\d[\d,.]*)|page (\d+) (?:of|\/) (\d+)/gi;

/** @param {Elem} control */
function turnsPage(control) {
  if (!isOnView(control) || closest(control, ':disabled,[aria-disabled=true],[class~=disabled i],[class*=-disabled i]')) return false;
  const names = [control.innerText, control.ariaLabel, control.getAttribute('title')].map((name) => tidy(name ?? ''));
  if (control.matches('[rel~=next],[rel~=prev]') || names.some((name) => TURNS_PAGE.test(name))) return true;
  return closest(control, PAGERS) ? !/^1$|\p{L}/u.test(names[0]) : names[0] === '2' && /pag|offset|[?&]p=/i.test(control.getAttribute('href') ?? '');
}

fovea.listing = () => {
  const counts = [...(document.body?.innerText ?? '').matchAll(PART_OF_ALL)];
  const requests = /** @type {PerformanceResourceTiming[]} */ (performance.getEntries());
  const calls = requests.filter(({ initiatorType }) => /fetch|xmlhttp/.test(initiatorType));
  const own = {
    isPartial: everywhere(PAGE_TURNERS).some(turnsPage) ||
      counts.some(([, first, last, all, , pages]) => Number(first) > 1 || Number(last) < Number(all?.replace(/\D/g, '')) || Number(pages) > 1),
    status: requests.find(({ entryType }) => entryType === 'navigation')?.responseStatus ?? 0,
    // A page aborts a call that a later one overtakes, so only the last counts as failed for having no status.
    hasFailed: calls.some(({ responseStatus }) => responseStatus >= 500 || [400, 401, 403, 429].includes(responseStatus)) ||
      calls.findLast(({ name }) => name.startsWith(location.origin))?.responseStatus === 0,
  };
  for (const area of verticalAreas()) moveArea(area, beyondArea(area).below); // A list that is endless or virtual then draws more.
  return [{ own }, ...everywhere(FRAMES).filter(isOnView).map(partFor)];
};
