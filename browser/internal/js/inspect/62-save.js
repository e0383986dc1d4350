// What `save` finds at a point, and the copy of a document that is printed in its place.
// A picture no larger than this is the icon of the link around it.
const LARGEST_ICON = 48;

/** @param {HTMLCanvasElement | HTMLImageElement} source */
function pixelsOf(source) {
  try {
    if (source.localName === 'canvas') return /** @type {HTMLCanvasElement} */ (source).toDataURL();
    const { naturalWidth: width, naturalHeight: height } = /** @type {HTMLImageElement} */ (source);
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    must(canvas.getContext('2d')).drawImage(source, 0, 0);
    return width ? canvas.toDataURL() : '';
  } catch {
    return ''; // It holds pixels of another origin.
  }
}

/** @param {Elem} element */
function pictureAddress(element) {
  if (element.matches('canvas')) return pixelsOf(/** @type {HTMLCanvasElement} */ (element));
  if (element.matches('img,video')) return /** @type {HTMLImageElement} */ (element).currentSrc;
  // What lies behind words is decoration.
  return tidy(element.textContent) ? '' : /^url\("(.*?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1] ?? '';
}

fovea.savable = ({ x, y }) => {
  const top = elementAt(x, y) ?? document.documentElement;
  const link = /** @type {HTMLAnchorElement | null} */ (closest(top, 'a[href],area[href]'));
  // A gallery lays empty layers over its pictures.
  const beneath = tidy(top.textContent) ? [] : document.elementsFromPoint(x, y).filter((element) => element.matches('img,video'));
  const picture = [top, ...beneath].find(pictureAddress);
  const box = picture?.getBoundingClientRect();
  const href = link?.getAttribute('href') ?? '';
  const leadsAway = link && !/^\s*(#|javascript:|$)/i.test(href);
  if (leadsAway && (!box || link.hasAttribute('download') || Math.max(box.width, box.height) <= LARGEST_ICON)) {
    return { address: URL.parse(href, document.baseURI)?.href ?? '', name: link.download ?? '', isPicture: false, referrer: location.href };
  }
  return { address: picture ? pictureAddress(picture) : '', name: '', isPicture: true, referrer: location.href };
};

fovea.pageToSave = () => ({ address: location.href, title: document.title, isPDF: isPDF() });
fovea.download = ({ address, name }) => Object.assign(document.createElement('a'), { href: address, download: name }).click();

// Go offers to fetch these only where Chrome could not.
globalThis.navigation?.addEventListener('navigate', (event) => {
  const { downloadRequest: name, destination: { url: address } } = event;
  if (name === null || !address.startsWith('https:') || !globalThis.reportDownload || event.defaultPrevented) return;
  event.preventDefault();
  globalThis.reportDownload(JSON.stringify({ address, name, referrer: location.href }));
});

/** @param {string} text */
const escapeMarkup = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
/** @param {Maybe<CSSStyleSheet>} sheet */
const rulesOf = (sheet) => [...sheet?.cssRules ?? []].map((rule) => rule.cssText).join('\n');
/** @param {string} css */
const styleText = (css) => css.replaceAll('</', '<\\/');

const NOT_PRINTED = 'script,noscript,template,base,meta,link:not([rel~=stylesheet i])';
const EMPTY_ELEMENTS = 'area,br,col,embed,hr,img,input,link,source,track,wbr';

// printCopy is the document as it stands, since a page may close or change back as soon as print() returns.
/** @returns {PrintCopy} */
function printCopy() {
  let blanks = 0;

  // stateOf returns the attributes that stand for what an element holds now. A null one is left out.
  /** @param {Elem} element @returns {Record<string, string | null>} */
  function stateOf(element) {
    if (element.matches('input')) {
      const value = must(element.value);
      return { value: element.type === 'password' ? '*'.repeat(value.length) : value, checked: element.checked ? '' : null };
    }
    if (element.matches('option')) return { selected: element.matches(':checked') ? '' : null };
    if (element.matches('canvas,img[src^="blob:"]')) {
      const pixels = pixelsOf(/** @type {HTMLCanvasElement} */ (element));
      if (!pixels && isShown(element)) blanks++;
      return { style: `${element.getAttribute('style') ?? ''};content:url(${pixels})` };
    }
    if (!element.matches(FRAMES)) return { loading: null };
    const inner = element.contentDocument;
    const { width, height } = element.getBoundingClientRect();
    if (!inner && isShown(element) && Math.min(width, height) > LARGEST_ICON) blanks++;
    return { src: null, data: null, loading: null, srcdoc: inner ? documentMarkup(inner) : '' };
  }

  /** @param {Document | ShadowRoot} root */
  const adoptedStyles = (root) => root.adoptedStyleSheets.map((sheet) => `<style>${styleText(rulesOf(sheet))}</style>`).join('');
  /** @param {Node} parent @returns {string} */
  const childMarkup = (parent) => [...parent.childNodes].map(markup).join('');

  /** @param {Elem} element */
  function contentMarkup(element) {
    // Libraries add their rules to the sheet of an empty element.
    if (element.matches('style')) return styleText(element.textContent.trim() || rulesOf(/** @type {HTMLStyleElement} */ (element).sheet));
    if (element.matches('iframe')) return '';
    // The parser drops a first line break in these.
    if (element.matches('textarea')) return `\n${escapeMarkup(must(element.value))}`;
    const root = shadowOf(element);
    const shadow = root ? `<template shadowrootmode="open">${childMarkup(root)}${adoptedStyles(root)}</template>` : '';
    return (element.matches('pre') ? '\n' : '') + shadow + childMarkup(element);
  }

  /** @param {Node} node */
  function markup(node) {
    if (isTextNode(node)) return escapeMarkup(node.data);
    if (!isElement(node) || node.matches(NOT_PRINTED)) return '';
    const attributes = Object.entries({ ...Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value])), ...stateOf(node) });
    const start = `<${node.localName}${attributes.map(([name, value]) => (value === null ? '' : ` ${name}="${escapeMarkup(value)}"`)).join('')}>`;
    return node.matches(EMPTY_ELEMENTS) ? start : `${start}${contentMarkup(node)}</${node.localName}>`;
  }

  /** @param {Document} shown @returns {string} */
  const documentMarkup = (shown) =>
    `${shown.compatMode === 'CSS1Compat' ? '<!doctype html>' : ''}<base href="${escapeMarkup(shown.baseURI)}">${childMarkup(shown)}${adoptedStyles(shown)}`;

  const html = documentMarkup(document).toWellFormed();
  return { html, blanks, origin, title: document.title };
}

fovea.printCopy = () => [{ own: printCopy() }];
answerAsk('fovea-print', () => {
  globalThis.reportPrint?.(JSON.stringify(printCopy()));
  return true;
});
