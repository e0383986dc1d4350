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

fovea.wantsFolder = (id) => /** @type {HTMLInputElement} */ (elementOf(id)).webkitdirectory;

// Chrome lists a folder in the background.
/** @type {Promise<unknown> | null} */
let folderListed = null;
fovea.newFolderCarrier = () => {
  const id = fovea.newCarrier();
  const input = must(carrier);
  input.webkitdirectory = true;
  folderListed = new Promise((resolve) => (input.onchange = input.oncancel = resolve));
  return id;
};
fovea.carriedFiles = async () => {
  await folderListed;
  return [...must(carrier?.files)].map(({ webkitRelativePath: path, size }) => ({ path, size }));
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

/** @param {HTMLInputElement} input @param {File} file */
const holdsFile = (input, file) => [...must(input.files)].some(({ name, size }) => name === file.name && size === file.size);

// chooseFiles does what closing the chooser does. The last of the files is the new one.
/** @param {HTMLInputElement} input @param {File[]} files */
function chooseFiles(input, files) {
  const file = must(files.at(-1));
  input.files = transferOf(files).files;
  if (!holdsFile(input, file)) return 'refused';
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
  if (!holdsFile(input, file)) noteTaken();
  return holdsFile(input, file) ? 'held' : 'emptied';
}

/** @param {File[]} files */
const namesShown = (files) => files.filter(({ name }) => calmText(document.body).includes(name)).length;

// joining is a field that has been given a file alone, and how the page looked before that.
/** @type {{input: HTMLInputElement, file: File, earlier: File[], names: number, pictures: number} | null} */
let joining = null;

fovea.giveFile = (id) => {
  const input = /** @type {HTMLInputElement} */ (elementOf(id));
  const files = [...must(carrier?.files)];
  carrier = chosenInput = joining = null;
  if (input.matches(':disabled')) return 'disabled';
  const earlier = input.multiple && !input.webkitdirectory ? [...must(input.files)].filter(({ name }) => name !== files[0].name) : [];
  if (earlier.length === 0) return chooseFiles(input, files);
  joining = { input, file: files[0], earlier, names: namesShown(earlier), pictures: picturesShown() };
  return chooseFiles(input, files) === 'refused' ? 'refused' : 'alone';
};

// filesInDoubt lists the files, the new one last, unless the field or the screen tells what has become of the earlier ones.
fovea.filesInDoubt = () => {
  const { input, file, earlier, names, pictures } = must(joining);
  const isShown = names > 0 ? namesShown(earlier) >= names : picturesShown() > pictures;
  const isPlain = isShown || !holdsFile(input, file) || earlier.every((other) => holdsFile(input, other));
  return isPlain ? [] : [...earlier, file].map(({ name, size }) => ({ name, size }));
};

// joinFiles puts the earlier files back for the form's submit. A page that has not kept them takes each
// choice for the whole, so it gets one more, of all.
fovea.joinFiles = (keepsEarlier) => {
  const { input, file, earlier } = must(joining);
  joining = null;
  if (!holdsFile(input, file)) {
    noteTaken();
    return 'emptied';
  }
  // A page may join them in the field itself.
  if (earlier.every((other) => holdsFile(input, other))) return 'held';
  if (!keepsEarlier) return chooseFiles(input, [...earlier, file]);
  input.files = transferOf([...earlier, file]).files;
  return 'held';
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
