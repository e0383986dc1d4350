// Answers the stand-ins of the page's own world. They send their events to the visual viewport,
// whose listeners outlast document.open(). A page can send them too.
let lastPress = 0;
for (const type of ['pointerdown', 'keydown']) {
  addEventListener(type, (event) => event.isTrusted && (lastPress = performance.now()), true);
}
// A person who has taken over at the window gets Chrome's own prompts, and the system's clipboard.
const isPersonAtWork = () => !!globalThis.hasWindow && lastPress > drivenUntil;

// answerAsk cancels an event that it has dealt with. A popup runs this script twice in one window.
/** @param {string} type @param {(detail: unknown) => boolean} isDealtWith */
function answerAsk(type, isDealtWith) {
  visual.addEventListener(type, (event) => {
    if (Reflect.get(globalThis, 'fovea') === fovea && isDealtWith(/** @type {CustomEvent} */ (event).detail)) event.preventDefault();
  });
}

/** @param {unknown} name */
function tellDeclined(name) {
  if (typeof name === 'string') globalThis.reportDeclined?.(JSON.stringify(name));
  return true;
}
answerAsk('fovea-denied', tellDeclined);
answerAsk('fovea-prompt', (name) => !isPersonAtWork() && tellDeclined(name));
