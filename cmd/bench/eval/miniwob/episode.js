// Runs straight after MiniWoB++'s core.js, and is called with the seed.
((/** @type {number} */ seed) => {
  // Synchronous, so that the server knows before anything else can happen.
  /** @param {string} path @param {number | string} value */
  const report = (path, value) => {
    const request = new XMLHttpRequest();
    request.open('POST', path, false);
    request.send(JSON.stringify(value));
  };

  const style = document.createElement('style');
  style.textContent = '#reward-display, #click-canvas, #sync-task-cover { display: none !important }';
  document.head.append(style);

  // Only an episode's first ending counts. The server answers the reload with its closing page.
  core.endEpisode = reward => {
    core.endEpisode = () => {};
    report('/reward', reward);
    location.reload();
  };

  // A page may draw random numbers as it loads, as well as when its episode starts.
  Math.seedrandom(seed);
  // The timer lets the page's own load handler go first.
  addEventListener('load', () => setTimeout(() => {
    core.EPISODE_MAX_TIME = 2 ** 31 - 1;
    core.countdownTimer = () => {};
    core.setDataMode('train'); // as in the benchmark's own environment
    Math.seedrandom(seed);
    core.startEpisodeReal();
    // Some pages add the expected answer's fields to their utterance.
    const said = core.getUtterance();
    report('/utterance', typeof said === 'string' ? said : said.utterance);
  }));
})
