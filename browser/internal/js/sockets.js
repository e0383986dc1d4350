// Runs in the page's own world during a dry run, since interception does not see a WebSocket. It
// drops all messages, or those that hold one of some texts or cannot be searched for them.
(/** @type {{all: boolean, texts: string[] | null}} */ { all, texts }) => {
  const KEY = Symbol.for('fovea-sockets');
  const page = /** @type {Window & Record<symbol, {drops: (message: unknown) => boolean}>} */ (/** @type {Window} */ (window));
  if (!page[KEY]) {
    if (!all && !texts) return;
    Object.defineProperty(window, KEY, { value: {} });
    WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
      apply: (native, socket, args) => (page[KEY].drops(args[0]) ? undefined : Reflect.apply(native, socket, args)),
    });
  }
  const spellings = (texts ?? []).flatMap((text) =>
    [text, JSON.stringify(text).slice(1, -1), encodeURIComponent(text), new URLSearchParams({ '': text }).toString().slice(1)]);
  page[KEY].drops = (message) => all || spellings.some((text) => typeof message !== 'string' || message.includes(text));
}
