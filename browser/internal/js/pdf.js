// Runs in Chrome's PDF viewer. Its download button asks the system where to save, through one of
// two interfaces. These stand-ins make an ordinary download of what it writes instead.
(() => {
  /** @param {string} name @param {BlobPart[]} parts */
  function download(name, parts) {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob(parts, { type: 'application/pdf' }));
    link.download = name;
    link.click();
  }

  window.showSaveFilePicker = async ({ suggestedName }) => {
    /** @type {BlobPart[]} */
    const parts = [];
    return { createWritable: async () => ({ write: async (part) => parts.push(part), close: async () => download(suggestedName, parts) }) };
  };

  // Printing opens a preview that cannot be answered, and without a window it crashes the viewer.
  addEventListener('click', (event) => event.composedPath().some((node) => 'id' in node && node.id === 'print') && event.stopPropagation(), true);

  if (chrome.fileSystem) {
    chrome.fileSystem.chooseEntry = ({ suggestedName }, chosen) => chosen({
      createWriter: (created) => created({
        write(whole) {
          download(suggestedName, [whole]);
          this.onwriteend?.();
        },
      }),
    });
  }
})();
