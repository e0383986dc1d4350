// A file is loaded into an input that the page cannot reach, and checked there before the page gets it.
/** @type {HTMLInputElement | null} */
let carrier = null;
// The input of a file chooser is often in no document, and nothing else may hold on to it.
/** @type {HTMLInputElement | null} */
let chosenInput = null; // eslint-disable-line no-unused-vars -- Holding it is its use.

fovea.fileTarget = (id) => {
  const element = must(elementOf(id));
  const input = closest(element, 'label')?.control ?? element;
  return { input: input.matches('input[type=file]') ? identify(input) : 0, submits: !!closest(element, '[type=submit]')?.form };
};

fovea.holdInput = (input) => identify(chosenInput = input);

fovea.newCarrier = () => {
  carrier = /** @type {HTMLInputElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'input'));
  carrier.type = 'file';
  return identify(carrier);
};

/** @param {Iterable<File>} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

// carriedSize is the size of the file as Chrome can read it, or -1.
fovea.carriedSize = async () => {
  try {
    const [file] = must(carrier?.files);
    await file.slice(0, 1).arrayBuffer();
    return file.size;
  } catch {
    return -1;
  }
};

fovea.attachFile = (id) => {
  const input = /** @type {HTMLInputElement} */ (elementOf(id));
  const [file] = must(carrier?.files);
  const holdsFile = () => [...must(input.files)].some(({ name, size }) => name === file.name && size === file.size);
  carrier = chosenInput = null;
  if (input.matches(':disabled')) return 'disabled';
  if (input.webkitdirectory) return 'folder';
  const earlier = input.multiple ? [...must(input.files)].filter(({ name }) => name !== file.name) : [];
  input.files = transferOf([...earlier, file]).files;
  if (!holdsFile()) return 'refused';
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
  if (!holdsFile()) noteTaken();
  return holdsFile() ? 'held' : 'emptied';
};

// dropFile reports whether the point takes drops. Unlike a drop by Chrome, this one can never
// make the tab open the file.
fovea.dropFile = ({ x, y }) => {
  const dataTransfer = transferOf(must(carrier?.files));
  carrier = null;
  // A zone may answer the first event by covering itself with the real target.
  /** @param {string} type */
  const isCancelled = (type) => elementAt(x, y)?.dispatchEvent(
    new DragEvent(type, { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y, dataTransfer })) === false;
  isCancelled('dragenter');
  const isZone = isCancelled('dragover');
  isCancelled(isZone ? 'drop' : 'dragleave');
  if (isZone) noteTaken();
  return isZone;
};
