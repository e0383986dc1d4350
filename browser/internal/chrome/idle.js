// Chrome does not confirm the closing. It answers the query after it, as both take the same way.
import('./browser_bridge.js').then(({ BrowserBridge }) => {
  const bridge = BrowserBridge.getInstance();
  bridge.sendCloseIdleSockets();
  return bridge.sendHSTSQuery('fovea.invalid').then(() => {});
});
