// What a person would call a control. Nothing here depends on fonts, sizes or positions.
// A code editor, and a date in sections, are each one field of several elements.
const WHOLE_FIELDS = '.CodeMirror,.cm-editor,.monaco-editor,.ace_editor,' +
  '[role=group]:has(> [role=spinbutton][contenteditable],> * > * > [role=spinbutton][contenteditable])';
const EDITABLE = '[contenteditable]:not([contenteditable=false])';
const PUSH_INPUTS = 'input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])';
// The first that fits is an element's role. These are the roles of browser/action.
/** @type {Record<string, string>} */
const CONTROL_ROLES = {
  'checkbox': 'input[type=checkbox],[role=checkbox],[role=switch]',
  'radio': 'input[type=radio],[role=radio]',
  'tab': '[role=tab]',
  'menu item': '[role^=menuitem]',
  'option': 'option,[role=option],[role=treeitem]',
  'field': `input:not([type=hidden],[type=checkbox],[type=radio],${PUSH_INPUTS}),textarea,${EDITABLE},${WHOLE_FIELDS},[role=textbox],[role=searchbox],[role=slider],[role=spinbutton]`,
  'list': 'select,[role=combobox],[aria-haspopup=listbox]',
  'link': 'a[href]:not([role=button]),[role=link]',
  'button': `button,summary,${PUSH_INPUTS},[role=button]`,
};
const ANY_CONTROL = Object.values(CONTROL_ROLES).join();
const HOLDS_VALUE = `${CONTROL_ROLES.field},${CONTROL_ROLES.list}`;
const TAKES_ENTRY = `${HOLDS_VALUE},${CONTROL_ROLES.checkbox},${CONTROL_ROLES.radio}`;
const SAYS_NOTHING = `script,style,noscript,template,title,desc,canvas,video,datalist,${FRAMES},input,${HOLDS_VALUE}`;
const ICON_HOLDERS = 'svg,img,i,[class*=icon i]';
const TOOLTIPS = ['title', 'data-tooltip-content', 'data-tooltip', 'data-original-title', 'data-bs-original-title', 'data-bs-title', 'data-tippy-content'];
const ICON_CLASS = /^(?:fa|ri|bi|mdi|ti|pi|ph|bx|la|lucide|octicon|dashicons|glyphicon|anticon|tabler-icon|icon|[a-z]+-icon)-(.+)/;
const ICON_STYLE = /^(?:solid|regular|light|thin|brands|fw|lg|sm|xs|xl|\d+x?|spin|before|only|button|btn|wrapper)$/;
const HAS_WORD = /[\p{L}\p{N}]/u;
const MOST_PHRASES = 80;

/** @param {Elem} around @param {string} selector @returns {Elem[]} */
const allIn = (around, selector) => [...around.querySelectorAll(selector)];

// plainWords drops the private characters of icon fonts, and times that count from now.
/** @param {Maybe<string>} text */
const plainWords = (text) => tidy((text ?? '').slice(0, LONGEST_WORDING).replace(/[\p{Co}\u200b\u00ad\ufeff]/gu, '')).replace(RELATIVE_TIME, '…');
/** @param {Elem} element */
const classesOf = (element) => element.getAttribute('class') ?? '';
/** @param {Elem} element */
const hasOwnWords = (element) => [...renderedChildren(element)].some((node) => (isTextNode(node) ? HAS_WORD.test(node.data) : isElement(node) && node.localName === 'mark'));
/** @param {Elem} element */
const isLigature = (element) => /material-(icons|symbols)|google-symbols/.test(classesOf(element));
/** @param {Elem} element */
const isCounter = (element) => /badge|count|label|pill/i.test(classesOf(element)) && /^\(?[\d.,]+[k+]?\)?$/i.test(element.textContent.trim());
/** @param {Elem} element */
const runsOn = (element, { display } = getComputedStyle(element)) => INLINE.test(display) && !element.matches(`br,${ANY_CONTROL}`) && !isCounter(element);

// phrasesOf lists the texts that show in an element, each the whole of the smallest element that holds it.
// Markup in the middle of a text, such as a search's highlight, does not part it.
const phrasesOf = recalling((root) => {
  /** @type {Phrase[]} */
  const phrases = [];
  /** @param {Elem} element @param {Phrase | null} outer */
  function visit(element, outer) {
    const joins = !!outer || hasOwnWords(element);
    let phrase = outer;
    const current = () => phrase ??= phrases[phrases.push({ element, text: '' }) - 1];
    for (const node of renderedChildren(element)) {
      if (phrases.length > MOST_PHRASES) return;
      if (isTextNode(node) && (phrase || /\S/.test(node.data))) current().text += node.data;
      if (!isElement(node) || node.matches(SAYS_NOTHING) || isLigature(node)) continue;
      const style = getComputedStyle(node);
      if (style.display === 'none' || style.visibility !== 'visible' || (!INLINE.test(style.display) && isTuckedAway(node, style))) continue;
      const isPart = joins && runsOn(node, style);
      if (!isPart && outer) outer.text += ' ';
      if (!isPart) phrase = outer;
      if (!node.matches(CLOCKS)) visit(node, isPart ? current() : null);
      else if (isPart) current().text += '…';
    }
  }
  visit(root, null);
  return phrases.map(({ element, text }) => ({ element, text: plainWords(text) })).filter(({ text }) => text);
});

/** @param {Maybe<Elem>} element */
const shownWords = (element) => (element ? phrasesOf(element).map(({ text }) => text).join(' ') : '');
// labelWords takes a label that is meant for screen readers too.
/** @param {Elem} label */
const labelWords = (label) => shownWords(label) || plainWords(wordsOf(label));

/** @param {Elem} element @returns {Elem[]} */
function labelsOf(element) {
  const root = element.getRootNode();
  const given = (element.getAttribute('aria-labelledby') ?? '').split(' ').flatMap((id) => root.getElementById?.(id) ?? []);
  // A form's fields shadow its own properties.
  const id = element.getAttribute('id');
  const around = isDrawnToggle(element) && closest(element, 'label');
  const tied = around ? [around] : element.matches('input,select,textarea,button') ? element.labels ?? [] : id && element.matches(ANY_CONTROL) ? root.querySelectorAll(`label[for="${CSS.escape(id)}"]`) : [];
  // A list's button is often labelled by itself too, which is its value.
  return [...new Set([...given, ...tied])].filter((label) => !contains(element, label));
}

// iconWords names an icon as its author did or, failing that, by a mark of its outline.
/** @param {Elem} holder */
function iconWords(holder) {
  const icons = [holder, ...allIn(holder, `${ICON_HOLDERS},use`)].filter((icon) => icon === holder || icon.localName === 'use' || isOnView(icon));
  for (const icon of icons) {
    const name = (isLigature(icon) && icon.textContent) || icon.getAttribute('data-icon') || /(.+)Icon$/.exec(icon.getAttribute('data-testid') ?? '')?.[1] ||
      [...icon.classList].map((each) => ICON_CLASS.exec(each)?.[1]).find((each) => each && !ICON_STYLE.test(each)) ||
      (icon.localName === 'use' && (icon.getAttribute('href') ?? icon.getAttribute('xlink:href'))?.split('#').pop()) ||
      (icon.localName === 'img' && /\/([a-z_-]+)\.(?:svg|png|gif)(?:\?|$)/i.exec(icon.src ?? '')?.[1]);
    if (name) return `${tidy(name.replace(/[-_]/g, ' '))} icon`;
  }
  const outline = iconShape(holder);
  return outline && `icon ${[...outline].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1679609, 0).toString(36)}`;
}

// columnOf counts from 1.
const columnOf = recalling(/** @returns {number} */ (cell) => {
  const before = cell.previousElementSibling;
  return Number(cell.getAttribute('aria-colindex')) || (before ? columnOf(before) + (Number(before.getAttribute('colspan')) || 1) : 1);
});
const headsOf = recalling((table) => {
  const row = table.querySelector(':scope > thead > tr:last-child,:scope > tbody:first-of-type > tr:first-child:has(> th + th)');
  return row ? [...row.children] : allIn(table, '[role=columnheader]').filter((head) => closest(head, TABLES) === table).reverse();
});

/** @param {Elem} cell */
function columnWords(cell) {
  const table = closest(cell, TABLES);
  const heads = table && headsOf(table);
  const head = heads?.find((each) => columnOf(each) === columnOf(cell) && each.parentElement !== cell.parentElement);
  return head ? phrasesOf(head).find(({ text }) => HAS_WORD.test(text))?.text ?? '' : '';
}

// entriesIn lists the controls that take an entry, without those that only serve another.
const entriesIn = recalling((around) => allIn(around, `${TAKES_ENTRY},${DRAWN_LISTS},${DRAWN_TOGGLES}`).filter((each) => isOnView(each) && (each.matches(TAKES_ENTRY) || drawnRole(each)) &&
  !each.matches('[aria-hidden=true]') && !each.parentElement?.closest(HOLDS_VALUE)));

// captionNear names a control that no label is tied to: by its column, its row's heading or the text that is its alone.
// What follows a field is its help or its value, unless it is a label.
/** @param {Elem} control @returns {{text: string, isLabel: boolean} | undefined} */
function captionNear(control) {
  const isToggle = control.matches(`${CONTROL_ROLES.checkbox},${CONTROL_ROLES.radio}`) || isDrawnToggle(control);
  const cell = closest(control, CELLS);
  const column = cell && columnWords(cell);
  if (isToggle && cell?.parentElement?.querySelectorAll(CELLS)[2] && (!column || !cell.previousElementSibling)) return undefined;
  if (column) return { text: column, isLabel: false };
  for (let at = parentOf(control), level = 0; at && at !== document.body && level < 8; at = parentOf(at), level++) {
    const around = at;
    const others = entriesIn(at).filter((other) => !contains(control, other) && !contains(other, control));
    if (others.length && !at.matches(ROWS)) break;
    const phrases = phrasesOf(at).filter(({ element, text }) => HAS_WORD.test(text) && !contains(around, closest(element, ANY_CONTROL)) && controlOf(element) !== control);
    const label = phrases.find(({ element }) => contains(around, closest(element, 'label,legend,th,dt')) && !closest(element, 'label')?.control);
    if (others.length) return label ? { text: label.text, isLabel: true } : undefined;
    if (isToggle && phrases.length > 1 && (at.matches(RECORD_ROWS) || !label)) return undefined;
    if (!label && phrases.length > 3) break;
    const caption = label ?? phrases.find(({ element }) => isToggle || control.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING);
    if (caption) return { text: caption.text, isLabel: !!label };
  }
  return undefined;
}

// chooserLabel is the label of a button that shows its own value, as a scripted list's does.
/** @param {Elem} button */
function chooserLabel(button) {
  const tied = labelsOf(button).find((label) => label.localName === 'label');
  if (tied || button.localName === 'input') return tied;
  const widget = button.closest('[class*=select i],[class*=dropdown i]');
  const box = [widget, widget?.parentElement].find((at) => at?.previousElementSibling?.localName === 'label');
  const label = /** @type {Maybe<Elem>} */ (box?.previousElementSibling);
  return label && !label.control && box?.querySelector(ANY_CONTROL) === button ? label : undefined;
}

// sentName is the name under which a form sends a field, if that is words.
/** @param {Maybe<Elem>} field */
const sentName = (field) => (/^(?:[a-z_[\]-]|\[\d\d?\])+$/i.test(field?.name ?? '') ? field?.name : '');

// listName is for a scripted list with no label. What it shows is its name, unless that is one of its options.
/** @param {Elem} list @param {string} shown */
function listName(list, shown) {
  const isChoice = allIn(list, `:is(${OPTION_LISTS}) *`).some((item) => tidy(item.textContent) === shown);
  return (isChoice && (sentName(list.querySelector('input[type=hidden]')) || plainWords(list.querySelector('[placeholder]')?.getAttribute('placeholder')))) || shown;
}

// declaredRole is undefined for what the page neither declares a control nor draws as one.
const declaredRole = recalling((element) => {
  const role = Object.keys(CONTROL_ROLES).find((each) => element.matches(CONTROL_ROLES[each]));
  return role === 'button' && element.localName !== 'input' && chooserLabel(element) ? 'list' : role ?? drawnRole(element);
});

// namesOf gives the texts that a control shows as its name, what else it is called, and what a model may call it besides.
const namesOf = recalling((element) => {
  /** @param {string} name */
  const attribute = (name) => plainWords(element.getAttribute(name));
  const role = declaredRole(element);
  const holdsValue = role === 'field' || role === 'list';
  const label = labelsOf(element).find(labelWords) ?? (role === 'list' ? chooserLabel(element) : undefined);
  // Its menu is no part of its name, nor is a tag that tells its state.
  const shown = phrasesOf(element).filter((phrase, i) => !contains(element, parentOf(closest(phrase.element, '[role=menu],[role=listbox],[role=group]') ?? element)) &&
    (i === 0 || !phrase.element.matches('.label,.badge,.tag,.chip') || isCounter(phrase.element))).map(({ text }) => text);
  const own = holdsValue ? [] : [...shown];
  if (element.matches(PUSH_INPUTS) && element.type !== 'file') own.push(attribute('value') || attribute('alt'));
  const parts = own.length || !label || !isOnShow(label) ? own : phrasesOf(label).map(({ text }) => text);
  const spoken = [label && !parts.length ? labelWords(label) : '', attribute('aria-label'), ...TOOLTIPS.map(attribute)];
  if (!holdsValue && role !== 'checkbox' && role !== 'radio' && element.type !== 'file') {
    if (!parts.some((text) => /\p{L}/u.test(text))) {
      const [inner] = allIn(element, '[aria-label],[title],img[alt]');
      const hidden = isLigature(element) || [...element.children].some(isLigature) ? '' : wordsOf(element);
      spoken.push(element.alt ?? '', inner?.ariaLabel || inner?.getAttribute('title') || inner?.alt || '', hidden, iconWords(element));
    }
    // "Change status: Draft" on a button that shows "Draft" is a name and a value.
    const [, name, value] = /^(.+?): (.+)$/.exec(attribute('aria-label')) ?? [];
    if (name && value === parts.join(' ') && element.matches('[aria-expanded],[aria-haspopup]')) return { parts: [], labels: [name], hints: parts };
    return { parts: parts.filter(Boolean), labels: spoken.map(plainWords).filter(Boolean), hints: [] };
  }
  const core = element.matches(WHOLE_FIELDS) ? element.querySelector('[aria-placeholder],[placeholder]') ?? element : element;
  const placeholder = ['placeholder', 'aria-placeholder', 'data-placeholder'].map((name) => plainWords(core.getAttribute(name))).find(Boolean);
  const isEditor = element.matches(`${EDITABLE},${WHOLE_FIELDS}`);
  const caption = parts.length ? undefined : captionNear(element);
  const value = role === 'list' ? element.selectedOptions?.[0]?.text ?? shown[0] : isPrivateField(element) ? '' : element.value ?? wordsOf(element);
  const lastResort = role === 'radio' ? iconWords(element) : role === 'checkbox' ? (closest(element, 'thead,[role=columnheader]') && 'all rows') || (drawnRole(element) && leadingWords(element)) : isEditor ? 'editor'
    : role === 'list' && element.localName !== 'select' ? listName(element, String(value ?? '')) : holdsValue && sentName(element);
  const name = !parts.length && (spoken[0] || spoken[1] || (caption?.isLabel && caption.text) || placeholder || caption?.text || spoken.find(Boolean) || lastResort);
  // An editor may drop its placeholder once it has text.
  return { parts, labels: name ? [name, ...core === element || name !== placeholder ? [] : [caption?.text || 'editor']] : [], hints: [...spoken, placeholder, caption?.text, role === 'checkbox' && !parts.length ? leadingWords(element) : '', String(value ?? '')].map(plainWords).filter(Boolean) };
});
