// Is given all of a page's live objects, and tells whether one of them has gathered the last of some files
// together with an earlier one. It reads only plain data, so that it runs as little of the page's code as it can.
(/** @type {object[]} */ objects, /** @type {{name: string, size: number}[]} */ files) => {
  const names = files.map(({ name }) => name);
  const sizes = files.map(({ size }) => size);
  const MOST_ENTRIES = 1000;

  /** @param {object} object @returns {unknown[]} */
  const valuesOf = (object) => Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }) => value);

  /** @param {unknown} value @returns {value is object} */
  const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Node) && value !== window;

  // filesIn lists those that a value may stand for: as a File, by its name, or by its content.
  /** @param {unknown} value @returns {number[]} */
  function filesIn(value) {
    /** @param {unknown[]} list @param {unknown} key */
    const indexes = (list, key) => list.flatMap((each, i) => (each === key ? [i] : []));
    if (value instanceof File) return indexes(names, value.name);
    if (value instanceof ArrayBuffer || value instanceof Uint8Array) return indexes(sizes, value.byteLength);
    if (typeof value !== 'string') return [];
    if (!value.startsWith('data:')) return names.includes(value) ? indexes(names, value) : [];
    return indexes(sizes, Math.floor((value.replace(/=?=$/, '').length - value.indexOf(',') - 1) * 3 / 4));
  }

  // An entry is such a value, or a record that has one.
  /** @type {Map<object, number[]>} */
  const records = new Map();
  /** @param {unknown} entry */
  function filesOfEntry(entry) {
    const own = filesIn(entry);
    if (own.length > 0 || !isRecord(entry) || ArrayBuffer.isView(entry)) return own;
    if (!records.has(entry)) records.set(entry, valuesOf(entry).flatMap(filesIn));
    return records.get(entry) ?? [];
  }

  /** @param {object} holder @returns {unknown[]} */
  function entriesOf(holder) {
    if (Array.isArray(holder)) return holder.length > MOST_ENTRIES ? [] : holder;
    if (holder instanceof Set || holder instanceof Map || holder instanceof FormData) return [...holder.values()];
    if (holder instanceof DataTransfer) return [...holder.files];
    if (holder === document) return [...document.querySelectorAll('input')].flatMap((input) => /** @type {unknown[]} */ (input.files ? [...input.files] : [input.value]));
    return Object.getPrototypeOf(holder) === Object.prototype ? valuesOf(holder) : [];
  }

  return [...objects, document].some((holder) => {
    try {
      const entries = entriesOf(holder).map(filesOfEntry);
      const newest = entries.findLastIndex((found) => found.includes(files.length - 1));
      return newest >= 0 && entries.some((found, i) => i !== newest && found.some((file) => file < files.length - 1));
    } catch {
      return false; // A prototype passes for one of its kind, and has none of their contents.
    }
  });
}
