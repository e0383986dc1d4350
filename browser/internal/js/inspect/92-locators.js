// How an exported Playwright test would name an element. Names and texts are for exact matching.
const FILTERED_ROWS = { row: 'tr,[role=row]', listitem: 'li,[role=listitem]', article: 'article,[role=article]' };
const LONGEST_LOCATOR_TEXT = 120;

/** @param {Elem} element @param {string} pseudo */
const generatedText = (element, pseudo) => /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? '';

// spokenText is an element's share of an accessible name.
/** @param {Elem} element @returns {string} */
function spokenText(element) {
  const parts = [...renderedChildren(element)].map((node) => {
    if (isTextNode(node)) return node.data;
    if (!isElement(node)) return '';
    if (node.matches('svg > title')) return node.textContent;
    if (node.matches(`${WORDLESS},[aria-hidden=true]`) || !isLaidOut(node)) return '';
    const { display, visibility } = getComputedStyle(node);
    const text = visibility === 'visible' ? node.getAttribute('aria-label') || node.alt || spokenText(node) : '';
    return display === 'inline' && node.localName !== 'br' ? text : ` ${text} `;
  });
  return generatedText(element, '::before') + parts.join('') + generatedText(element, '::after');
}

// cssPathTo returns '' for an element in a closed shadow root, which Playwright cannot enter.
/** @param {Elem} element @returns {string} */
function cssPathTo(element) {
  const root = element.getRootNode();
  const tag = CSS.escape(element.localName);
  const host = root.host && root.mode === 'open' ? cssPathTo(root.host) : '';
  if (root.host && !host) return '';
  // An id with digits is likely to be generated.
  const handles = ['data-testid', 'name', 'id'].filter((name) => element.getAttribute(name) && (name !== 'id' || !/\d/.test(element.id)))
    .map((name) => `${tag}[${name}="${CSS.escape(must(element.getAttribute(name)))}"]`);
  const handle = handles.find((selector) => root.querySelectorAll(selector).length === 1);
  if (handle) return `${host} ${handle}`.trim();
  const kin = [...must(element.parentNode).children].filter((sibling) => sibling.localName === element.localName);
  const step = kin.length > 1 ? `${tag}:nth-of-type(${kin.indexOf(element) + 1})` : tag;
  const parent = element.parentElement ? cssPathTo(element.parentElement) : host;
  return parent ? `${parent} > ${step}` : step;
}

fovea.cssPathTo = (id) => cssPathTo(must(elementOf(id)));

/** @param {string} text */
const isQuotable = (text) => !!text && text.length <= LONGEST_LOCATOR_TEXT && timeless(text) === text;

// rowFilter returns a text that only the element's row holds, if it has no namesake in that row.
/** @param {Elem} element @param {NamesakeTest} hasNamesakeIn */
function rowFilter(element, hasNamesakeIn) {
  for (const [role, selector] of Object.entries(FILTERED_ROWS)) {
    const row = element.closest(selector);
    if (!row || hasNamesakeIn(row)) continue;
    const texts = everywhere(selector).map((each) => each.textContent.toLowerCase());
    const own = row.textContent.toLowerCase();
    const text = phrasesIn(row, LONGEST_CAPTION).find((phrase) => isQuotable(phrase) && own.includes(phrase.toLowerCase()) &&
      texts.filter((each) => each.includes(phrase.toLowerCase())).length === 1);
    if (text) return { row_role: role, row_text: text };
  }
  return null;
}

/** @param {Elem} element @param {NamesakeTest} hasNamesakeIn */
function locatorByRole(element, hasNamesakeIn) {
  const role = ariaRoleOf(element);
  // Playwright gives no role to an editable block, and roles that vary by version to these inputs.
  const isDoubtful = element.matches('[contenteditable]:not([role]),[type=password],[type=file],[type*=date],[type=time],[type=month],[type=week],[type=color]');
  const namedByValue = [...element.labels ?? []].some((label) => label.querySelector('output'));
  if (!role || isDoubtful || namedByValue || !element.matches(NAMED_CONTROLS) || closest(element, '[aria-hidden=true]') || element.querySelector(CLOCKS)) return null;
  const name = givenName(element, spokenText);
  if (!isQuotable(name) || !isOnView(element)) return null;
  const filter = hasNamesakeIn(null) ? rowFilter(element, hasNamesakeIn) : {};
  return filter && { role, name, ...filter };
}

// alone returns an element's text if no other element that fits the selector has the same.
/** @param {Elem} element @param {string} selector @param {(element: Elem) => string} textOf */
function alone(element, selector, textOf) {
  const text = textOf(element);
  return isQuotable(text) && everywhere(selector).every((other) => other === element || textOf(other) !== text) ? text : '';
}

/** @param {Elem} element */
function locatorByText(element) {
  if (!element.matches(VALUE_HOLDERS)) {
    return { text: alone(element, ':not(title,script,style)', (other) => (other.firstElementChild ? '' : tidy(other.textContent))) };
  }
  const label = alone(element, `${VALUE_HOLDERS},[aria-label]`, (other) => tidy(other.getAttribute('aria-label') ??
    (other.labels?.length === 1 && !other.labels[0].querySelector('select,textarea,output') ? other.labels[0].textContent : '')));
  return label ? { label } : { placeholder: alone(element, '[placeholder]', (other) => other.getAttribute('placeholder') ?? '') };
}

// hasNamesakeIn tells whether an element, or for null the document, holds another of that role and label.
/** @param {Elem} element @param {NamesakeTest} hasNamesakeIn */
function playwrightLocator(element, hasNamesakeIn) {
  const tag = element.localName === 'input' ? `input:${element.type}` : element.localName;
  const css = cssPathTo(element);
  return css ? { tag, css, ...(locatorByRole(element, hasNamesakeIn) ?? locatorByText(element)) } : { tag };
}
