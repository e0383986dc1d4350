// Runs in the page's own world. DevTools cannot answer the pickers of the File System Access API, so these
// ask through a file input. Their handles lead to no disk: what a page writes becomes a download.
(() => {
  if (!('showOpenFilePicker' in window)) return;
  const { createObjectURL } = URL;

  /** @param {File} file */
  function download(file) {
    Object.assign(document.createElement('a'), { href: createObjectURL(file), download: file.name }).click();
  }

  // Each stand-in passes for its native class, whose getters work only on the real thing.
  /** @template {object} T @param {{prototype: object}} native @param {T} members @returns {T} */
  const disguise = (native, members) => Object.create(Object.setPrototypeOf(members, native.prototype));

  /** @param {Blob} content @param {(whole: Blob) => void} keep */
  function newWritable(content, keep) {
    let position = 0;
    /** @param {number} size */
    const resized = (size) => new Blob([content.slice(0, size), new Uint8Array(Math.max(size - content.size, 0))]);
    const stream = new WritableStream({
      write(/** @type {FileSystemWriteChunkType} */ chunk) {
        const isData = typeof chunk === 'string' || chunk instanceof Blob || 'byteLength' in chunk;
        const order = isData ? /** @type {WriteParams} */ ({ type: 'write', data: chunk }) : chunk;
        position = order.position ?? position;
        if (order.type === 'truncate') {
          content = resized(order.size ?? 0);
          position = Math.min(position, content.size);
        } else if (order.type === 'write') {
          const data = new Blob([order.data ?? '']);
          content = new Blob([resized(position), data, content.slice(position + data.size)]);
          position += data.size;
        }
      },
      close: () => keep(content),
    });
    /** @param {FileSystemWriteChunkType} chunk */
    async function write(chunk) {
      const writer = stream.getWriter();
      const written = writer.write(chunk);
      writer.releaseLock();
      return written;
    }
    return Object.assign(stream, {
      write, seek: (/** @type {number} */ to) => write({ type: 'seek', position: to }), truncate: (/** @type {number} */ size) => write({ type: 'truncate', size }),
    });
  }

  /** @param {'file' | 'directory'} kind @param {string} name @returns {Handle} */
  const newHandle = (kind, name) => ({
    kind, name, queryPermission: async () => 'granted', requestPermission: async () => 'granted',
    async isSameEntry(other) { return other === this; },
  });

  /** @param {File} file @returns {Handle} */
  const fileHandle = (file) => disguise(FileSystemFileHandle, {
    ...newHandle('file', file.name),
    getFile: async () => file,
    createWritable: async ({ keepExistingData = false } = {}) =>
      newWritable(keepExistingData ? file : new Blob(), (whole) => download(file = new File([whole], file.name, { type: file.type }))),
  });

  /** @param {string} name @param {{path: string[], file: File}[]} contents @returns {Handle} */
  function folderHandle(name, contents) {
    /** @type {Map<string, Handle>} */
    const children = new Map();
    for (const [child, within] of Map.groupBy(contents, ({ path }) => path[0])) {
      const isFile = within[0].path.length === 1;
      children.set(child, isFile ? fileHandle(within[0].file) : folderHandle(child, within.map(({ path, file }) => ({ path: path.slice(1), file }))));
    }
    /** @param {Handle['kind']} kind */
    const getter = (kind) => async (/** @type {string} */ child, { create = false } = {}) => {
      if (create && !children.has(child)) children.set(child, kind === 'file' ? fileHandle(new File([], child)) : folderHandle(child, []));
      const found = children.get(child);
      if (found?.kind !== kind) throw new DOMException(`There is no such ${kind}.`, found ? 'TypeMismatchError' : 'NotFoundError');
      return found;
    };
    return disguise(FileSystemDirectoryHandle, {
      ...newHandle('directory', name),
      getFileHandle: getter('file'),
      getDirectoryHandle: getter('directory'),
      removeEntry: async (/** @type {string} */ child) => void children.delete(child),
      async *keys() { yield* children.keys(); },
      async *values() { yield* children.values(); },
      async *entries() { yield* children; },
      async *[Symbol.asyncIterator]() { yield* children; },
      async resolve(/** @type {Handle} */ sought) {
        for (const child of children.values()) {
          const rest = child === sought ? [] : await child.resolve?.(sought);
          if (rest) return [child.name, ...rest];
        }
        return sought === this ? [] : null;
      },
    });
  }

  function needGesture() {
    if (!navigator.userActivation.isActive) throw new DOMException('Must be handling a user gesture to show a file picker.', 'SecurityError');
  }

  /** @param {{multiple?: boolean, webkitdirectory?: boolean}} traits @returns {Promise<File[]>} */
  const choose = (traits) => new Promise((resolve) => {
    needGesture();
    const input = Object.assign(document.createElement('input'), traits, { type: 'file' });
    input.onchange = () => resolve([...input.files ?? []]);
    input.click();
  });

  Object.assign(window, {
    showOpenFilePicker: async ({ multiple = false } = {}) => (await choose({ multiple })).map(fileHandle),
    async showDirectoryPicker() {
      const files = await choose({ webkitdirectory: true });
      return folderHandle(files[0].webkitRelativePath.split('/')[0], files.map((file) => ({ path: file.webkitRelativePath.split('/').slice(1), file })));
    },
    async showSaveFilePicker(/** @type {Partial<SaveOptions>} */ { suggestedName, types } = {}) {
      needGesture();
      const [extension = ''] = Object.values(types?.[0]?.accept ?? {}).flat();
      const name = suggestedName || 'download';
      return fileHandle(new File([], name.includes('.') ? name : name + extension, { type: 'application/octet-stream' }));
    },
  });
})();
