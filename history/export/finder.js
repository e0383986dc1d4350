/* exported controlsCalled */
/**
 * Runs in the page, as a selector engine. It returns the controls that a person would call by some words.
 * @param {string} selector A Wanted, as JSON.
 */
function controlsCalled(selector) {
  const wanted = /** @type {Wanted} */ (JSON.parse(selector));
  const PUSHED = 'input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])';
  const EDITORS = '.CodeMirror,.cm-editor,.monaco-editor,.ace_editor';
  const ROWS = 'tr,li,[role=row],[role=listitem]';
  const TITLES = 'h1,h2,h3,h4,h5,h6,[role=heading],legend,caption';
  const CONTROLS = {
    'checkbox': 'input[type=checkbox],[role=checkbox],[role=switch]', 'radio': 'input[type=radio],[role=radio]', 'tab': '[role=tab]',
    'menu item': '[role^=menuitem]', 'option': 'option,[role=option],[role=treeitem]',
    'field': `input:not([type=hidden],${PUSHED}),textarea,[contenteditable]:not([contenteditable=false]),${EDITORS},[role=textbox],[role=searchbox],[role=slider],[role=spinbutton]`,
    'list': 'select,[role=combobox],[aria-haspopup=listbox]', 'link': 'a[href]:not([role=button]),[role=link]', 'button': `button,summary,${PUSHED},[role=button]`,
  };
  const ANY_CONTROL = Object.values(CONTROLS).join();
  const REGIONS = {
    menu: '[role=menu]', navigation: 'nav,[role=navigation]', sidebar: 'aside,[role=complementary]',
    header: '[role=banner],header:not(:is(main,article,section,aside,form,li,[role=main]) *)',
    footer: '[role=contentinfo],footer:not(:is(main,article,section,aside,form,li,[role=main]) *)',
  };

  /** @type {(root: ParentNode) => Element[]} */
  const allIn = (root) => [...root.querySelectorAll('*')].flatMap((element) => [element, ...element.shadowRoot ? allIn(element.shadowRoot) : []]);
  /** @type {(element: Element | null | undefined) => Element[]} */
  const upFrom = (element) => (element ? [element, ...upFrom(element.parentElement ?? /** @type {ShadowRoot | null} */ (element.parentNode)?.host)] : []);
  const isShown = (/** @type {Element} */ element) => element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width > 1;
  const labelsOf = (/** @type {Element} */ element) => [.../** @type {HTMLInputElement} */ (element).labels ?? (element.id ? document.querySelectorAll(`label[for="${CSS.escape(element.id)}"]`) : []), ...element.ariaLabelledByElements ?? []];
  const bare = (/** @type {string} */ text) => text.replace(/[\p{Co}\u200b\u00ad\ufeff]/gu, '').replace(/\s+/g, ' ').trim().toLowerCase()
    .replace(/^[*•·|‹«←\s]+(?=.)|(?<=.)(?:[*:•·|›»→▾▼▲▴⌄\s]|\((?:required|optional)\))+$/g, '');
  /** An ellipsis stands for a time, and a count beside the words is no part of them. @param {string} words @param {(string | null | undefined)[]} names */
  function isAmong(words, names) {
    const whole = new RegExp(`^(?:\\d[\\d,]*\\+? )?${bare(words).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.+').replaceAll(' ', ' ?')}(?: ?\\(\\d[\\d,]*\\+?\\))?$`);
    const recounted = (/** @type {string} */ name) => name.replace(/s?(?= ?\(\d[\d,]*\+?\)$)/, words.endsWith('s') ? 's' : '');
    return names.some((name) => name && (whole.test(bare(name)) || whole.test(recounted(bare(name)))));
  }

  /** The texts that show in an element: each element's own, and those that follow one another as one. @param {Element} root */
  function textsOf(root) {
    const shown = (/** @type {Element} */ element) => element === root || isShown(element) || getComputedStyle(element).display === 'contents';
    /** @type {(element: Element) => string[]} */
    const phrases = (element) => {
      const nodes = [...(element.shadowRoot ?? element).childNodes].filter((node) => node instanceof Text || (node instanceof Element && shown(node) && !node.matches('select,textarea,svg')));
      const own = nodes.map((node) => (node instanceof Element ? phrases(node) : [node.textContent ?? '']));
      const hasWords = nodes.some((node) => (node instanceof Text ? /[\p{L}\p{N}]/u.test(node.data) : node.nodeName === 'MARK'));
      if (hasWords) others.push(nodes.filter((node) => node instanceof Text).map((node) => node.data).join(''));
      return hasWords ? [own.map((some) => some.join(' ')).join('')] : own.filter((_, i) => nodes[i] instanceof Element).flat();
    };
    /** @type {string[]} */
    const others = [];
    const parts = phrases(root);
    return [...others, parts.join(' '), root.textContent, ...parts.flatMap((_, i) => [1, 2, 3].map((length) => parts.slice(i, i + length).join(' ')))];
  }

  /** @param {Element} element */
  function iconsOf(element) {
    const outline = [...element.querySelectorAll('svg path,svg use')].map((shape) => shape.getAttribute('d') ?? shape.getAttribute('href')?.split('#').pop()).join(' ').slice(0, 2000);
    const mark = [...outline].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1679609, 0).toString(36);
    return [element, ...element.querySelectorAll('svg,use,img,i,[class*=icon i]')].flatMap((icon) => [
      ...[...icon.classList].map((name) => /^(?:[a-z]+-)+?(.+)/.exec(name)?.[1]), ...[...icon.classList].map((name) => name.split('icon-')[1]), icon.getAttribute('data-icon'), icon.textContent,
      icon.getAttribute('data-testid')?.replace(/Icon$/, ''), icon.getAttribute('href')?.split('#').pop(), /([^/]+)\.\w+$/.exec(icon.getAttribute('src') ?? '')?.[1],
    ]).map((name) => name && `${name.replace(/[-_]/g, ' ')} icon`).concat(`icon ${mark}`);
  }

  /** The text beside a field that has no label. @param {Element} field */
  function captionsOf(field) {
    const cell = field.closest('td,th,[role=cell],[role=gridcell]');
    const head = cell?.closest('table,[role=table],[role=grid]')?.querySelector('tr,[role=row]')?.children[[...cell.parentElement?.children ?? []].indexOf(cell)];
    const own = upFrom(field).slice(1, 9).filter((around) => ![...around.querySelectorAll('input,textarea,select')].some((other) => isShown(other) && !field.contains(other)));
    return [...head ? textsOf(head) : [], ...field === cell ? [] : own.slice(-1).flatMap(textsOf)];
  }

  /** The names of an element, from the surest to the least sure. @type {((element: Element) => (string | null | undefined)[])[]} */
  const namings = [
    (element) => [...['field', 'list', 'cell'].includes(wanted.role) ? [] : textsOf(element), ...labelsOf(element).flatMap(textsOf), element.matches(PUSHED) ? element.getAttribute('value') : ''],
    (element) => [element, ...element.querySelectorAll('[aria-label],[title],img[alt]')].flatMap((each) => [...each.attributes])
      .filter(({ name }) => /^(aria-label|alt|.*title|.*placeholder|data-tooltip.*|data-tippy-content)$/.test(name)).map(({ value }) => value),
    (element) => (['field', 'list', 'checkbox', 'radio', 'cell'].includes(wanted.role) ? [...captionsOf(element), element.getAttribute('name'), element.matches(`[contenteditable],${EDITORS}`) ? 'editor' : ''] : iconsOf(element)),
  ];

  /** @param {Element} element */
  function regionOf(element) {
    const isDialog = (/** @type {Element} */ box) => box.matches('dialog,[role=dialog],[role=alertdialog],[aria-modal=true]') ||
      (box !== document.body && /modal|drawer|dialog|overlay/i.test(box.getAttribute('class') ?? '') &&
        (box.matches('.modal,.dialog') ? upFrom(box) : [box]).some((around) => getComputedStyle(around).position === 'fixed'));
    return upFrom(element).some(isDialog) ? 'dialog' : upFrom(element).flatMap((around) => Object.entries(REGIONS).filter(([, kind]) => around.matches(kind)))[0]?.[0];
  }

  /** A row or card never takes in a neighbour like itself. @param {Element} element */
  function isInRecord(element) {
    const phrases = wanted.row ?? wanted.card ?? [];
    const shapeOf = (/** @type {Element | null} */ block) => [block, block?.firstElementChild].map((at) => `${at?.localName}.${at?.classList[0]}`).join();
    const holdsAll = (/** @type {Element} */ block) => phrases.every((words) => isAmong(words, [...textsOf(block), ...[...block.querySelectorAll('input')].map(({ value }) => value)]));
    const rows = upFrom(element).filter((around) => around.matches(ROWS));
    if (!phrases.length || wanted.role === 'row') return !phrases.length || holdsAll(element);
    if (wanted.row && rows.length) return rows.slice(0, 2).some((row) => !row.querySelector('tr') && holdsAll(row));
    const blocks = upFrom(element).slice(1, 8);
    const widest = blocks.findIndex((block) => block.childElementCount > 1 && [block.previousElementSibling, block.nextElementSibling].some((other) => shapeOf(other) === shapeOf(block)));
    return blocks.slice(0, widest < 0 ? 4 : widest + 1).some(holdsAll);
  }

  /** How far out the heading of the wanted section is, or -1. @param {Element} element */
  const distanceToSection = (element) => upFrom(element).findIndex((at) => {
    const before = [...at.parentElement?.children ?? []].filter((other) => other.compareDocumentPosition(at) & Node.DOCUMENT_POSITION_FOLLOWING);
    const titles = [before.findLast((other) => other.matches(TITLES) || other.querySelector(TITLES)), before[0]].flatMap((title) => (title ? textsOf(title) : []));
    return isAmong(wanted.section ?? '', [...titles, at.ariaLabel, ...labelsOf(at).flatMap(textsOf)]);
  });

  /** @param {Element} element */
  function hasRole(element) {
    const declared = Object.entries(CONTROLS).find(([, kind]) => element.matches(kind))?.[0];
    switch (wanted.role) {
      case 'row': return element.matches(ROWS) ? !element.querySelector('tr') : getComputedStyle(element).cursor === 'pointer' && !element.closest(`${ROWS},${ANY_CONTROL}`);
      case 'cell': return element.matches('td,th,[role=cell],[role=gridcell]');
      case 'group': return element.matches('fieldset,[role=radiogroup]');
      case 'list': return declared === 'list' || (declared === 'button' && (labelsOf(element).length > 0 || !!element.closest('[class*=select i],[class*=dropdown i]')));
      case 'text': case 'icon': return !element.closest(ANY_CONTROL) && element.textContent.length < 500;
      default: return declared === wanted.role && !element.parentElement?.closest(EDITORS);
    }
  }

  // A native box or file input may be hidden behind its label, and a closed drawer lies beside the screen.
  const isThere = (/** @type {Element} */ element) => [element, ...element.matches('[type=checkbox],[type=radio],[type=file]') ? labelsOf(element) : []].some(isShown) &&
    !element.closest('[inert]') && !upFrom(element).some((box) => getComputedStyle(box).position === 'fixed' && box.getBoundingClientRect().left >= innerWidth);
  const candidates = allIn(document).filter(hasRole).filter((element) => isThere(element) && regionOf(element) === wanted.region);
  let found = namings.values().map((names) => candidates.filter((element) => (!wanted.words || isAmong(wanted.words, names(element))) && isInRecord(element))).find((some) => some.length) ?? [];
  found = found.filter((element, _, all) => !all.some((inner) => inner !== element && element.contains(inner)));
  const prefer = (/** @type {(element: Element) => boolean} */ isBetter) => {
    if (found.length > (wanted.of ?? 1) && found.some(isBetter)) found = found.filter(isBetter);
  };
  if (wanted.section) {
    const distances = found.map(distanceToSection);
    found = found.filter((_, i) => distances[i] === Math.min(...distances.filter((distance) => distance >= 0)));
  }
  prefer((element) => !wanted.words && !namings.slice(0, 2).some((names) => names(element).some((name) => name?.trim())));
  prefer((element) => bare(element.textContent) === bare(wanted.words));
  prefer((element) => !!(wanted.row ?? wanted.card) || !element.closest('tbody tr,[role=row]'));
  // Of dialogs that lie over each other, only the front one can be reached.
  prefer((element, { x, y, width, height } = element.getBoundingClientRect()) => wanted.region === 'dialog' && element.contains(document.elementFromPoint(x + width / 2, y + height / 2)));
  return wanted.nth ? found.slice(wanted.nth - 1, found.length === wanted.of ? wanted.nth : 0) : found;
}
