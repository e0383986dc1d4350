/* exported appendToFile */
/** @this {HTMLInputElement} */
function appendToFile(/** @type {{name: string, type: string, base64: string | null}} */ { name, type, base64 }) {
  const text = atob(base64 ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const transfer = new DataTransfer();
  transfer.items.add(new File([...this.files ?? [], bytes], name, { type }));
  this.files = transfer.files;
}
