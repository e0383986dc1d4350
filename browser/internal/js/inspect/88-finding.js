// Describes the control at a point, and those that may fit a Target. Go decides which does.
const MOST_DESCRIBED = 60;
const FEW_CANDIDATES = 30;
// A few of the controls behind a dialog are enough to say that it is in the way.
const FEW_BEHIND = 3;
const TALLEST_WRAPPER = 120;
const PASSIVE_ROLES = new Set(['text', 'cell', 'row', 'blank space', 'area']);

/** @param {Elem} element */
function fillsScreen(element) {
  const shared = overlap(element.getBoundingClientRect(), screenBox());
  return !!shared && shared.width * shared.height > 0.9 * visual.width * visual.height;
}

const fixedAround = recalling(/** @returns {Elem | null} */ (element) => {
  const around = parentOf(element);
  return getComputedStyle(element).position === 'fixed' ? element : around && fixedAround(around);
});

/** @param {Elem} element */
const isPressable = (element) => hasHand(element) || element.matches('[onclick],[draggable=true]');

// actsAlone recognises a piece of a row that does something of its own when it is pressed.
/** @param {Elem} element @param {Elem} record */
const actsAlone = (element, record) => (hasHand(element) && !hasHand(record) && !hasHand(closest(element, CELLS) ?? null)) ||
  contains(closest(element, CELLS) ?? record, parentOf(closest(element, '[onclick]') ?? record));

// controlOf returns what a person means by pointing at an element: its control, its icon, its text, or its cell or row.
const controlOf = recalling(/** @returns {Elem} */ (top) => {
  if (top.matches(PAINTED)) return top;
  const control = closest(top, `${ANY_CONTROL},label`);
  if (control?.localName === 'label') {
    const labelled = control.control ?? control.getRootNode().getElementById?.(control.getAttribute('for') ?? '');
    if (labelled?.matches(ANY_CONTROL)) return controlOf(labelled);
  } else if (control) {
    return control.matches(HOLDS_VALUE) ? closest(control, WHOLE_FIELDS) ?? control : control;
  }
  const drawn = drawnAround(top);
  if (drawn) return drawn;
  const behind = controlBehind(top);
  if (behind.matches(HOLDS_VALUE)) return behind;
  let piece = closest(top, 'svg') ?? top;
  if (piece.localName === 'svg' && top.textContent.trim() && top !== piece) piece = top;
  else if (piece.matches(ICON_HOLDERS) && (isLigature(piece) || !phrasesOf(piece).length)) return piece;
  for (let at = piece, around = parentOf(at); around && runsOn(at) && (!hasHand(at) || hasHand(around)); at = around, around = parentOf(at)) if (hasOwnWords(around)) piece = around;
  const row = rowAround(piece);
  if (!row || actsAlone(piece, row)) {
    const isWrapper = (isPressable(piece) || piece.getBoundingClientRect().height < TALLEST_WRAPPER) && !piece.matches('html,body') && !piece.querySelector(ANY_CONTROL);
    const inner = isWrapper && phrasesOf(piece).length === 1 ? phrasesOf(piece)[0].element : piece;
    return inner === piece || contains(inner, top) ? inner : controlOf(inner);
  }
  const cell = closest(piece, CELLS);
  if (cell && contains(row, cell) && columnWords(cell) && (piece === cell || phrasesOf(cell).length <= 1 || /\d/.test(shownWords(piece)) || !hasOwnWords(piece))) return cell;
  return piece !== row && hasOwnWords(piece) && !/\d/.test(shownWords(piece)) ? piece : row;
});

// roleOf takes what controlOf returned.
const roleOf = recalling((element) => {
  const declared = declaredRole(element);
  if (declared || element.matches(PAINTED)) return declared ?? (element.localName === 'canvas' ? 'canvas' : 'area');
  const row = rowAround(element);
  if (row === element) return 'row';
  if (row && element.matches(CELLS) && columnWords(element)) return 'cell';
  if (element.matches(ICON_HOLDERS) && (isLigature(element) || !phrasesOf(element).length)) return 'icon';
  if (fillsScreen(element) && fixedAround(element) && (regionOf(element) === 'dialog' || !element.firstElementChild)) return 'backdrop';
  const phrases = element.matches('html,body') ? [] : phrasesOf(element);
  if (phrases.some((phrase) => phrase.element === element)) return 'text';
  const isBare = !isPressable(element) && getComputedStyle(element).backgroundImage === 'none' &&
    (element.matches('html,body,main,form') || phrases.length > 0 || !!element.querySelector(ANY_CONTROL));
  return isBare ? 'blank space' : 'area';
});

/** @param {Elem} element */
function isOnShow(element) {
  const box = element.getBoundingClientRect();
  if (!isShown(element) || box.width < 1 || box.height < 1) return false;
  const fixed = fixedAround(element);
  const layer = fixed?.getBoundingClientRect();
  if (box.right + scrollX < -2 * innerWidth || (layer?.width && (layer.right <= 0 || layer.left >= innerWidth || layer.top >= innerHeight))) return false;
  // A collapsed panel hides what it holds, but not what is placed outside of it.
  for (let at = /** @type {Maybe<Elem>} */ (element), isPlaced = false; at; at = at === fixed ? null : parentOf(at)) {
    const style = getComputedStyle(at);
    if (isPlaced && style.position === 'static') continue;
    if ((!INLINE.test(style.display) && isTuckedAway(at, style)) || (style.position === 'absolute' && parseFloat(style.top) <= -9000)) return false;
    isPlaced = style.position === 'absolute';
  }
  return true;
}

// surfacesOf lists what shows of a control. A native one is often clear or tiny, behind its label or its box.
/** @param {Elem} element */
function surfacesOf(element) {
  if (!element.matches('input,select,textarea')) return [element].filter(isOnShow);
  const around = parentOf(element);
  const box = around && !around.clientHeight && element.matches(HOLDS_VALUE) && getComputedStyle(around).overflow === 'visible' ? parentOf(around) : around;
  const isThere = isOnView(element) && !element.matches('[aria-hidden=true]');
  const wrappers = isThere && box && isOnShow(box) ? [element, box] : [element].filter((own) => isThere && isOnShow(own));
  const labels = [...element.labels ?? []].filter((label) => (wrappers.length || !element.matches(HOLDS_VALUE)) && label.control === element && isOnShow(label));
  return [...wrappers.slice(0, 1), ...labels, ...wrappers.slice(1)];
}

/** @param {Elem} element */
const showsToPerson = (element) => surfacesOf(element).length > 0;

/** @param {Elem} element */
function isBehindModal(element) {
  const modal = [...document.querySelectorAll(':modal')];
  if (closest(element, '[inert]') || (modal.length && !modal.some((each) => contains(each, element)))) return true;
  const surface = surfacesOf(element)[0] ?? element;
  const { x, y } = middleOf(surface.getBoundingClientRect());
  for (const above of document.elementsFromPoint(Math.min(Math.max(x, 1), innerWidth - 20), Math.min(Math.max(y, 1), innerHeight - 20))) {
    if (contains(above, surface) || contains(surface, above)) return false;
    const layer = fixedAround(above);
    if (layer && !contains(layer, surface) && fillsScreen(above)) return true;
  }
  return false;
}

// pressGoesTo reports whether a press at a point goes to an element.
/** @param {Elem} element @param {Point} point */
function pressGoesTo(element, { x, y }) {
  const top = holds(screenBox(), x, y) && elementAt(x, y);
  const control = top && controlOf(top);
  return !!control && (control === element || (contains(element, control) && PASSIVE_ROLES.has(roleOf(control)) && !actsAlone(control, element)));
}

/** @param {DOMRect} box @param {Point} spot */
const spotIn = (box, spot) => ({ x: Math.round(box.x + box.width * spot.x / 100 - 0.01), y: Math.round(box.y + box.height * spot.y / 100 - 0.01) });
const TRIED_SPOTS = [50, 25, 75, 8, 92].flatMap((y) => [50, 25, 75, 8, 92, 2, 98].map((x) => ({ x, y })));

// pointOn returns a place where a press reaches an element, or null if it is covered or out of view.
// A row is pressed on the words that name it.
/** @param {Elem} element @param {Pick<ControlQuery, 'spot' | 'words' | 'rowWords'>} query */
function pointOn(element, { spot, words, rowWords }) {
  if (spot.x) return [spotIn(element.getBoundingClientRect(), spot)].find((point) => pressGoesTo(element, point)) ?? null;
  const named = roleOf(element) === 'row' ? phrasesOf(element).filter(({ text }) => saysAll([text], words.length ? words : rowWords.slice(0, 1))).map((phrase) => phrase.element) : [];
  for (const surface of [...named, ...surfacesOf(element)]) {
    for (const line of surface.getClientRects()) {
      const shown = overlap(line, screenBox());
      const point = shown && TRIED_SPOTS.map((each) => spotIn(shown, each)).find((each) => pressGoesTo(element, each));
      if (point) return point;
    }
  }
  return null;
}

// One empty place is as good as another, on its own side of a dialog.
/** @param {Elem} element */
const layerOf = (element) => (regionOf(element) === 'dialog' ? 'dialog' : '');

/** @param {Elem} element @param {string} role @returns {Names} */
function namesInRoleOf(element, role) {
  const texts = () => phrasesOf(element).map(({ text }) => text);
  if (role === 'cell' || role === 'row') return { parts: role === 'cell' ? [columnWords(element)] : [], labels: [], hints: texts() };
  if (role === 'text') return { parts: phrasesOf(element).filter((phrase) => phrase.element === element).map(({ text }) => text), labels: [], hints: [] };
  if (role === 'icon') return { parts: [], labels: namesOf(element).labels.map((label) => label.replace(/ icon$/, '')), hints: [] };
  return declaredRole(element) ? namesOf(element) : { parts: [], labels: [], hints: [] };
}

/** @param {Elem} element @param {Point | null} at @returns {Control} */
function describeControl(element, at, role = roleOf(element)) {
  const group = role === 'radio' ? groupOf(element) : null;
  const record = ['blank space', 'backdrop', 'page'].includes(role) ? null : recordOf(element);
  return {
    ...namesInRoleOf(element, role), ...standingOf(element), id: identify(element), role, region: role === 'blank space' || role === 'backdrop' ? layerOf(element) : regionOf(element), sections: sectionsOf(element),
    group: group?.title ?? '', groupID: group ? identify(group.first) : 0,
    record: record && { id: identify(record.element), kind: record.kind, sure: record.sure, phrases: recordPhrases(record.element, element), hovered: record.element.matches(':hover') },
    holders: PASSIVE_ROLES.has(role) ? [closest(element, CELLS), record?.element, parentOf(element)].flatMap((holder) => (holder ? identify(holder) : [])) : [],
    box: plainBox((surfacesOf(element).find((surface) => surface.getBoundingClientRect().width > 4) ?? element).getBoundingClientRect()),
    pan: plainBox(screenBox()), at, listed: isInList(element), disabled: isSwitchedOff(element), slides: element.matches('[type=range]'),
  };
}

// Like `at`, these count from the screen's corner.
/** @param {Point} point */
const controlAtScreen = ({ x, y }) => controlOf(elementAt(x + visual.offsetLeft, y + visual.offsetTop) ?? document.documentElement);
fovea.describeAt = (point) => describeControl(controlAtScreen(point), point);

fovea.describeFocus = (ofOption) => {
  const focus = focusedElement() ?? document.body;
  if (focus === document.body && !focus.isContentEditable) return describeControl(focus, null, 'page');
  return describeControl(controlOf((ofOption && focus.ariaActiveDescendantElement) || focus), null);
};

// holdersOf returns the elements whose own text or value has a word, which markup may have parted.
/** @param {string} word */
function holdersOf(word) {
  /** @param {Maybe<string>} text */
  const has = (text) => !!text && text.toLowerCase().includes(word);
  const elements = everywhere('*');
  const found = elements.filter((element) => element.matches('input,textarea') && has(element.value));
  const open = /** @type {(Elem | ShadowRoot)[]} */ ([document.body, ...elements.flatMap((element) => shadowOf(element) ?? [])]);
  for (let at = open.pop(); at; at = open.pop()) {
    const inner = [...at.children].filter((child) => !child.matches('script,style') && has(child.textContent));
    for (const child of inner.toReversed()) open.push(child);
    if (isElement(at) && (inner.length ? [...at.childNodes].some((node) => isTextNode(node) && has(node.data)) : has(at.textContent))) found.push(at);
  }
  return found;
}

// nearHolders narrows many candidates to those that share a small block with a word.
/** @param {Elem[]} candidates @param {string} word */
function nearHolders(candidates, word) {
  const around = new Set();
  for (const holder of holdersOf(word)) for (let at = /** @type {Maybe<Elem>} */ (holder); at && !around.has(at); at = parentOf(at)) around.add(at);
  const groups = Map.groupBy(candidates, (candidate) => {
    let at = /** @type {Maybe<Elem>} */ (candidate);
    while (at && !around.has(at)) at = parentOf(at);
    return at;
  });
  return [...groups].flatMap(([block, members]) => (block && members.length <= FEW_CANDIDATES ? members : []));
}

/** @param {ControlQuery} query @returns {Elem[]} */
function candidatesFor({ role, words, rowWords, symbol }) {
  /** @param {string | undefined} word */
  const texts = (word) => (word ? holdersOf(word).map(controlOf) : []);
  const rows = () => (rowWords.length ? holdersOf(rowWords[0]).flatMap((holder) => rowAround(holder) ?? []) : []);
  const drawn = () => everywhere(`${DRAWN_LISTS},${DRAWN_TOGGLES}`).filter(drawnRole);
  /** @param {string} word */
  const marked = (word) => everywhere(['class', 'title', 'aria-label', 'data-action'].map((name) => `[${name}*="${CSS.escape(word)}" i]`).join())
    .filter((element) => element.childElementCount <= 1 && element.textContent.trim().length < 4).map((element) => controlOf(element.firstElementChild ?? element));
  /** @param {Elem} element */
  const isSign = (element) => (element.matches(ANY_CONTROL) || (!element.firstElementChild && hasHand(element))) && /^[^\p{L}\p{N}]+$/u.test(element.textContent.trim());
  switch (role) {
    case '': return words.length ? [...everywhere(ANY_CONTROL), ...drawn(), ...marked(words[0]), ...texts(words[0])]
      : symbol ? everywhere(`${ANY_CONTROL},span,div`).filter(isSign).map(controlOf) : [...everywhere(TAKES_ENTRY), ...drawn(), ...rows()];
    case 'checkbox': return [...everywhere(CONTROL_ROLES.checkbox), ...drawn()];
    case 'text': return words.length ? texts(words[0]) : everywhere('*').filter((element) => !element.firstElementChild && element.textContent.length < 4);
    case 'row': return rows();
    case 'record': return rowWords.length ? holdersOf(rowWords[0]).flatMap((holder) => recordOf(controlOf(holder))?.element ?? []) : [];
    case 'cell': return rowWords.length ? rows().flatMap((row) => [...row.querySelectorAll(CELLS)]) : everywhere(CELLS);
    case 'canvas': return everywhere('canvas');
    case 'icon': return everywhere(ICON_HOLDERS);
    case 'list': return [...everywhere(`${CONTROL_ROLES.list},${CONTROL_ROLES.button}`), ...drawn()];
    default: return Object.hasOwn(CONTROL_ROLES, role) ? everywhere(CONTROL_ROLES[role]) : [];
  }
}

// A count beside a word decides its ending.
/** @param {string} word */
const singular = (word) => word.replace(/(?<=..)s$/, '');

/** @param {string[]} texts @param {string[]} words */
function saysAll(texts, words) {
  const said = new Set(texts.join(' ').toLowerCase().split(/[^\p{L}\p{N}]+/u));
  return words.every((word) => said.has(word) || said.has(`${word}s`) || said.has(singular(word)));
}

// mayBeNamed rules out most of a page's links and buttons without asking for their style.
/** @param {Elem} element @param {string[]} words */
function mayBeNamed(element, words) {
  const text = element.textContent.toLowerCase();
  return !/\p{L}/u.test(text) || words.every((word) => text.includes(singular(word))) || !element.matches('a,button') || !!element.firstElementChild ||
    !!element.id || !!element.labels?.length || element.getAttributeNames().some((name) => name.startsWith('aria-') || TOOLTIPS.includes(name));
}

/** @param {ControlQuery} query */
function controlsFor(query) {
  const { role, words, rowWords } = query;
  let candidates = [...new Set(candidatesFor(query))].filter((element) => (role !== 'link' && role !== 'button' && element.localName === 'button') || mayBeNamed(element, words));
  if (candidates.length > FEW_CANDIDATES && rowWords.length && role) candidates = nearHolders(candidates, rowWords[0]);
  // An open menu's words must not be crowded out by those of a long list.
  if (candidates.length > MOST_DESCRIBED && !role) candidates = candidates.filter((element) => element.checkVisibility() || element.labels?.length).sort((a, b) => Number(!menuAround(a)) - Number(!menuAround(b)));
  const found = [];
  for (const element of candidates) {
    if (!element.checkVisibility() && !element.labels?.length) continue;
    if (role === 'record') {
      if (showsToPerson(element) && saysAll([shownWords(element)], rowWords) && found.push(element) === MOST_DESCRIBED) break;
      continue;
    }
    const names = () => [...Object.values(namesInRoleOf(element, roleOf(element))).flat(), query.groups && roleOf(element) === 'radio' ? groupOf(element).title : '',
      ...!role && isWordless(element) ? looksOf(element) : []];
    if ((role && roleOf(element) !== role) || (words.length && !saysAll(names(), words))) continue;
    if (controlOf(element) !== element || !showsToPerson(element)) continue;
    if (!role && found.length >= FEW_BEHIND && isBehindModal(element)) continue;
    const record = rowWords.length || query.unlisted ? recordOf(element) : null;
    if (query.unlisted && record?.sure && record.kind === 'row') continue;
    const around = () => [...(record ? [shownWords(record.element), ...entriesIn(record.element).map((entry) => String(entry.value))] : []), ...(role ? [] : sectionsOf(element))];
    if ((!rowWords.length || saysAll(around(), rowWords) || (!role && menuAround(element))) && found.push(element) === MOST_DESCRIBED) break;
  }
  return found;
}

// blankSpot finds an empty place, the given one if it can.
/** @param {ControlQuery} query */
function blankSpot({ role, spot, region }) {
  const spots = [spot, ...Array.from({ length: 361 }, (_, i) => ({ x: 95 - (i % 19) * 5, y: 5 + Math.floor(i / 19) * 5 }))];
  for (const at of spots.map((each) => spotIn(screenBox(), each))) {
    const element = controlOf(elementAt(at.x, at.y) ?? document.documentElement);
    if (roleOf(element) === role && layerOf(element) === region) return [{ own: describeControl(element, at) }];
  }
  return [];
}

/** @param {Elem} element */
function repetitionOf(element) {
  const role = roleOf(element);
  /** @param {Elem} each */
  const nameOfEach = (each) => namesOf(each).parts.join(' ') || namesOf(each).labels[0];
  const twins = Object.hasOwn(CONTROL_ROLES, role) ? everywhere(element.localName).filter((other) => other !== element && other.textContent === element.textContent &&
    isOnView(other) && roleOf(other) === role && nameOfEach(other) === nameOfEach(element)) : [];
  /** @param {Elem} each */
  const kindOfRow = (each) => closest(each, 'tr,li')?.localName;
  return { repeated: twins.length > 0, repeatedElsewhere: twins.length === 1 && kindOfRow(twins[0]) !== kindOfRow(element) };
}

fovea.controlsLike = (query) => {
  if (query.role === 'blank space' || query.role === 'backdrop') return blankSpot(query);
  const found = document.body ? controlsFor(query) : [];
  return [
    ...found.map((element) => ({ own: { ...describeControl(element, pointOn(element, query)), behind: isBehindModal(element), ...found.length < 4 && repetitionOf(element) } })),
    ...query.frames ? everywhere(FRAMES).filter((frame) => isOnShow(frame) && !isBehindModal(frame)).map(partFor) : [],
  ];
};

// namesLike lists what the page has in place of a missing control: any that share a word with it, and then others.
fovea.namesLike = ({ role: asked, region, unlisted, words, rowWords }) => {
  const role = asked === 'record' ? 'row' : asked;
  /** @type {Map<string, Substitute>} */
  const names = new Map();
  const selector = role === 'field' || role === 'list' ? HOLDS_VALUE : role === 'row' ? 'tbody > tr,[role=row],li' : Object.hasOwn(CONTROL_ROLES, role) ? CONTROL_ROLES[role] : null;
  for (const element of selector ? everywhere(selector).slice(0, 300) : []) {
    if (!showsToPerson(element) || regionOf(element) !== region || isBehindModal(element) || (unlisted && rowAround(element))) continue;
    const name = role === 'row' ? phrasesOf(element).slice(0, 3).map(({ text }) => text).join(' ') : namesOf(element).parts.join(' ') || namesOf(element).labels[0];
    if (!name || names.has(name)) continue;
    const { x, y, width, height } = surfacesOf(element)[0].getBoundingClientRect();
    const isAlike = (role === 'row' ? rowWords : words).some((word) => word.length > 2 && saysAll([name], [word]));
    names.set(name, { name, isAlike, box: { x: x - visual.offsetLeft, y: y - visual.offsetTop, w: width, h: height } });
  }
  return [...names.values()].sort((a, b) => Number(b.isAlike) - Number(a.isAlike)).slice(0, 9);
};

// scrollClear tries one place on the screen after another, since a bar may stick to any edge.
fovea.scrollClear = ({ id, spot }) => {
  const element = must(elementOf(id));
  for (const block of /** @type {const} */ (['center', 'start', 'end', 'center'])) {
    (surfacesOf(element)[0] ?? element).scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    if (pointOn(element, { spot, words: [], rowWords: [] })) return;
  }
};
