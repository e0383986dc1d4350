// Runs in the page's own world when there are secrets to mask. A new shadow root causes no
// mutation, and a closed one cannot be found at all, so each is shown to js/inspect: first a
// node, then that node inside the root.
(() => {
  if (Symbol.for('fovea') in window) return;
  const { apply } = Reflect;
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(native, host, /** @type {[ShadowRootInit]} */ args) {
      const root = apply(native, host, args);
      const messenger = new Comment();
      dispatchEvent(new FocusEvent('fovea-root', { relatedTarget: messenger }));
      root.appendChild(messenger).dispatchEvent(new Event('fovea-root'));
      messenger.remove();
      return root;
    },
  });
})();
