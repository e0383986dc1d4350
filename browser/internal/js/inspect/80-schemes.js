// A link to another program is stopped before Chrome sees it, so the page stays as it is.
globalThis.navigation?.addEventListener('navigate', (event) => {
  if (/^(https?|about|blob|data|javascript|chrome-[a-z]+):/.test(event.destination.url)) return;
  event.preventDefault();
  globalThis.foveaRefused?.(JSON.stringify(event.destination.url));
});
