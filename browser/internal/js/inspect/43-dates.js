// Date fields that a page draws itself: those made of sections, and calendars.
const SECTIONS = '[role=spinbutton]:not(input)';

function pageLocale() {
  try {
    return Intl.getCanonicalLocales(document.documentElement.lang || [])[0];
  } catch {
    return undefined; // The page's language is no valid tag.
  }
}

// monthNames has the twelve months in each of the forms that the page's language, or English, gives them.
const monthNames = () => [...new Set([pageLocale(), 'en'])].flatMap((locale) => /** @type {const} */ (['long', 'short'])
  .flatMap((month) => /** @type {const} */ ([undefined, 'numeric']).flatMap((day) => {
    const format = new Intl.DateTimeFormat(locale, { month, day });
    return Array.from({ length: 12 }, (_, i) => format.formatToParts(new Date(2000, i)).find(({ type }) => type === 'month')?.value.replace('.', '').toLowerCase() ?? '');
  })));

// sectionedFieldOf returns the field that an element is, or is a section of.
/** @param {Elem} element */
function sectionedFieldOf(element) {
  const group = element.matches(SECTIONS) ? closest(element, '[role=group]') : element;
  const isField = group?.matches('[role=group]') && group.querySelectorAll(SECTIONS).length > 1 && !group.querySelector('[role=group]');
  return isField ? group : null;
}

/** @param {Elem} section */
const isHalfOfDay = (section) => /^([ap]\.?m\.?|aa)$/i.test(wordsOf(section));

// sectionsText spells what a field holds, or what some keys would make of it, with a month by its number.
/** @param {Elem} field @param {Maybe<string[]>} [keys] */
function sectionsText(field, keys) {
  const parts = keys ?? everywhere(SECTIONS, field).map((section) => {
    const words = wordsOf(section);
    return isHalfOfDay(section) && words !== 'aa' ? words[0] : /^\d+$/.test(words) ? words : section.ariaValueNow ?? '';
  });
  return parts.some(Boolean) ? parts.map((part) => (/^\d/.test(part) ? part.padStart(2, '0') : part.toUpperCase())).join('/') : '';
}

// sectionKeys shares a text out among a field's sections: an ISO day by their ranges, and any other in their order.
/** @param {Elem} field @param {string} text */
function sectionKeys(field, text) {
  const sections = everywhere(SECTIONS, field);
  const months = monthNames();
  const parts = [...text.toLowerCase().replace(/(?<=\d)t(?=\d)/, ' ').match(/\d+|\p{L}+/gu) ?? []]
    .map((part) => (months.includes(part) ? String(months.indexOf(part) % 12 + 1) : /^[ap]m$/.test(part) ? part[0] : part));
  const [year, month, day] = [(/** @type {number} */ most) => most > 999, (/** @type {number} */ most) => most === 12, (/** @type {number} */ most) => most >= 28 && most <= 31]
    .map((fits) => sections.findIndex((section) => fits(Number(section.ariaValueMax))));
  if (/^\d{8}$/.test(text)) parts.splice(0, 1, ...must(text.match(year === 0 ? /(.{4})(..)(..)/ : /(..)(..)(.{4})/)).slice(1));
  const named = text.toLowerCase().match(/\p{L}+/gu)?.find((word) => months.includes(word));
  if (parts.length >= 3 && Math.min(year, month, day) >= 0 && (named || /^\d{4}-/.test(text))) {
    const [first, second, third] = parts;
    [parts[year], parts[month], parts[day]] = first.length === 4 ? [first, second, third] : /^\d/.test(text) ? [third, second, first] : [third, first, second];
  }
  return parts.length === sections.length ? parts.map((part) => (/^\d/.test(part) ? part.padStart(2, '0') : part)) : null;
}

fovea.planSections = ({ id, text }) => {
  const field = must(elementOf(id));
  const sections = everywhere(SECTIONS, field);
  const keys = sectionKeys(field, text.trim());
  return { names: sections.map(captionOf), ids: sections.map(identify), keys, want: keys ? sectionsText(field, keys) : '', holds: sectionsText(field) };
};

fovea.focusSection = (id) => must(elementOf(id)).focus();

// daysIn lists the days of the first month in an element, without the ends of those around it.
/** @param {Elem} around */
function daysIn(around) {
  /** @type {Elem[]} */
  const days = [];
  for (const node of textNodesIn(around, (element) => element.matches('th,[role=rowheader]'))) {
    if (/^\d+$/.test(node.data.trim()) && Number(node.data) === days.length + 1) days.push(must(node.parentElement));
  }
  return days;
}

// monthShownIn reads the heading of a calendar, which may be made of fields.
/** @param {Elem} around */
function monthShownIn(around) {
  const fields = everywhere('select,input', around).filter(showsAtAll).map((field) => field.selectedOptions?.[0]?.label ?? field.value);
  const words = [...fields, ...textNodesIn(around, (element) => element.matches('th,[role=columnheader]')).map((node) => node.data)].join(' ').toLowerCase();
  const months = monthNames();
  const month = words.match(/\p{L}+/gu)?.map((word) => months.indexOf(word)).find((index) => index >= 0);
  const year = words.match(/\b\d{4}\b/)?.[0];
  return month === undefined || !year ? null : { year: Number(year), month: month % 12 + 1 };
}

// turnerIn finds the button that turns a calendar by a month or by a year, by what its attributes call it.
/** @param {Elem} calendar @param {RegExp} way @param {boolean} byYear */
function turnerIn(calendar, way, byYear) {
  const found = everywhere('*', calendar).find((element) => {
    const called = attributesOf(element);
    return way.test(called) && /year|super/i.test(called) === byYear && !/\d/.test(element.textContent) && hasArea(element) && isShown(element) && !isSwitchedOff(element);
  });
  return found ? identify(found) : 0;
}

// isPopupOf tells a picker from a calendar that is part of the page: it touches its control, or is a dialog.
/** @param {Elem} control @param {Elem} popup */
function isPopupOf(control, popup) {
  const { x, y, width, height } = frameOf(control).getBoundingClientRect();
  return popup.matches('dialog,[role=dialog],:has([role=dialog])') || !!overlap(popup.getBoundingClientRect(), new DOMRect(x - 24, y - 24, width + 48, height + 48));
}

// calendarOf describes a control's calendar, if that is open.
fovea.calendarOf = (id) => {
  const control = elementOf(id);
  const lastDays = document.evaluate('//*[normalize-space(text())="28"]', document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  for (let i = 0; control && i < lastDays.snapshotLength; i++) {
    const day = /** @type {Elem} */ (lastDays.snapshotItem(i));
    const popup = isShown(day) && popupAround(day, control);
    const shown = popup && isPopupOf(control, popup) && daysIn(popup).length >= 28 && monthShownIn(popup);
    if (!popup || !shown) continue;
    const [back, on] = [/prev/i, /next/i].map((way) => ({ month: turnerIn(popup, way, false), year: turnerIn(popup, way, true) }));
    return { ...shown, days: daysIn(popup).map(identify), back, on };
  }
  return null;
};

fovea.contentsOf = (id) => {
  const value = textIn(must(elementOf(id)));
  return { value, ...localeFor(value) };
};
