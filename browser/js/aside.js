// Runs in the page's own world, before watch.js. DevTools reports the stack of each request, but
// not whether it is a beacon or comes from a timer that no input set. So those run through
// functions whose names Go looks for.
(() => {
  if (window[Symbol.for('fovea')]) return;
  const { apply } = Reflect;
  const { userActivation } = navigator;

  function foveaAside(callback, self, args) {
    return apply(callback, self, args);
  }

  function foveaBeacon(callback, self, args) {
    return apply(callback, self, args);
  }

  window.fetch = new Proxy(fetch, {
    apply(native, self, args) {
      const isBeacon = args.some((given) => given?.keepalive || given?.mode === 'no-cors');
      return (isBeacon ? foveaBeacon : apply)(native, self, args);
    },
  });
  for (const name of ['setTimeout', 'setInterval']) {
    window[name] = new Proxy(window[name], {
      apply(native, self, args) {
        const [callback, ...rest] = args;
        if (typeof callback !== 'function' || userActivation.isActive) return apply(native, self, args);
        return apply(native, self, [function (...given) { return foveaAside(callback, this, given); }, ...rest]);
      },
    });
  }

  // The print preview stops the page, and cannot be answered through DevTools.
  window.print = new Proxy(print, { apply() {} });
})();
