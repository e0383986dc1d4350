// Runs in the page's own world, where alone showPicker can be replaced. It asks js/inspect, by an
// event, whether the picker may open.
for (const { prototype } of [HTMLInputElement, HTMLSelectElement]) {
  if (!prototype.showPicker) continue;
  prototype.showPicker = new Proxy(prototype.showPicker, {
    apply(native, /** @type {HTMLInputElement | HTMLSelectElement} */ control, args) {
      const mayOpen = control.type === 'file' ||
        (control.isConnected ? control : window).dispatchEvent(new Event('fovea-picker', { cancelable: true, composed: true }));
      if (mayOpen) Reflect.apply(native, /** @type {HTMLInputElement | HTMLSelectElement} */ control, args);
    },
  });
}
