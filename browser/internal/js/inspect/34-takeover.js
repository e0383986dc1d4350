// A native list opens outside the page, where no forwarded click reaches it. While a person has
// the browser, lists are drawn by the page.
/** @type {CSSStyleSheet | null} */
let inPageLists = null;

fovea.drawListsInPage = (wanted) => {
  if (!inPageLists) {
    inPageLists = new CSSStyleSheet();
    inPageLists.replaceSync('select:not([multiple], [size]), ::picker(select) { appearance: base-select !important }');
  }
  const sheets = document.adoptedStyleSheets;
  if (wanted && !sheets.includes(inPageLists)) sheets.push(inPageLists);
  if (!wanted) document.adoptedStyleSheets = sheets.filter((sheet) => sheet !== inPageLists);
};
