// The options of native lists and scripted lists.
const LIST_ITEMS = '[role=option],[role^=menuitem],[role=treeitem]';
const OPTION_LISTS = '[role=listbox],[role=menu],[role=tree]';
const TICK = /^[✓✔] ?| ?[✓✔]$/;
const PLACEHOLDERS = '[class*=placeholder i],[id*=placeholder i],.default';

// scripted is the list in hand: its opener, the widget around that, and what showed before it opened.
/** @type {Scripted | null} */
let scripted = null;

// Some libraries put the list's role on the whole widget, whose items are hidden until it is clicked.
/** @param {Maybe<Elem>} list */
function isFolded(list) {
  const items = list ? everywhere(LIST_ITEMS, list) : [];
  return items.length > 0 && !items.some(showsAtAll);
}

// listOwnedBy returns the list that a control names as its own, if that shows. One that draws only the options
// in view may name a list of no size, for screen readers, beside the options that a person sees.
/** @param {Elem} owner */
function listOwnedBy(owner) {
  const owned = ['aria-controls', 'aria-owns'].flatMap((name) => (owner.getAttribute(name) ?? '').split(' '))
    .map((id) => /** @type {Maybe<Elem>} */ (owner.getRootNode().getElementById?.(id)));
  const list = owned.find((element) => element && everywhere(LIST_ITEMS, element).some(showsAtAll));
  return list && !hasArea(list) && getComputedStyle(list).overflow === 'hidden' ? parentOf(list) : list;
}

// openerAt finds the opener of an open list, from a point in that list or on the backdrop over the opener.
/** @param {Elem} element @param {Point} point */
const openerAt = (element, { x, y }) => everywhere('[aria-controls],[aria-owns],[aria-expanded=true]').find((opener) => {
  const isBeside = opener.ariaExpanded === 'true' && contains(parentOf(opener), element);
  const list = opener.matches(LIST_OPENERS) && (listOwnedBy(opener) ?? (isBeside ? closest(element, OPTION_LISTS) : null));
  if (!list) return false;
  return contains(list, element) ? popupAround(element, opener) : isBackdrop(element) && holds(frameOf(opener).getBoundingClientRect(), x, y);
});

/** @param {Maybe<Elem>} element @returns {[Elem, number][]} */
const scrollsAround = (element) => (element ? [[element, element.scrollTop], ...scrollsAround(parentOf(element))] : []);

// scrollBack undoes what opening a list, or reaching an option, did to the page, so that the next field is where it was seen.
fovea.scrollBack = () => {
  for (const [area, top] of must(scripted).scrolls) area.scrollTo({ top, behavior: 'instant' });
};

/** @param {Elem} opener @param {Maybe<Elem>} list @param {boolean} isOpen */
function beginScripted(opener, list, isOpen) {
  const shown = new Set(everywhere('*').filter((element) => showsAtAll(element) && !(isOpen && popupAround(element, opener))));
  scripted = { opener, widget: list ?? surroundings(opener), list, shown, labels: new Set(), showed: textIn(opener) || tidy(opener.innerText), held: [], chosen: isOpen ? [] : choicesShown(opener), scrolls: scrollsAround(opener) };
  // What has been typed into an open list is no choice yet.
  scripted.held = valuesShown(scripted).filter((value) => !isOpen || isReadOnly(opener) || value !== opener.value);
}

/** @param {Elem} element @param {Point} point @returns {Omit<Chooser, 'name' | 'disabled'>} */
function scriptedAt(element, point) {
  const owner = openerAt(element, point);
  const framed = widgetAround(element);
  const own = closest(element, `${COMBOBOXES},${OPTION_LISTS}`) ?? framed ?? closest(element, LIST_OPENERS);
  const around = own ? (own.matches(OPTION_LISTS) ? own : null) : closest(element, 'li')?.parentElement;
  const drawn = own ? null : drawnAround(element);
  const list = owner || drawn || isFolded(around) ? null : around;
  const opener = owner ?? drawn ?? around ?? own ?? controlBehind(element);
  const isOpen = !!list || (opener === drawn ? isOnShow(must(opener.nextElementSibling)) : opener.ariaExpanded ? opener.ariaExpanded === 'true' : !!listOwnedBy(opener));
  beginScripted(opener, list, isOpen);
  const isPlain = opener.matches('a[href],button,input:not([type=text],[type=search],:not([type])),textarea') && !opener.matches(LIST_OPENERS);
  return { id: identify(opener), kind: isPlain ? 'none' : 'scripted', isOpen, isBeside: opener === framed && !contains(opener, element) };
}

fovea.chooserAt = ({ x, y }) => {
  scripted = null;
  const point = { x: x + visual.offsetLeft, y: y + visual.offsetTop };
  const element = elementAt(point.x, point.y) ?? document.documentElement;
  const control = closest(element, 'select') ?? controlBehind(element);
  const about = { id: identify(control), name: captionOf(control), disabled: isSwitchedOff(control) };
  if (control.matches('select')) return { ...about, kind: 'native', takesSeveral: control.multiple, choices: nativeChoices(control) };
  if (control.list) return { ...about, kind: 'datalist', choices: suggestionsOf(control, '') };
  const radios = radioGroupNear(element);
  if (radios) return { ...about, kind: 'radio', disabled: false, choices: radioChoices(radios) };
  if ((control.matches(TOGGLES) || isDrawnToggle(drawnAround(element) ?? element)) && !closest(control, `${OPTION_LISTS},${LIST_OPENERS},li`)) return { ...about, kind: 'toggle' };
  return { ...about, ...scriptedAt(element, point), isCell: isGridCell(control) && !closest(control, LIST_OPENERS) };
};

// restartScripted is for a list that was open, with nothing to say so, and that a click has closed.
fovea.restartScripted = () => {
  const { opener, shown } = must(scripted);
  const wasOpen = [...shown].some((element) => !showsAtAll(element) && element.matches(`${LIST_ITEMS},li,[tabindex]`));
  if (wasOpen) beginScripted(opener, null, false);
  return wasOpen;
};

fovea.clearNative = (id) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  select.selectedIndex = -1;
  announce(select);
};

// chooseNative reports whether the option stayed chosen.
fovea.chooseNative = async (id) => {
  const option = /** @type {HTMLOptionElement} */ (elementOf(id));
  const select = must(option.closest('select'));
  select.focus({ preventScroll: true });
  if (!option.selected) {
    option.selected = true;
    announce(select);
  }
  await null;
  return !select.isConnected || [...select.selectedOptions].some(({ label }) => label === option.label);
};

// scriptedItems finds the options by their roles or, in a list without any, as what has newly appeared.
function scriptedItems() {
  const inHand = must(scripted);
  const { opener, list, shown } = inHand;
  const focus = focusedElement();
  const scope = list ?? listOwnedBy(opener) ?? (opener.isConnected && drawnRole(opener) ? opener.nextElementSibling : null) ?? (focus && listOwnedBy(focus));
  const fresh = everywhere('*', scope ?? document).filter((element) => (scope || !shown.has(element)) && showsAtAll(element));
  /** @param {Elem} element */
  const hasOwnText = (element) => [...element.childNodes].some((node) => isTextNode(node) && node.data.trim());
  /** @param {Elem} element */
  const isUnseen = (element) => closest(element, LIVE_REGIONS) || !hasArea(element) ||
    (!hasArea(must(parentOf(element))) && getComputedStyle(must(parentOf(element))).overflow === 'hidden');
  /** @type {ElemTest[]} */
  const tests = [(element) => element.matches(LIST_ITEMS), (element) => element.matches('li'), hasOwnText];
  // Once a list has shown how it marks its options, other words in it are such as "No results".
  for (const isItem of tests.slice(0, inHand.tests)) {
    const all = fresh.filter((element) => isItem(element) && !isUnseen(element) && element.textContent.trim());
    // The tick in an option is no option of its own.
    const items = all.filter((item, i) => !contains(all[i - 1], item) || HAS_WORD.test(item.textContent));
    if (!items.length) continue;
    inHand.tests = tests.indexOf(isItem) + 1;
    return items.filter((item, i) => !contains(item, items[i + 1]));
  }
  return [];
}

// partsOf has an option and, if that is only its words, the elements around it that may bear its state.
/** @param {Elem} item @returns {Elem[]} */
function partsOf(item) {
  const parent = parentOf(item);
  if (!parent || item.matches(`${LIST_ITEMS},li`)) return [item];
  const growth = parent.getBoundingClientRect().height / item.getBoundingClientRect().height;
  return [item, ...growth < (parent.textContent.trim() === item.textContent.trim() ? 3 : 1.5) ? partsOf(parent) : []];
}

// A tick is more than a selection, which in some lists marks what is only highlighted.
/** @param {Elem} item */
const hasTick = (item) => partsOf(item).some((part) => part.matches('[aria-checked=true],.checked') || part.querySelector('input:checked'));
/** @param {Elem} item */
const isMarkedChosen = (item) => hasTick(item) || partsOf(item).some((part) => part.ariaSelected === 'true');

// valuesShown lists the texts of a widget, apart from its list and its label. Among them is each of its choices.
/** @param {Pick<Scripted, 'opener' | 'widget' | 'labels' | 'popup'>} list */
function valuesShown({ opener, widget, labels, popup }) {
  /** @param {Elem} element */
  const isAside = (element) => element === popup || (element !== opener && element.matches(`select,legend,${LIST_ITEMS},${LIVE_REGIONS}`)) ||
    (element.matches('label') && !contains(element, opener));
  const texts = [...textNodesIn(widget, isAside).map((node) => node.data), ...linesShownIn(opener, isAside),
    ...everywhere('input:not([type=checkbox],[type=radio])', widget).filter((input) => isShown(input) && !contains(popup, input)).map(textIn)].map(tidy);
  return [...new Set(texts.flatMap((text) => (labels.has(text) ? text : [text, ...text.split(', ')])))].filter(Boolean);
}

// choicesShown reads a closed list whose options are not known, as a person does. A placeholder is no choice.
/** @param {Elem} opener */
function choicesShown(opener) {
  /** @param {Elem} element */
  const isAside = (element) => element.matches(`legend,${OPTION_LISTS},${LIST_ITEMS},${LIVE_REGIONS},${PLACEHOLDERS}`);
  if (opener.matches('[data-placeholder=""]')) return [];
  const texts = textNodesIn(opener.matches('input') ? frameOf(opener) : opener, isAside).map((node) => tidy(node.data));
  return [...texts, opener.matches('input') ? textIn(opener) : ''].filter((text) => /[\p{L}\p{N}]/u.test(text));
}

// clearerOf says what a list still holds, and finds the button in its box that takes a choice out.
fovea.clearerOf = (id) => {
  const opener = must(elementOf(id));
  const button = everywhere('*', frameOf(opener)).find((element) => element !== opener && !contains(element, opener) && showsAtAll(element) &&
    !closest(element, OPTION_LISTS) && /clear|remove|delete|close|cancel/i.test(attributesOf(element)) && !/[\p{L}\p{N}]{2}/u.test(element.innerText ?? ''));
  return { holds: choicesShown(opener), id: button ? identify(button) : 0 };
};

// showsLabel allows for a label among other words, but "Hosting Plus" does not show "Hosting".
/** @param {Scripted} list @param {string} label */
function showsLabel(list, label) {
  const values = valuesShown(list);
  const longer = [...list.labels].filter((other) => other !== label && other.includes(label));
  return values.includes(label) || longer.reduce((rest, other) => rest.replaceAll(other, ''), values.join(' ')).includes(label);
}

fovea.scriptedIsOpen = () => {
  const { opener, popup, wasExpanded } = must(scripted);
  // A list that is fading out still shows.
  if (wasExpanded) return opener.isConnected && opener.ariaExpanded === 'true';
  return popup ? isShown(popup) && popup.textContent.trim() !== '' : opener.ariaExpanded === 'true';
};

fovea.scriptedList = () => {
  const inHand = must(scripted);
  const items = scriptedItems().slice(0, MOST_CHOICES);
  const focus = focusedElement();
  const isSearch = focus && fieldKindOf(focus) === 'line' && !isReadOnly(focus) && (contains(inHand.widget, focus) || !inHand.shown.has(focus));
  if (items.length && !inHand.list) inHand.popup = popupAround(items[0], inHand.opener) ?? parentOf(items[0]);
  const takesSeveral = items.length > 0 && (!!closest(items[0], '[aria-multiselectable=true]') || items[0].matches('[role=menuitemcheckbox]'));
  inHand.takesSeveral ||= takesSeveral;
  inHand.wasExpanded ||= inHand.opener.ariaExpanded === 'true';
  const choices = items.map((item) => {
    const lines = linesShownIn(item);
    const label = (lines.join(' ') || wordsOf(item)).replace(TICK, '') || wordsOf(item);
    inHand.labels.add(label);
    const classes = partsOf(item).map((part) => part.getAttribute('class')).join(' ');
    // A second click could take it out of the selection.
    const chosen = inHand.list ? takesSeveral && isMarkedChosen(item)
      : hasTick(item) || ((isMarkedChosen(item) || /selected/.test(classes)) && inHand.held.includes(label));
    return { id: identify(item), label, aliases: lines.length > 1 ? [lines[0]] : [], disabled: isSwitchedOff(item) || /(^|[ _-])disabled( |$)/.test(classes), chosen };
  });
  return { choices, held: inHand.chosen, isOpen: items.length > 0 || inHand.opener.ariaExpanded === 'true', search: isSearch ? focus.value : null };
};

// scrollScripted moves on through a list that draws only the options in view, or that loads more at
// its end. It reports whether there may be more.
fovea.scrollScripted = async (fromTop) => {
  const { list, shown } = must(scripted);
  const items = scriptedItems();
  let area = /** @type {Maybe<Elem>} */ (items[0] && parentOf(items[0]));
  while (area && !(area.scrollHeight > area.clientHeight + 4 && /auto|scroll|hidden/.test(getComputedStyle(area).overflowY) && area.clientHeight > Number(items[0].offsetHeight))) area = parentOf(area);
  if (!area || area === document.body || area === document.documentElement || (!list && shown.has(area))) return false;
  const was = area.scrollTop;
  const drawnEnd = must(items.at(-1)).getBoundingClientRect().bottom - area.getBoundingClientRect().top;
  area.scrollTo({ top: fromTop && was > 0 ? 0 : was + Math.max(area.clientHeight, drawnEnd), behavior: 'instant' });
  await fovea.nextFrame();
  await fovea.nextFrame();
  return area.scrollTop !== was;
};

// scriptedResult says whether a click on an option took. A menu's command leaves nothing to read.
fovea.scriptedResult = ({ id, label }) => {
  const item = elementOf(id);
  const inHand = must(scripted);
  const { opener, widget, list, labels, showed, held } = inHand;
  const shows = textIn(opener) || tidy(opener.innerText);
  const values = widget.isConnected && !list ? valuesShown(inHand) : [];
  // A closed list may show only part of a label, such as the code of a country.
  const isShortened = [shows, ...values].some((value) => value && value !== showed && !held.includes(value) && label.includes(value) && !labels.has(value));
  const isListed = !!item?.isConnected && showsAtAll(item);
  const isHeld = (values.length > 0 && showsLabel(inHand, label)) || isShortened || (isListed && isMarkedChosen(item));
  const isUnreadable = !widget.isConnected || !!item?.matches('[role=menuitem]') || (!!list && (!isListed || !item.matches(LIST_ITEMS)));
  inHand.takesSeveral ||= held.some((value) => value !== label && labels.has(value) && values.includes(value) && values.includes(label));
  return { took: isHeld || isUnreadable || (!!item && isMarkedChosen(item)), isHeld, shows };
};
