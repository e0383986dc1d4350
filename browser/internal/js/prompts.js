// Runs in the page's own world. It declines what would open a prompt that takes all input, and tells
// js/inspect of that and of each permission that Chrome denies.
(() => {
  const channel = /** @type {VisualViewport} */ (visualViewport);
  /** @param {string} type @param {string} detail */
  const ask = (type, detail) => !channel.dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  /** @param {string} name */
  const tellDenied = (name) => ask('fovea-denied', name);
  /** @param {string} name */
  const decline = (name) => (ask('fovea-prompt', name) ? Promise.reject(new DOMException('The request was declined.', 'NotAllowedError')) : null);

  /** @type {Wrap} */
  function wrap(owner, name, call) {
    const native = owner?.[name];
    if (owner && typeof native === 'function') owner[name] = new Proxy(native, /** @type {ProxyHandler<typeof native>} */ ({ apply: /** @type {Function} */ (call) }));
  }

  for (const name of /** @type {const} */ (['get', 'create'])) {
    wrap(window.CredentialsContainer?.prototype, name, (native, self, args) => {
      // A conditional request only adds to a field's suggestions.
      const { publicKey, mediation } = /** @type {CredentialRequestOptions} */ (args[0] ?? {});
      return (publicKey && mediation !== 'conditional' && decline('passkey')) || Reflect.apply(native, self, args);
    });
  }
  wrap(window.MediaDevices?.prototype, 'getDisplayMedia', (native, self, args) => decline('screen') ?? Reflect.apply(native, self, args));
  for (const name of /** @type {const} */ (['read', 'readText'])) {
    wrap(window.Clipboard?.prototype, name, (native, self, args) => decline('clipboard') ?? Reflect.apply(native, self, args));
  }

  wrap(window.MediaDevices?.prototype, 'getUserMedia', (native, self, args) => Reflect.apply(native, self, args).catch((/** @type {Error} */ error) => {
    if (['NotAllowedError', 'NotFoundError'].includes(error.name)) tellDenied('camera');
    throw error;
  }));
  wrap(window.Notification, 'requestPermission', (native, self, args) => Reflect.apply(native, self, args).then((/** @type {string} */ answer) => {
    if (answer !== 'granted') tellDenied('notifications');
    return answer;
  }));
  for (const name of /** @type {const} */ (['getCurrentPosition', 'watchPosition'])) {
    wrap(window.Geolocation?.prototype, name, (native, self, [found, failed, ...rest]) => Reflect.apply(native, self, [found, (/** @type {GeolocationPositionError} */ error) => {
      if (error.code === error.PERMISSION_DENIED) tellDenied('position');
      failed?.(error);
    }, ...rest]));
  }

  // The print preview stops the page. A frame's PDF is what would be printed, so that is kept as it is.
  let isPrinting = false;
  wrap(window, 'print', () => {
    if (isPrinting) return;
    if (document.contentType === 'application/pdf') return Object.assign(document.createElement('a'), { href: location.href, download: '' }).click();
    isPrinting = true;
    dispatchEvent(new Event('beforeprint'));
    ask('fovea-print', '');
    dispatchEvent(new Event('afterprint'));
    isPrinting = false;
  });
})();
