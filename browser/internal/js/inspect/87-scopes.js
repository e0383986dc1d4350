// Where a control stands: in which row or card, under which headings, and in which part of the page.
const DECLARED_DIALOGS = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
/** @type {Record<string, string>} */
const REGIONS = {
  menu: '[role=menu],[role=listbox],[role=combobox] :is(a,[role=option])',
  navigation: 'nav,[role=navigation]',
  header: '[role=banner],header:not(:is(main,article,section,aside,form,li,[role=main]) *)',
  footer: '[role=contentinfo],footer:not(:is(main,article,section,aside,form,li,[role=main]) *)',
  sidebar: 'aside,[role=complementary]',
};
const TITLES = 'h1,h2,h3,h4,h5,h6,[role=heading],legend,caption';
const CARD_CLASS = /(?:^|\s)(?!\S*(?:form|field|nav|menu|dropdown|input|control|toolbar|grid|panel|header|footer))(?:\S*(?:card|item|tile|result|entry|record|product)|\S+row)(?:-root)?(?=\s|$)/i;
const MOST_CARD_PHRASES = 30;
const FIRST_ITEMS = 4;
// A block is not widened once it says this much, which leaves it room to grow.
const ENOUGH_PHRASES = 6;

// Many a dialog says what it is only by its class.
const isDialogBox = recalling((element) => element.matches(DECLARED_DIALOGS) ||
  (element !== document.body && /modal|drawer|dialog|overlay/i.test(classesOf(element)) && (element.matches('.modal,.dialog') ? !!fixedAround(element) : fixedAround(element) === element)));

/** @param {Elem} element */
function regionOf(element) {
  let region = '';
  for (let at = /** @type {Maybe<Elem>} */ (element); at; at = parentOf(at)) {
    const around = at;
    if (isDialogBox(around)) return 'dialog';
    region ||= Object.keys(REGIONS).find((name) => around.matches(REGIONS[name])) ?? '';
  }
  return region;
}

// phrasesBeside lists what a block says apart from a control and its labels.
/** @param {Elem} around @param {Elem} element */
function phrasesBeside(around, element) {
  const own = around === element ? [] : [element, ...labelsOf(element)];
  return phrasesOf(around).filter((phrase) => HAS_WORD.test(phrase.text) && !own.some((each) => contains(each, phrase.element)));
}

// laysOutField recognises a block that is there for one field, and begins with its name.
/** @param {Elem} around @param {Elem} element */
function laysOutField(around, element) {
  if (!element.matches(TAKES_ENTRY) && declaredRole(element) !== 'list' && !drawnRole(element)) return false;
  const { parts, labels } = namesOf(element);
  return phrasesOf(around).length > 0 && phrasesOf(around)[0].text === (parts[0] ?? labels[0]);
}

/** @param {Elem} block */
const likeBlocks = (block) => [block.previousElementSibling, block.nextElementSibling, block.previousElementSibling?.previousElementSibling,
  block.nextElementSibling?.nextElementSibling].filter((other) => !!other).filter((other) => (block.matches(RECORD_ROWS) ? other.localName === block.localName : shapeOf(other) === shapeOf(block)));

// rowAround returns the item of a list or table, or the card that is pressed as a whole, that an element is, or belongs to.
/** @param {Elem} element */
function rowAround(element) {
  for (let at = closest(element, RECORD_ROWS); at; at = closest(parentOf(at), RECORD_ROWS)) {
    const row = at;
    if (at.matches(`thead > *,tfoot > *,:is(nav,[role=navigation],[role=menu],[role=menubar],[role=tablist]) li`) || (at === element && declaredRole(at))) continue;
    if (at.querySelector('h1,[role=columnheader]') || phrasesOf(at).length > MOST_PHRASES || laysOutField(at, element) || isDialogBetween(element, at)) return null;
    if (at.matches('tr:not(:has(> * + *))') && entriesIn(at).length > 1) return null; // A form has opened in the table.
    // An item of a row's own menu says nothing of the row.
    if (phrasesBeside(at, element).some((phrase) => !contains(row, closest(phrase.element, CONTROL_ROLES.button)))) return at;
  }
  let card = declaredRole(element) ? parentOf(element) : element;
  if (hasHand(card)) while (card && hasHand(parentOf(card))) card = parentOf(card);
  else card = closest(card, '[draggable=true],[onclick]') ?? null;
  const says = card && !closest(card, `${ANY_CONTROL},label`) && !card.matches(PAGE_PARTS) && !card.querySelector(`h1,${HOLDS_VALUE}`) ? phrasesOf(card).length : 0;
  return says > 1 && says <= MOST_CARD_PHRASES && !isDialogBetween(element, parentOf(must(card)) ?? element) ? card : null;
}

/** @param {Elem} inner @param {Elem} outer */
function isDialogBetween(inner, outer) {
  for (let at = /** @type {Maybe<Elem>} */ (inner); at && at !== outer; at = parentOf(at)) if (isDialogBox(at)) return true;
  return false;
}

// recordOf returns an element's row or card. One that is only a short block around it is not `sure`.
// Widening stops at like siblings, so that a neighbour's words never count as this one's.
const recordOf = recalling((element) => {
  const row = rowAround(element);
  if (row) return { element: row, kind: 'row', sure: true };
  /** @type {Elem | null} */
  let block = null;
  for (let at = declaredRole(element) ? parentOf(element) : element; at && !at.matches(`${PAGE_PARTS},${Object.values(REGIONS).join()}`); at = parentOf(at)) {
    const card = at;
    const isLine = at.matches(RECORD_ROWS);
    if (isDialogBox(at) || (!isLine && entriesIn(at).filter((entry) => entry.matches(HOLDS_VALUE)).length > 1) || laysOutField(at, element)) break;
    const isCard = at.localName === 'article' || CARD_CLASS.test(classesOf(at));
    if (at.querySelector(`h1,${isLine ? '' : `textarea,${EDITABLE},`}${isCard ? ROWS : RECORD_ROWS}`) || phrasesOf(at).length > (isCard ? MOST_PHRASES : MOST_CARD_PHRASES)) break;
    const beside = phrasesBeside(at, element).filter((phrase) => !contains(card, closest(phrase.element, CONTROL_ROLES.button)));
    if (isLine && entriesIn(at).length) return { element: at, kind: 'row', sure: false };
    // What a labelled field shows inside its own box is its value.
    if (beside.length <= (at === element ? 1 : 0) || labelsOf(element).some((label) => !contains(card, label))) continue;
    const isTitled = regionOf(at) !== 'dialog' && beside.some((phrase) => closest(phrase.element, 'h3,h4,h5,h6'));
    if (isCard || isTitled) return { element: at, kind: 'card', sure: true };
    block = at;
    if (at.querySelector(TITLES) || likeBlocks(at).length || beside.length >= ENOUGH_PHRASES) break;
  }
  return block && { element: block, kind: 'card', sure: false };
});

// recordPhrases lists what a record says, and then what was entered into it apart from the element.
/** @param {Elem} record @param {Elem} element @returns {RecordPhrase[]} */
function recordPhrases(record, element) {
  const others = likeBlocks(record).map((other) => new Set(phrasesOf(other).map(({ text }) => text)));
  const said = phrasesOf(record).filter(({ text }) => HAS_WORD.test(text)).map(({ element: holder, text }) => {
    const cell = closest(holder, CELLS);
    return {
      text, column: cell && contains(record, cell) ? columnWords(cell) : '', own: element !== record && !element.matches(CELLS) && contains(element, holder),
      title: contains(record, closest(holder, TITLES)), pressable: contains(record, closest(holder, CONTROL_ROLES.button)),
      entered: !!drawnAround(holder) && drawnRole(must(drawnAround(holder))) === 'list',
      common: others.length > 0 && others.some((texts) => texts.has(text)),
    };
  });
  const entered = entriesIn(record).filter((entry) => entry !== element && entry.matches('input,textarea') && entry.matches(HOLDS_VALUE) && !isPrivateField(entry));
  return [...said, ...entered.map((entry) => ({ text: plainWords(entry.value), entered: true })).filter(({ text }) => text)];
}

/** @param {Elem} around */
const givenTitle = (around) => labelsOf(around).map(labelWords).find(Boolean) || plainWords(around.ariaLabel);

// wordsBeside returns the short text that stands right before or after an element.
/** @param {Elem} element @param {'previousSibling' | 'nextSibling'} side */
function wordsBeside(element, side) {
  /** @type {Node | null} */
  let node = element[side];
  while (node && !(isElement(node) ? isOnView(node) && node.localName !== 'br' : isTextNode(node) && HAS_WORD.test(node.data))) node = node[side];
  if (!node || isTextNode(node)) return plainWords(node?.data);
  const beside = /** @type {Elem} */ (node);
  return !beside.matches(`label[for],${ANY_CONTROL}`) && !beside.querySelector(ANY_CONTROL) && phrasesOf(beside).length <= 2 ? phrasesOf(beside)[0]?.text ?? '' : '';
}

// isPeer recognises another record of the same list. The first item of a menu does name the others.
/** @param {Elem} other @param {Elem} block */
const isPeer = (other, block) => regionOf(block) !== 'navigation' && !other.querySelector('th') &&
  (block.matches(RECORD_ROWS) ? other.localName === block.localName : !!block.classList[0] && shapeOf(other) === shapeOf(block));

// sectionsOf lists the headings that an element stands under, the nearest first, and last the words beside it.
/** @param {Elem} element */
function sectionsOf(element) {
  const before = wordsBeside(element, 'previousSibling');
  const titles = [];
  /** @type {Elem[]} */
  const peers = [];
  for (let at = element, around = parentOf(at); around && at !== document.body && !isDialogBox(at); at = around, around = parentOf(at)) {
    let title = at.previousElementSibling;
    // A heading may lie in a wrapper of its own. One in a block like this one belongs to that block.
    for (let steps = 0; title && !title.matches(TITLES); title = ++steps < LONG_LIST ? title.previousElementSibling : null) {
      if (shapeOf(title) !== shapeOf(at) && title.querySelector(TITLES) && !title.querySelector(TAKES_ENTRY) && phrasesOf(title).length <= 4) break;
    }
    const lead = around.firstElementChild;
    if (!title && !(before && at === element) && lead && lead !== at && around !== document.body && !isPeer(lead, at) && !lead.matches('label[for]') && !lead.querySelector(TAKES_ENTRY) && phrasesOf(lead).length <= 2) title = lead;
    // A menu that is known by its first item may get a new one before that.
    if (title && title === lead && !title.matches(TITLES) && regionOf(around) === 'navigation') peers.push(...[...around.children].slice(1, FIRST_ITEMS).filter((item) => item !== at && isOnView(item)));
    if (title && isOnView(title)) titles.push(phrasesOf(title.matches(TITLES) ? title : title.querySelector(TITLES) ?? title)[0]?.text);
    titles.push(givenTitle(around));
  }
  return [...new Set([...titles.filter(Boolean).slice(0, 8), before || wordsBeside(element, 'nextSibling'), ...peers.map((item) => phrasesOf(item)[0]?.text)])].filter((title) => !!title && HAS_WORD.test(title));
}

// groupOf returns the radio buttons that one belongs with, and what they are a choice of.
/** @param {Elem} radio */
function groupOf(radio) {
  /** @param {Elem} around */
  const radiosIn = (around) => allIn(around, CONTROL_ROLES.radio).filter((other) => other.name === radio.name);
  let around = closest(radio, '[role=radiogroup]') ?? parentOf(radio);
  while (around && around !== document.body && radiosIn(around).length < 2) around = parentOf(around);
  const radios = around ? radiosIn(around).filter(showsToPerson) : [];
  const choices = new Set(radios.flatMap((each) => namesOf(each).parts));
  return { first: radios[0] ?? radio, title: (around && givenTitle(around)) || sectionsOf(radios[0] ?? radio).find((title) => !choices.has(title)) || '' };
}
