// Picks among the controls that js/inspect describes, as browser/internal/target does. It runs in the page, with that script.
/* global fovea, elementOf, must, isTicked, tidy, readDocument */

// Marks say that a field is required or that a control opens something.
/** @param {string} text */
const unmarked = (text) => tidy(text).replace(/^[*•·|‹«←\s]+|(?:[*:•·|›»→▾▼▲▴⌄\s]|\((?:required|optional)\))+$/gi, '') || tidy(text);
/** @param {string} text */
const uncounted = (text) => text.replace(/^\d[\d,]*\+? (\p{L}\S*(?: \p{Ll}\S*){0,3})$|^(.*\S) ?\(\d[\d,]*\+?\)$/u, '$1$2');
/** @param {(string | undefined)[]} texts */
const cleaned = (texts) => texts.map((text) => unmarked(text ?? '')).filter((text) => text && (text !== '*' || texts.length === 1));
// Some texts that follow one another may be read as one, as a first and a last name are.
/** @param {string[]} texts */
const withRuns = (texts) => texts.flatMap((_, from) => [1, 2, 3].map((length) => texts.slice(from, from + length).join(' ')));
// An ellipsis stands for a time.
/** @param {string} text @param {string} words */
const sameWords = (text, words) => new RegExp(`^${unmarked(words).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/['‘’]/g, "['‘’]").replace(/["“”„]/g, '["“”„]')
  .replaceAll('…', '(?:…|(?:\\p{L}+\\.? )?\\d.*)')}$`, 'iu').test(text);

/** @param {Control} control @param {string[]} phrases */
const isInRecord = ({ record }, phrases) => phrases.every((words) => withRuns(cleaned(record?.phrases.map(({ text }) => text) ?? [])).some((text) => sameWords(text, words)));

// It is 3 for the very name, 2 for that in another case, 1 for a part of it or another name, and otherwise 0.
/** @param {Control} control @param {Wanted} wanted */
function fitOf(control, { role, words, row, card, section, region = '', exact }) {
  const { record } = control;
  const phrases = row ?? card;
  const [parts, labels] = role === 'group' ? [cleaned([control.group]), []] : [cleaned(control.parts), cleaned(control.labels)];
  const isPlaced = phrases ? !!record && isInRecord(control, phrases) : !(record?.sure && record.kind === 'row' && words);
  const isUnder = !section || unmarked(control.group) === section || cleaned(control.sections).some((title) => sameWords(title, section) || uncounted(title) === section);
  if (control.role !== (role === 'group' ? 'radio' : role) || control.region !== region || !isPlaced || !isUnder) return 0;
  const name = parts.join(' ') || (labels[0] ?? '');
  if (sameWords(name, words)) return name === unmarked(words) ? 3 : 2;
  const mayCount = !exact && (!record?.sure || !!phrases?.length) && ['link', 'tab', 'button', 'menu item', 'text'].includes(role) && uncounted(name) !== name;
  return Number(!words || [...withRuns(parts), ...labels].some((text) => sameWords(text, words)) || (mayCount && sameWords(uncounted(name).replace(/s$/, ''), words.replace(/s$/, ''))));
}

/** @param {Wanted} wanted @returns {ControlQuery} */
function queryFor({ role, words, row, card, region = '', spot = { x: 0, y: 0 } }) {
  const wordsIn = (text = '') => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).toSorted((a, b) => b.length - a.length);
  const own = role === 'group' ? { role: 'radio', words: [] } : { role, words: wordsIn(words) };
  return { ...own, rowWords: wordsIn((row ?? card)?.join(' ')), region, unlisted: !(row ?? card), spot, groups: false, symbol: false, frames: false };
}

/** @param {ControlQuery} query */
const controlsAsked = (query) => fovea.controlsLike(query).flatMap((part) => ('own' in part && part.own ? [part.own] : []));

// Those behind a dialog count only if no other fits.
/** @param {Wanted} wanted */
function controlsCalled(wanted) {
  const ranked = controlsAsked(queryFor(wanted)).map((control) => ({ control, rank: fitOf(control, wanted) && fitOf(control, wanted) + (control.behind ? 0 : 3) }));
  const best = ranked.filter(({ rank }) => rank && ranked.every((other) => other.rank <= rank)).map(({ control }) => control);
  return best.filter((control, i) => wanted.role !== 'group' || control.groupID !== best[i - 1]?.groupID);
}

fovea.findAll = (wanted) => {
  const found = controlsCalled(wanted).map(({ id }) => must(elementOf(id)));
  return wanted.nth ? found.slice(wanted.nth - 1, found.length === wanted.of ? wanted.nth : 0) : found;
};

fovea.approach = (wanted) => {
  const [found, query, phrases = []] = [controlsCalled(wanted), queryFor(wanted), wanted.row ?? wanted.card];
  if (!found.length) {
    const row = phrases.length && wanted.role !== 'row' ? controlsAsked({ ...query, role: 'record', words: [], spot: { x: 0, y: 0 } }).find((each) => isInRecord(each, phrases)) : undefined;
    if (row && !row.at) fovea.scrollClear({ id: row.id, spot: { x: 0, y: 0 } });
    const others = fovea.namesLike(phrases.length && !row ? { ...query, role: 'row' } : query).map(({ name }) => name);
    return { isMissing: true, hover: row?.at, obstacle: `is missing${others.length ? `; there is ${others.join(', ')}` : ''}` };
  }
  const { id, at, behind, disabled } = found[Math.min(wanted.nth ?? 1, found.length) - 1];
  if (behind || disabled) return { obstacle: behind ? 'is behind a dialog' : 'is disabled' };
  if (found.length !== (wanted.of ?? 1)) return { obstacle: `is there ${found.length} times` };
  if (!at) fovea.scrollClear({ id, spot: query.spot });
  return at ? { id, at, isTicked: isTicked(must(elementOf(id))) } : { obstacle: 'is covered by something else' };
};

fovea.hasFocus = (wanted) => [false, true].some((ofOption) => fitOf(fovea.describeFocus(ofOption), wanted));

fovea.read = () => readDocument(false);
