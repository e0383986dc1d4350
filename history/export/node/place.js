// Package place, for a spec. Both are tested on the examples of package facttest.
/* global expressions */
/* exported linesOf, contains, valueAt, isInSection, listOf */

/** @param {string} text */
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** @param {string} text @returns {string} */
function expressionOf(text) {
  const { phraseEnd, ...wildcards } = expressions();
  if (text.startsWith('{{any more}}')) return `(?:.*(?:${phraseEnd}))?${expressionOf(text.slice(12))}`;
  if (text.endsWith('{{any more}}')) return `${expressionOf(text.slice(0, -12))}(?:(?:${phraseEnd}).*|[.!?)])?`;
  return text.split(/(\{\{any (?:id|time|text|ending)\}\}|\{\{any number\}\}(?: \p{L}+)?)/u).map((part, i) => {
    const [name, noun] = part.split(/(?<=\}\}) /);
    return i % 2 ? wildcards[name] + (noun ? ` ${noun.replace(/s$/, '')}s?` : '') : escaped(part);
  }).join('');
}

/** @type {Map<string, RegExp>} */
const patterns = new Map();
/** @param {string} text */
function pattern(text) {
  if (!patterns.has(text)) patterns.set(text, new RegExp(`^${expressionOf(text)}$`, 'iu'));
  return /** @type {RegExp} */ (patterns.get(text));
}

// Only a time, and the ending after a count, may be in any case.
/** @param {string} wanted @param {string} text */
function fits(wanted, text) {
  const [own, shown] = [wanted, text].map((each) => each.replace(/[‘’]/g, "'").replace(/[“”„]/g, '"'));
  return own.split(/\{\{any number\}\}(?: \p{L}+)?|\{\{any \w+\}\}/u).every((part) => shown.includes(part)) && pattern(own).test(shown);
}

// No word or figure may be cut: "8.50" is not in "18.50".
/** @param {string} text @param {string} words */
function findWords(text, words) {
  const edge = '(?!(?<=[\\p{LC}\\d])[\\p{LC}\\d]|(?<=\\d[.,])\\d|(?<=\\d)[.,]\\d)';
  const source = escaped(words.trim()).replace(/\s+/g, '\\s*').replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
  return source ? new RegExp(edge + source + edge, 'iu').exec(text)?.[0] : undefined;
}
/** @param {string} text @param {string} words */
const contains = (text, words) => findWords(text, words) !== undefined;

/** @param {Place} at @param {string} text */
function between({ before = '', after = '' }, text) {
  const { phraseEnd } = expressions();
  const value = after.startsWith('{{any text}}') ? ` ?(.*?)(?:${phraseEnd}|$)` : ' ?(.*?) ?';
  return new RegExp(`^${expressionOf(before).replace('.*?', `(?:.*(?:${phraseEnd}))?`)}${value}${expressionOf(after)}$`, 'iu').exec(text)?.[1];
}

// Each part comes with its document, which numbers its own blocks from 1.
/** @param {{own: ReadPart, frame: object}[]} parts */
function linesOf(parts) {
  /** @type {Block} */
  const root = { lines: [] };
  /** @type {Map<object, Block[]>} */
  const documents = new Map();
  for (const { own: { blocks, line: read }, frame } of parts) {
    const known = documents.get(frame) ?? [root];
    documents.set(frame, known);
    for (const block of blocks ?? []) known.push({ ...block, parent: known[block.parent], lines: [] });
    if (!read) continue;
    /** @type {Line} */
    const line = { ...read, text: read.words.map(({ text }) => text).join('').trim(), path: [], previous: root.lines.at(-1), index: root.lines.length };
    if (line.previous) line.previous.next = line;
    for (let block = /** @type {Block | undefined} */ (known[read.block]); block; block = block.parent) {
      line.path.push(block);
      block.lines.push(line);
    }
  }
  return root.lines;
}

/** @param {Line} line */
const isInput = (line) => line.kind === 'field' || line.kind === 'tick';
/** @param {Line} line */
const areaOf = (line) => line.path.find((block) => block.area)?.area;
/** @param {Line} a @param {Line} b */
const sharedBlock = (a, b) => /** @type {Block} */ (a.path.find((block) => b.path.includes(block)));
/** @param {Line} line */
const rowOf = (line) => (line.kind === 'column' ? undefined
  : [line.path.find((block) => block.isRow), line.path.find((block) => block.isCard && block.lines.length > 1)].find((row) => row && row.lines.length <= 40));
// A card by itself is a list of one.
/** @param {Line} line */
const listOf = (line, row = rowOf(line)) => (row?.parent ? [...new Set(row.parent.lines.map(rowOf))].filter((other) => other?.parent === row.parent) : [row]);

// It goes outwards until a heading is a block's own: its child, or alone in one.
/** @param {Line} line */
function sectionsOf(line) {
  const found = { all: /** @type {string[]} */ ([]), hasOwn: false, isInner: false };
  let heading = line.previous;
  for (const block of line.path) {
    for (; heading?.path.includes(block); heading = heading.previous) {
      if (heading.kind !== 'heading') continue;
      const [wrapper, row] = [heading.path.find((each) => each.parent === block) ?? heading.path[heading.path.length - 1], rowOf(heading)];
      if (areaOf(heading) !== areaOf(line) || (row && !line.path.includes(row)) || wrapper.isFixed) continue;
      found.all.push(heading.text);
      const isChild = wrapper === heading.path[0];
      if (isChild || (!found.hasOwn && wrapper.lines.every((each) => each.kind === 'heading' || each.isControl))) Object.assign(found, { hasOwn: true, isInner: !!block.parent?.parent });
      if (isChild) return found;
    }
    if (found.hasOwn || block.isFixed || block.area) break;
  }
  return found;
}

/** @param {Line} line @param {string | undefined} section */
const isUnder = (line, section) => (section ? sectionsOf(line).all.some((heading) => fits(section, heading)) : !sectionsOf(line).isInner);
/** @param {Line} line @param {string | undefined} section */
const isInSection = (line, section, first = rowOf(line)?.lines[0]) => !section || isUnder(line, section) || (!!first && isUnder(first, section));

/** @param {Line} line @param {string} name */
function isInRow(line, name) {
  const row = rowOf(line);
  return !!(row ?? line.path.findLast((block) => block.lines.length <= 10))?.lines.some((other) => other !== line && rowOf(other) === row && fits(name, other.text));
}

// A line with no label of its own goes by the caption just before it.
/** @param {Line} line */
function labelOf(line) {
  const { previous: caption, label = '' } = line;
  if (label || line.kind || !caption) return label;
  const isNear = sharedBlock(line, caption).lines.length <= 4 || caption.path[1] === line.path[1];
  return !isInput(caption) && caption.text.length <= 120 && /\p{L}/u.test(caption.text) && rowOf(line) === rowOf(caption) && isNear ? caption.text : '';
}

/** @param {Line} line @param {Place} at */
const stands = (line, at) => line.kind === at.kind && (!line.dimmed || !!at.behind) && areaOf(line) === at.area && (!at.label || fits(at.label, labelOf(line))) &&
  (!at.row || isInRow(line, at.row)) && (line.kind === 'heading' || isUnder(line, at.section));

// It is undefined unless the place is there as often as it was.
/** @param {Line[]} lines @param {Source} at */
function valueAt(lines, at) {
  const found = lines.filter((line) => line.kind === at.kind && (between(at, line.text) || (line.kind === 'field' && between(at, line.text) === '')) && stands(line, at));
  const line = found.length === (at.of ?? 1) ? found[(at.nth ?? 1) - 1] : undefined;
  const value = line && between(at, line.text);
  // The line after an empty value takes its place.
  return (value && at.next && fits(at.next, value) && !fits(at.next, line.next?.text ?? '') ? '' : value) || undefined;
}
