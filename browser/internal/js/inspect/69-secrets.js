// Finds secrets in a text by the rule that Go's guard package gives, and applies to text itself.

/** @param {SecretRule | null} rule */
function secretFinder(rule) {
  const gaps = new RegExp(rule?.gaps ?? '$', 'gu');
  const incidental = new RegExp(rule?.incidental ?? '', 'u');
  const labelled = new RegExp(rule?.labelled ?? '', 'iu');
  // Folding keeps each offset, which İ in lower case would not.
  /** @param {string} text */
  const fold = (text) => text.replace(gaps, '').replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
  const parts = (rule?.parts ?? []).map((part) => ({ ...part, folded: fold(part.text) })).filter((part) => part.folded);

  /** @param {SecretPart} part @param {string} text @param {Span} span */
  function counts({ reach, text: wanted }, text, { from, to }) {
    if (reach === 'anywhere') return true;
    const found = text.slice(from, to);
    if (found.toUpperCase() === wanted.toUpperCase() && found !== wanted && found !== wanted.toUpperCase()) return false;
    const { contextLength } = must(rule);
    const context = `${text.slice(Math.max(from - contextLength, 0), from)}\x01${found}\x02${text.slice(to, to + contextLength)}`;
    return labelled.test(context) || (reach === 'alone' && !incidental.test(context));
  }

  // offsetsIn gives the place in a text of each character that folding keeps.
  /** @param {string} text */
  function offsetsIn(text) {
    const blanked = text.replace(gaps, (gap) => ' '.repeat(gap.length));
    const offsets = [];
    for (let at = 0; at < text.length; at++) if (blanked[at] !== ' ') offsets.push(at);
    return offsets;
  }

  // candidates is the quick half, which ignores what stands around a part.
  /** @param {string} text */
  function candidates(text) {
    const folded = parts.length > 0 ? fold(text) : '';
    return parts.flatMap((part) => {
      const found = [];
      for (let at = folded.indexOf(part.folded); at >= 0; at = folded.indexOf(part.folded, at + 1)) found.push({ part, at });
      return found;
    });
  }

  // spans returns where a text holds secrets, in order and apart.
  /** @param {string} text */
  function spans(text) {
    /** @type {Span[]} */
    const joined = [];
    let offsets;
    for (const { part, at } of candidates(text).sort((a, b) => a.at - b.at)) {
      offsets ??= offsetsIn(text);
      const span = { from: offsets[at], to: offsets[at + part.folded.length - 1] + 1 };
      if (!counts(part, text, span)) continue;
      const last = joined.at(-1);
      if (last && span.from < last.to) last.to = Math.max(last.to, span.to);
      else joined.push(span);
    }
    return joined;
  }

  // spansAcross is for texts that follow each other. It returns the spans of each.
  /** @param {string[]} texts */
  function spansAcross(texts) {
    const all = spans(texts.join('\n'));
    let end = -1;
    return texts.map((text) => {
      const start = end + 1;
      end = start + text.length;
      return all.filter(({ from, to }) => from < end && to > start)
        .map(({ from, to }) => ({ from: Math.max(from - start, 0), to: Math.min(to, end) - start }));
    });
  }

  return { candidates, spans, spansAcross };
}
