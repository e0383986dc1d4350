// Runs in each frame of a tab that shows a download. Chrome's PDF viewer runs a file's scripts only if it
// finds that the content settings allow them (chrome/browser/resources/pdf/main.ts).
if (location.protocol === 'chrome-extension:') Object.defineProperty(Reflect.get(window, 'chrome'), 'contentSettings', { value: undefined });
