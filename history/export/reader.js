/* exported askPage */
/**
 * Runs in the page. It reads the lines that a person could read, and answers one question about them.
 * @param {Question} question
 * @returns {Answer}
 */
function askPage(question) {
  const FIELDS = 'input:not([type=hidden]),textarea,select,[role=checkbox],[role=switch],[role=radio]';
  const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
  const HEADINGS = 'h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]';
  const AREAS = {
    dialog: 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]', search: 'search,[role=search],[role=searchbox],input[type=search]',
    navigation: 'nav,[role=navigation],[role=menubar]', sidebar: 'aside,[role=complementary]',
    footer: 'footer:not(:is(main,article,section,aside,dialog,form,li) *),[role=contentinfo]',
  };
  const LONGEST_ROW = 40;

  const tidy = (/** @type {string} */ text) => text.replace(/[\ue000-\uf8ff\u200b\ufeff]/g, ' ').replace(/\s+/g, ' ').trim();
  const source = (pattern = '') => pattern.split(/(\{\{any \w+\}\})/).map((part, i, parts) => question.wildcards[part] ?? part
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(parts[i - 1] === '{{any number}}' ? /^( \p{L}+?)s?(?!\p{L})/u : /(?!)/, '$1s?')
    .replace(/\s+/g, '\\s*').replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]')).join('');
  /** @type {Partial<Record<string, RegExp>>} */
  const compiled = {};
  const fits = (/** @type {string} */ pattern, /** @type {string} */ text) => (compiled[`=${pattern}`] ??= new RegExp(`^${source(pattern)}$`, 'iu')).test(text);
  // No word or figure may be cut: "8.50" is not in "18.50".
  const EDGE = '(?!(?<=[\\p{LC}\\d])[\\p{LC}\\d]|(?<=\\d[.,])\\d|(?<=\\d)[.,]\\d)';
  const holds = (/** @type {string} */ text, /** @type {string} */ words) => !!words.trim() && (compiled[`~${words}`] ??= new RegExp(EDGE + source(words) + EDGE, 'iu')).test(text);

  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
  /** @type {Partial<Record<string, number[]>>} */
  const painted = {};
  /** @param {string[]} layers Colours, from the bottom up. */
  const paint = (...layers) => painted[layers.join()] ??= mix(layers);
  /** @param {string[]} layers */
  function mix(layers) {
    pen.clearRect(0, 0, 1, 1);
    for (const colour of layers) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    return [...pen.getImageData(0, 0, 1, 1).data];
  }

  /** @type {Line[]} */
  const lines = [];
  /** @type {Line | null} */
  let open = null;
  /** @param {Element} element @param {Element[]} path @param {string[] | null} ground The colours behind it, or null for a picture. */
  function visit(element, path, ground) {
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    const isField = element.matches(FIELDS);
    const isBlock = isField || element.matches('button,br') || !/^(inline|contents|ruby)/.test(style.display);
    const isCut = style.display !== 'contents' && style.overflow !== 'visible' && (box.width < 2 || box.height < 2) && !element.matches('html,body');
    const isClipped = /^inset\((50|100)%/.test(style.clipPath) || (style.position !== 'static' && /^rect\(([01]px,? ?){4}\)/.test(style.clip));
    const isTick = element.matches('[type=checkbox],[type=radio],[role=checkbox],[role=switch],[role=radio]');
    if (style.display === 'none' || element.matches('script,style,noscript,iframe,option') || (!isTick && (isCut || isClipped || Number(style.opacity) < 0.1))) return;
    const inner = isBlock ? [element, ...path] : path;
    const behind = style.backgroundImage === 'none' ? ground && [...ground, style.backgroundColor].filter((colour) => colour !== 'rgba(0, 0, 0, 0)') : null;
    if (isBlock) open = null;
    if (isField) {
      const field = /** @type {HTMLInputElement} */ (element);
      let text = element instanceof HTMLSelectElement ? [...element.selectedOptions].map((option) => option.label).join(', ') : field.value;
      if (isTick) text = field.checked || element.ariaChecked === 'true' ? 'ticked' : 'not ticked';
      else if (field.type === 'password') text &&= '•••';
      const kind = isTick ? 'tick' : element.matches('[type=submit],[type=button],[type=reset]') ? '' : 'field';
      if (isTick || style.visibility === 'visible') lines.push({ text, kind, path: inner, nodes: [] });
      if (!element.childElementCount || element instanceof HTMLSelectElement) return;
    }
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const node of assigned.length ? assigned : (element.shadowRoot ?? element).childNodes) {
      if (node instanceof Element) {
        if (!element.matches('details:not([open])') || node.matches('summary')) visit(node, inner, behind);
      } else if (node instanceof Text && style.visibility === 'visible' && (open || node.data.trim())) {
        const shows = node.data.trim() && isLegible(node, style, behind);
        if (shows && !open) lines.push(open = { text: '', kind: '', path: inner, nodes: [] });
        if (open) open.text += shows ? node.data : ' ';
        if (shows) open?.nodes.push(node);
      }
    }
    if (isBlock) open = null;
  }

  /** @param {Node} node */
  function boxOf(node) {
    const range = new Range();
    range.selectNodeContents(node);
    return range.getClientRects().item(0) ?? new DOMRect();
  }

  /** @param {Text} node @param {CSSStyleDeclaration} style @param {string[] | null} ground */
  function isLegible(node, style, ground) {
    const box = boxOf(node);
    const isAway = box.right < -innerWidth || (box.bottom < -innerHeight && /absolute|fixed/.test(style.position) && parseFloat(style.top) < -innerHeight);
    if (box.width < 1 || box.height < 2 || isAway) return false;
    const [back, front] = ground ? [paint(...ground), paint(...ground, style.webkitTextFillColor)] : [[0, 0, 0, 0], paint(style.webkitTextFillColor)];
    return front.some((part, i) => Math.abs(part - back[i]) > 14);
  }

  /** @param {Line} line */
  function isCovered({ nodes, path }) {
    const own = nodes.at(0)?.parentElement ?? path[0];
    const isHidden = (/** @type {Node} */ node) => {
      const box = node instanceof Element ? node.getBoundingClientRect() : boxOf(node);
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      const stack = document.elementsFromPoint(x, y);
      const depth = stack.findIndex((other) => other.contains(node) || other === path[0]);
      return !stack.length || stack.slice(0, Math.max(depth, 0)).some((other) => {
        const { backgroundColor } = getComputedStyle(other);
        const { left, right, top, bottom } = other.getBoundingClientRect();
        const isOpaque = other.matches('img,canvas,video') || paint(backgroundColor)[3] > 216;
        return isOpaque && other.checkVisibility({ opacityProperty: true }) && left <= x && x <= right && top <= y && y <= bottom;
      });
    };
    // A cover may let the pointer through.
    const solid = new CSSStyleSheet();
    solid.replaceSync('* { pointer-events: auto !important }');
    document.adoptedStyleSheets.push(solid);
    if (nodes.some(isHidden)) own.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    const hidden = nodes.some((node) => isHidden(node) && boxOf(node).top < innerHeight && boxOf(node).left < innerWidth) || (!!nodes.length && nodes.every(isHidden));
    document.adoptedStyleSheets.pop();
    return hidden;
  }

  visit(document.documentElement, [], ['Canvas']);
  for (const line of lines) line.text = tidy(line.text);
  lines.splice(0, lines.length, ...lines.filter((line) => line.text || line.kind));

  const blocks = Map.groupBy(lines.flatMap((line) => line.path.map((block) => ({ block, line }))), ({ block }) => block);
  const within = (/** @type {Element | undefined} */ block) => (block && blocks.get(block)?.map(({ line }) => line)) ?? [];
  const around = (/** @type {Line} */ line, /** @type {string} */ selector) => (line.nodes.at(0)?.parentElement ?? line.path[0]).closest(selector);
  const areaOf = (/** @type {Line} */ line) => Object.entries(AREAS).find(([, selector]) => around(line, Object.values(AREAS).join())?.matches(selector))?.[0];
  const isInput = (/** @type {Line} */ line) => !!line.kind || !!around(line, '[contenteditable]:not([contenteditable=false]),[role=textbox],[role=combobox]');
  const isControl = (/** @type {Line} */ line) => !!around(line, 'a[href],button,[role=button]');
  const looksWrong = (/** @type {Line} */ line) => !isControl(line) && !isInput(line) &&
    !!around(line, ':is([class*=error i],[class*=invalid i],[class*=danger i],[class*=negative i],[id*=error i]):not(body,form,:has(input))');
  const shapeOf = (/** @type {Element | null} */ element) => [element, element?.firstElementChild].map((at) => `${at?.localName}.${at?.classList[0]}`).join();
  const isCard = (/** @type {Element} */ block) => within(block).length > 1 && !block.matches(`${CELLS},tbody,section,main,body`) &&
    (block.matches('article') || [block.previousElementSibling, block.nextElementSibling].some((other) => shapeOf(other) === shapeOf(block)));
  const rowOf = (/** @type {Line} */ line) => [line.path.find((block) => block.matches('tr,li,[role=row],[role=listitem]')), line.path.find(isCard)]
    .find((row) => row && within(row).length <= LONGEST_ROW && !row.closest('thead'));

  /** @param {Line} line */
  function labelsOf(line) {
    const [field, cell] = [/** @type {HTMLInputElement} */ (line.path[0]), around(line, CELLS)];
    const heads = cell?.closest('table,[role=table],[role=grid]')?.querySelector('tr,[role=row]')?.children;
    const column = cell && heads?.[[...cell.parentElement?.children ?? []].indexOf(cell)];
    const at = lines.indexOf(line);
    if (!isInput(line)) return column ? within(column).map((head) => head.text) : lines.slice(Math.max(at - 1, 0), at).map((before) => before.text);
    const named = field.labels?.length ? [...field.labels].map((label) => label.innerText) : [lines[at - 1]?.text, line.kind === 'tick' ? lines[at + 1]?.text : ''];
    return [...named, column?.textContent, field.ariaLabel, field.placeholder, field.title, ...(field.ariaLabelledByElements ?? []).map((label) => label.textContent)]
      .map((name) => tidy(name ?? '')).flatMap((name) => [name, name.replace(/[\s*:]+$/, '')]);
  }

  /** @param {Line} line @param {string} section */
  function isUnder(line, section) {
    const headings = lines.slice(0, lines.indexOf(line)).filter((other) => around(other, HEADINGS));
    const isPeer = (/** @type {Line} */ a, /** @type {Line} */ b) => a.path[0] !== b.path[0] && shapeOf(a.path[0]) === shapeOf(b.path[0]) && a.path[2] === b.path[2];
    return headings.some((heading, i) => fits(section, heading.text) && !headings.slice(i + 1).some((later) => isPeer(heading, later)));
  }

  /** @param {Line} line @param {string} name */
  function isInRow(line, name) {
    const row = rowOf(line) ?? line.path.findLast((block) => within(block).length <= LONGEST_ROW / 4);
    return within(row).some((other) => other !== line && fits(name, other.text));
  }

  /** @param {Line} line @param {Place} at */
  function stands(line, { kind, label, row, section, area }) {
    const isKind = isInput(line) ? kind === (line.kind || 'field')
      : { field: false, tick: false, heading: !!around(line, HEADINGS), cell: !!around(line, CELLS) && !around(line, 'thead,[role=columnheader]'), column: !!around(line, CELLS), '': true }[kind ?? ''];
    return isKind && areaOf(line) === area && (!label || labelsOf(line).some((name) => fits(label, name))) &&
      (!row || isInRow(line, row)) && (!section || isUnder(line, section));
  }

  /** @param {Line} line @param {Place} at */
  function valueIn(line, { before, after }) {
    const end = after?.startsWith('{{any text}}') ? '(?:[.,;!?)] | [-–—·•|/] | ?\\(|$)' : '';
    return new RegExp(`^${source(before)} ?(?<value>.*?) ?${end}${source(after)}$`, 'iu').exec(line.text)?.groups?.value;
  }

  /** Follows some patterns from a line, past a row's own buttons. @param {Line} first @param {string[]} patterns */
  function runFrom(first, patterns) {
    const run = [];
    for (const line of fits(patterns[0], first.text) ? lines.slice(lines.indexOf(first)) : []) {
      if (run.length < patterns.length && fits(patterns[run.length], line.text)) run.push(line);
      else if (run.length === patterns.length || !isControl(line) || !rowOf(line)) break;
    }
    return run.length === patterns.length ? run : [];
  }

  /** @param {Line[]} run @param {Extent} wanted */
  function faultAround(run, { rows, position, alone, last, follows, each }) {
    const row = rowOf(run[0]);
    const list = row ? [...new Set(within(row.parentElement ?? row).map(rowOf))].filter((other) => other?.parentElement === row.parentElement) : [row];
    if (rows && list.length !== rows) return `its list has ${list.length} rows`;
    if (each && list.some((other) => other && !within(other).some((line) => runFrom(line, shows).length && stands(line, at)))) return 'a row without it';
    if (position && list.at(position > 0 ? position - 1 : -1) !== row) return `it is in row ${list.indexOf(row) + 1}`;
    if (follows && !lines.slice(0, lines.indexOf(run[0]) + 1).some((line) => fits(follows, line.text))) return `it comes before "${follows}"`;
    let block = run[0].path.find((shared) => run.every((line) => line.path.includes(shared)));
    for (let level = 1; level < (alone ?? 0); level++) block = block?.parentElement ?? block;
    const next = lines.slice(lines.indexOf(run[run.length - 1]) + 1).slice(0, 1).filter((line) => last && areaOf(line) === areaOf(run[0]));
    const extra = [...alone ? lines.filter((line) => block?.contains(line.path[0])) : [], ...next].find((line) => !run.includes(line) && !(isControl(line) && rowOf(line)));
    return extra ? `"${extra.text}" stands beside it` : '';
  }

  const quote = (/** @type {Line[]} */ found) => found.slice(0, 5).map((line) => `"${line.text.slice(0, 80)}"`).join(', ') || 'nothing';
  const memory = /** @type {Remembering} */ (window);
  const { text = '', shows = [], at = {} } = question;
  /** @type {Record<Question['about'], () => Answer>} */
  const answers = {
    lines() {
      const anywhere = lines.map((line) => runFrom(line, shows)).filter((run) => run.length);
      const runs = anywhere.filter((run) => stands(run[0], at) && (!at.listed || rowOf(run[0])) && !run.some(isCovered));
      const faults = runs.map((run) => faultAround(run, at));
      if (faults.includes('') && runs.length >= (at.times ?? 1)) return { holds: true };
      const standing = lines.filter((line) => stands(line, at));
      const alike = standing.filter((line) => shows[0].split(' ').some((word) => holds(line.text, word)));
      const instead = anywhere.some((run) => stands(run[0], at)) ? 'it covered, or too seldom' : quote(alike.length ? alike : standing);
      return { holds: false, found: faults.find(Boolean) ?? instead };
    },
    text() {
      const said = lines.filter((line) => !isInput(line));
      const single = said.filter((line) => holds(line.text, text));
      const runs = single.length ? single.map((line) => [line]) : said.flatMap((_, i) => {
        const length = [2, 3, 4, 6, 8, 12].find((n) => holds(said.slice(i, i + n).map((line) => line.text).join(' '), text));
        return length ? [said.slice(i, i + length)] : [];
      });
      const run = runs.find((some) => !some.some(isCovered));
      return { holds: !!run, isError: run?.some(looksWrong), found: runs.length ? 'it only covered' : quote(said.filter((line) => holds(line.text, text.split(' ')[0]))) };
    },
    absent() {
      const found = lines.filter((line) => (at.whole ? fits(text, line.text) : holds(line.text, text)) && isInput(line) === (at.kind === 'field') &&
        (areaOf(line) === at.area || (!at.listed && ['dialog', undefined].includes(areaOf(line)))) && (!at.listed || rowOf(line)) && (!at.row || isInRow(line, at.row)) &&
        !at.except?.some((excused) => valueIn(line, excused) !== undefined && stands(line, excused)));
      return { holds: !found.length, found: quote(found) };
    },
    remember() {
      memory.shownBefore = new WeakMap(lines.map((line) => [line.nodes.at(0) ?? line.path[0], line.text]));
      return { holds: true };
    },
    message() {
      if (at.kind === 'field') { // It is the browser's own, at the field that has the focus.
        const field = lines.find((line) => line.path[0] === document.activeElement);
        const objection = /** @type {HTMLInputElement | undefined} */ (field?.path[0])?.validationMessage ?? '';
        return { holds: !!field && fits(text, objection) && labelsOf(field).some((name) => fits(at.label ?? '', name)), found: JSON.stringify(objection) };
      }
      const fresh = lines.filter((line) => !isInput(line) && memory.shownBefore?.get(line.nodes.at(0) ?? line.path[0]) !== line.text);
      return { holds: fresh.some((line) => fits(text, line.text) && !isCovered(line)), found: quote(fresh) };
    },
    errors() {
      const found = lines.filter((line) => looksWrong(line) && !shows.some((excused) => fits(excused, line.text)));
      return { holds: !found.length, found: quote(found) };
    },
    value() {
      const found = lines.filter((line) => valueIn(line, at) && stands(line, at) && !isCovered(line));
      return found.length === (at.of ?? 1) ? { holds: true, found: valueIn(found[(at.nth ?? 1) - 1], at) } : { holds: false, found: quote(found) };
    },
  };
  return answers[question.about]();
}
