// The options of native lists, radio groups and scripted lists.
const RADIOS = 'input[type=radio],[role=radio]';
const LIST_ITEMS = '[role=option],[role^=menuitem],[role=treeitem]';
const OPTION_LISTS = '[role=listbox],[role=menu],[role=tree]';

/** @param {Elem} element */
function radioGroupNear(element) {
  /** @param {Elem} radio @returns {Elem[]} */
  const groupOf = (radio) => (radio.name
    ? [...radio.getRootNode().querySelectorAll(RADIOS)].filter((/** @type {Elem} */ other) => other.name === radio.name && other.form === radio.form)
    : everywhere(RADIOS, closest(radio, '[role=radiogroup],fieldset') ?? must(parentOf(radio))));
  const toggle = toggleNear(element);
  if (toggle?.matches(RADIOS) && (closest(element, `label,${RADIOS}`) || !closest(element, LIST_OPENERS))) return groupOf(toggle);
  if (closest(element, `a[href],button,input,textarea,${LIST_OPENERS},${OPTION_LISTS}`)) return null;
  const around = closest(element, 'fieldset,[role=radiogroup],[role=group]') ?? parentOf(element);
  const radios = around ? everywhere(RADIOS, around) : [];
  const isOneGroup = radios.length && groupOf(radios[0]).includes(must(radios.at(-1)));
  return isOneGroup && !around?.querySelector(`select,input:not(${RADIOS}),${LIST_OPENERS}`) ? groupOf(radios[0]) : null;
}

/** @param {Elem} radio */
const radioChoice = (radio) => ({
  id: identify(radio),
  label: captionOf(radio) || wordsOf(radio) || wordsOf(radio.nextSibling) || wordsOf(radio.nextElementSibling) || (radio.value ?? ''),
  disabled: isSwitchedOff(radio),
  chosen: isTicked(radio),
});

// scripted is the list in hand: its opener, the widget around that, and what showed before it opened.
/** @type {Scripted | null} */
let scripted = null;

/** @param {Elem} element */
const showsAtAll = (element) => element.checkVisibility({ visibilityProperty: true });

// Some libraries put the list's role on the whole widget, whose items are hidden until it is clicked.
/** @param {Maybe<Elem>} list */
function isFolded(list) {
  const items = list ? everywhere(LIST_ITEMS, list) : [];
  return items.length > 0 && !items.some(showsAtAll);
}

/** @param {Elem} element @returns {{id: ID, kind: ChooserKind, isOpen: boolean}} */
function beginScripted(element) {
  const around = closest(element, OPTION_LISTS) ?? (closest(element, LIST_OPENERS) ? null : closest(element, 'li')?.parentElement);
  const inList = isFolded(around) ? null : around;
  const opener = around ?? closest(element, LIST_OPENERS) ?? controlBehind(element);
  const widget = inList ?? surroundings(opener);
  const isOpen = !!inList || opener.ariaExpanded === 'true';
  const shown = new WeakSet(isOpen ? [] : everywhere('*').filter(showsAtAll));
  scripted = { opener, widget, list: inList, shown, labels: new Set(), showed: tidy(opener.innerText) };
  const isPlain = opener.matches('a[href],button,input:not([type=text],[type=search],:not([type])),textarea') && !opener.matches(LIST_OPENERS);
  return { id: identify(opener), kind: isPlain ? 'none' : 'scripted', isOpen };
}

fovea.chooserAt = (id) => {
  scripted = null;
  const element = must(elementOf(id));
  const control = closest(element, 'select') ?? controlBehind(element);
  const about = { id: identify(control), name: captionOf(control), disabled: isSwitchedOff(control) };
  if (control.matches('select')) return { ...about, kind: 'native', choices: nativeChoices(control) };
  if (control.list) return { ...about, kind: 'datalist', choices: suggestionsOf(control, '') };
  const radios = radioGroupNear(element);
  if (radios) return { ...about, kind: 'radio', disabled: false, choices: radios.map(radioChoice) };
  return { ...about, ...beginScripted(element) };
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
  const { opener, list, shown } = must(scripted);
  const owned = [opener, focusedElement()].flatMap((owner) => ['aria-controls', 'aria-owns']
    .flatMap((name) => (owner?.getAttribute(name) ?? '').split(' ')).map((id) => owner?.getRootNode().getElementById?.(id)));
  const scope = list ?? owned.find((element) => element && everywhere(LIST_ITEMS, element).length);
  const fresh = everywhere('*', scope ?? document).filter((element) => (scope || !shown.has(element)) && showsAtAll(element));
  /** @param {Elem} element */
  const hasOwnText = (element) => [...element.childNodes].some((node) => isTextNode(node) && node.data.trim());
  /** @param {Elem} element */
  const isStatus = (element) => closest(element, '[aria-live],[role=alert],[role=status]');
  for (const isItem of /** @type {ElemTest[]} */ ([(element) => element.matches(LIST_ITEMS), (element) => element.matches('li'), hasOwnText])) {
    const items = fresh.filter((element) => isItem(element) && !isStatus(element) && wordsOf(element));
    if (items.length) return items.filter((item, i) => !contains(item, items[i + 1]));
  }
  return [];
}

/** @param {Elem} item */
const isMarkedChosen = (item) => item.ariaSelected === 'true' || item.ariaChecked === 'true' ||
  item.classList.contains('checked') || !!item.querySelector('input:checked');

// widgetShows looks for a label in the widget, apart from its list.
/** @param {string} label @param {Elem[]} items */
function widgetShows(label, items) {
  const { widget, labels } = must(scripted);
  const walker = document.createTreeWalker(widget, NodeFilter.SHOW_TEXT);
  let text = everywhere('input', widget).map((input) => input.value).join(' ');
  while (walker.nextNode()) {
    const parent = must(walker.currentNode.parentElement);
    if (showsAtAll(parent) && !closest(parent, `select,${OPTION_LISTS}`) && !items.some((item) => contains(item, parent))) text += ` ${walker.currentNode.nodeValue}`;
  }
  // "Hosting Plus" does not show "Hosting".
  const longer = [...labels].filter((other) => other !== label && other.includes(label));
  return longer.reduce((rest, other) => rest.replaceAll(other, ''), tidy(text)).includes(label);
}

fovea.scriptedList = () => {
  const inHand = must(scripted);
  const items = scriptedItems().slice(0, MOST_CHOICES);
  const focus = focusedElement();
  const isSearch = focus && fieldKindOf(focus) === 'line' && !focus.readOnly && (contains(inHand.widget, focus) || !inHand.shown.has(focus));
  const labels = items.map((item) => tidy(item.innerText ?? item.textContent));
  labels.forEach((label) => inHand.labels.add(label));
  const takesSeveral = items.length > 0 && !!closest(items[0], '[aria-multiselectable=true]');
  inHand.takesSeveral ||= takesSeveral;
  return {
    choices: items.map((item, i) => {
      const label = labels[i];
      // A second click would take it out of the selection. Some lists mark what is only highlighted.
      const chosen = takesSeveral && (inHand.list ? isMarkedChosen(item) : (isMarkedChosen(item) || /selected/.test(item.className)) && widgetShows(label, items));
      return { id: identify(item), label, disabled: isSwitchedOff(item), chosen };
    }),
    isOpen: items.length > 0 || inHand.opener.ariaExpanded === 'true',
    search: isSearch ? focus.value : null,
  };
};

// scrollScripted moves on through a list that draws only the options in view. It reports whether there was more.
fovea.scrollScripted = async (fromTop) => {
  const { list, shown } = must(scripted);
  let area = /** @type {Maybe<Elem>} */ (scriptedItems()[0]);
  while (area && !(area.scrollHeight > area.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(area).overflowY))) area = parentOf(area);
  if (!area || area === document.body || area === document.documentElement || (!list && shown.has(area))) return false;
  const drawn = scriptedItems().reduce((sum, item) => sum + Number(item.offsetHeight), 0);
  const was = area.scrollTop;
  if (drawn > area.scrollHeight * 0.7) return false;
  area.scrollTo({ top: fromTop && was > 0 ? 0 : was + area.clientHeight, behavior: 'instant' });
  await fovea.nextFrame();
  await fovea.nextFrame();
  return area.scrollTop !== was;
};

// scriptedResult says whether a click on an option took. A menu's command leaves nothing to read.
fovea.scriptedResult = ({ id, label }) => {
  const item = elementOf(id);
  const { opener, widget, list, labels, showed } = must(scripted);
  const shows = tidy(opener.innerText || opener.value);
  // A closed list may show only part of a label, such as the code of a country.
  const isShortened = shows !== '' && shows !== showed && label.includes(shows) && !labels.has(shows);
  const isListed = !!item?.isConnected && showsAtAll(item);
  const isShownInWidget = widget.isConnected && widgetShows(label, isListed ? [item] : []);
  const isUnreadable = !widget.isConnected || !!item?.matches('[role=menuitem]') || (!!list && (!isListed || !item.matches(LIST_ITEMS)));
  return { took: isShownInWidget || isShortened || isUnreadable || (!!item && isMarkedChosen(item)), shows };
};
