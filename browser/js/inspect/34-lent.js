// A native list opens outside the page, where no forwarded click reaches it. While a person has
// the browser, lists are drawn by the page.
/** @type {CSSStyleSheet | null} */
let lentSheet = null;

fovea.drawListsInPage = (wanted) => {
  if (!lentSheet) {
    lentSheet = new CSSStyleSheet();
    lentSheet.replaceSync('select:not([multiple], [size]), ::picker(select) { appearance: base-select !important }');
  }
  const sheets = document.adoptedStyleSheets;
  if (wanted && !sheets.includes(lentSheet)) sheets.push(lentSheet);
  if (!wanted) document.adoptedStyleSheets = sheets.filter((sheet) => sheet !== lentSheet);
};
