// Package fact, for a spec. Both are tested on the examples of package facttest.
// Each faultOf… returns what was found instead, or "".
/* global fits, findWords, contains, between, isInput, areaOf, sharedBlock, rowOf, listOf, isInSection, isInRow, stands */
/* exported faultOfLines, faultOfAbsence, faultOfMessage, faultOfText, faultOfErrors */

/** @param {{text: string}[]} found */
const quoted = (found) => found.slice(0, 5).map(({ text }) => JSON.stringify(text.slice(0, 80))).join(', ') || 'nothing';

// A row's own controls come and go under the pointer.
/** @param {Line} line */
function isRowControl(line) {
  const row = rowOf(line);
  if (!row?.isRow || line.kind === 'tick') return !!row?.isRow && row.lines[0] === line;
  return !!line.isControl && row.lines[0] !== line && areaOf(line) !== 'navigation' && (line.text.includes(' | ') || !!line.isButton);
}

// It lists each run of lines that shows the patterns at a place.
/** @param {Line[]} lines @param {string[]} shows @param {Fact} at */
const runsOf = (lines, shows, at) => lines.flatMap((first) => {
  const run = [];
  for (let line = /** @type {Line | undefined} */ (first); line && run.length < shows.length; line = line.next) {
    if (fits(shows[run.length], line.text)) run.push(line);
    else if (!run.length || !isRowControl(line)) break;
  }
  return run.length === shows.length && (!at.listed || rowOf(first)) && stands(first, at) ? [run] : [];
});

/** @param {Line} line @param {string} words */
const hides = (line, words) => fits(`{{any text}} ${words.replaceAll('{{any more}}', '{{any text}}')} {{any text}}`, ` ${line.unread ?? ''} `);

/** @param {Line[]} lines @param {Line[]} run @param {Line[][]} runs @param {Fact} fact */
function faultAround(lines, run, runs, { rows, each, position, follows, alone, last, area }) {
  const [first, end, list] = [run[0], run[run.length - 1], listOf(run[0])];
  if (rows && list.length !== rows) return `${list.length} rows`;
  const lacking = each && list.find((row) => row && !runs.some(([line]) => line.path.includes(row)));
  if (lacking) return `the row ${quoted(lacking.lines)} without it`;
  if (position && list.at(position > 0 ? position - 1 : -1) !== rowOf(first)) return `it in row ${list.indexOf(rowOf(first)) + 1}`;
  if (follows && !lines.slice(0, first.index + 1).some((line) => fits(follows, line.text) && listOf(line)[0] === list[0])) return `it before "${follows}"`;
  let block = sharedBlock(first, end);
  for (let level = 1; level < (alone ?? 0); level++) block = block.parent ?? block;
  const layerOf = (/** @type {Line} */ line) => line.path.find(({ isFixed }) => isFixed);
  const after = last && end.next && areaOf(end.next) === area && layerOf(end.next) === layerOf(first) ? [end.next] : [];
  const extra = [...alone ? block.lines : [], ...after].filter((line) => (line.index < first.index || line.index > end.index) && !isRowControl(line));
  return extra.length ? `${quoted(extra)} beside it` : '';
}

// A full page of a list loses a row for each that it gains, so there it goes by all that the rows say.
/** @param {Line[][]} before @param {Line[][]} now */
function hasNewRow(before, now) {
  const isFull = listOf(now[0][0]).length >= 10;
  const said = (/** @type {Line[]} */ [line]) => rowOf(line)?.lines.filter(({ isControl }) => isFull && !isControl).map(({ text }) => text).join('\n');
  const count = (/** @type {Line[][]} */ runs, /** @type {Line[]} */ like) => runs.filter((run) => said(run) === said(like)).length;
  return now.some((run) => count(now, run) > count(before, run));
}

/** @param {Scene} scene @param {string[]} shows @param {Fact} fact */
function faultOfLines({ lines, before }, shows, fact) {
  const runs = runsOf(lines, shows, fact);
  const standing = () => lines.filter((line) => stands(line, fact));
  if (!runs.length) {
    const alike = standing().filter((line) => shows[0].split(' ').some((word) => contains(line.text, word)));
    return !alike.length && lines.some((line) => hides(line, shows[0])) ? 'it hidden or covered' : quoted(alike.length ? alike : standing());
  }
  const shape = shows[0].replace(/\{\{.*?\}\}|\w*\d+(?:[.,]\d+)*\w*/g, (word) => (/\p{L}/u.test(word) ? word : '{{any number}}'));
  const rivals = fact.rivalled || shows.length > 1 ? [] : lines.filter((line) => fits(shape, line.text) && !fits(shows[0], line.text) && rowOf(line) === rowOf(runs[0][0]) && stands(line, fact));
  if (rivals.length) return `${quoted(rivals)} as well`;
  if (runs.length < (fact.times ?? 1)) return `it ${runs.length} times`;
  const { below } = fact;
  const isInPlace = (/** @type {Line[]} */ [first]) => !below || fits(below, lines.slice(0, first.index).findLast((line) => !isInput(line))?.text ?? '');
  if (below && !runs.some(isInPlace) && lines.some((line) => hides(line, shows[0]) && (fits(below, line.text) || hides(line, below)))) return 'it hidden or covered, and shown only in another place';
  const faults = runs.map((run) => faultAround(lines, run, runs, fact));
  if (!faults.includes('')) return faults[0];
  const [old, anywhere] = [before[fact.back ?? 0], { ...fact, behind: true }];
  return fact.added && old && !hasNewRow(runsOf(old, shows, anywhere), runsOf(lines, shows, anywhere)) ? 'only what was there before' : '';
}

/** @param {Scene} scene @param {string} words @param {Fact} fact */
function faultOfAbsence({ lines, isCut, before }, words, fact) {
  /** @param {Line} line @param {Place} at */
  const isExcepted = (line, at) => between(at, line.text) !== undefined &&
    ((/\p{L}/u.test(`${at.before ?? ''}${at.after ?? ''}`.replace(/\{\{any \w+\}\}/g, '')) && line.kind === at.kind) || stands(line, at));
  const isForbidden = (/** @type {Line} */ line) => (fact.whole ? findWords(line.text, words) === line.text : contains(line.text, words)) && line.kind !== 'tick' &&
    (areaOf(line) === fact.area || (!fact.listed && ['dialog', undefined].includes(areaOf(line)))) && (line.kind !== 'field' || fact.kind === 'field') &&
    (!fact.listed || rowOf(line)) && isInSection(line, fact.section) && (!fact.row || isInRow(line, fact.row)) && !fact.except?.some((at) => isExcepted(line, at));
  const found = lines.filter(isForbidden);
  const left = new Set(lines.filter((line) => rowOf(line) && areaOf(line) === fact.area && line.kind !== 'tick').map(({ text }) => text));
  const isEmptied = (/** @type {Line} */ line) => listOf(line).length > 2 && !rowOf(line)?.parent?.lines.some(({ text }) => left.has(text));
  if (fact.spares && before[0]?.filter(isForbidden).some(isEmptied)) return 'the other rows gone too';
  return found.length ? quoted(found) : isCut ? 'a page too long to read' : '';
}

/** @param {Scene} scene @param {string} wanted @param {Place} at */
function faultOfMessage({ messages }, wanted, { label }) {
  if (messages.some((message) => fits(wanted, message.text) && (!label || fits(label, message.label ?? '')))) return '';
  return quoted(messages.toReversed().toSorted((a, b) => Number(b.floats) - Number(a.floats)));
}

// What the test has just typed into a field proves nothing.
/** @param {Scene} scene @param {string} words */
function faultOfText({ lines, messages }, words) {
  const [said, toasts] = [lines.filter((line) => !isInput(line)), messages.filter(({ floats }) => floats)];
  if ([said.map(({ text }) => text).join(' '), ...toasts.map(({ text }) => text)].some((text) => contains(text, words))) return '';
  return quoted([...toasts, ...said.filter(({ text }) => words.split(' ').some((word) => word.length > 3 && contains(text, word)))]);
}

// Without a list of those that are excused, only toasts count.
/** @param {Scene} scene @param {string[] | undefined} excused */
function faultOfErrors({ lines, messages }, excused) {
  const found = [...messages.filter(({ isError, floats }) => isError && floats), ...lines.filter((line) => line.isError && excused?.every((red) => !fits(red, line.text)))];
  return found.length ? quoted(found) : '';
}
