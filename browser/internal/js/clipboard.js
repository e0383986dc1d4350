// Runs in the page's own world. What a script copies goes to js/inspect, and not to the system's clipboard.
(() => {
  const channel = /** @type {VisualViewport} */ (visualViewport);
  /** @param {string} type @param {string | {text: string, html: string} | null} detail */
  const isTaken = (type, detail) => !channel.dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  const isOurs = () => isTaken('fovea-prompt', null);
  /** @param {string} text @param {string} html */
  function copy(text, html) {
    if (!isTaken('fovea-copy', { text, html })) throw new DOMException('Write permission denied.', 'NotAllowedError');
  }

  Document.prototype.execCommand = new Proxy(Document.prototype.execCommand, {
    apply(native, self, args) {
      const command = String(args[0]).toLowerCase();
      return ['copy', 'cut'].includes(command) && isOurs() ? isTaken('fovea-copy', command) : Reflect.apply(native, self, args);
    },
  });

  if (!window.Clipboard) return; // An insecure page has none.
  const { prototype } = Clipboard;
  prototype.writeText = new Proxy(prototype.writeText, {
    apply: async (native, self, args) => (isOurs() ? copy(String(args[0]), '') : Reflect.apply(native, self, args)),
  });
  prototype.write = new Proxy(prototype.write, {
    async apply(native, self, /** @type {[ClipboardItem[]]} */ args) {
      if (!isOurs()) return Reflect.apply(native, self, args);
      const [item] = args[0];
      /** @param {string} type */
      const textOf = async (type) => (item?.types.includes(type) ? (await item.getType(type)).text() : '');
      return copy(await textOf('text/plain'), await textOf('text/html'));
    },
  });
})();
