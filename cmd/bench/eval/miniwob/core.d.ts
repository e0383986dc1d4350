// What episode.js uses of MiniWoB++'s core.js.
declare const core: {
  EPISODE_MAX_TIME: number;
  countdownTimer: () => void;
  endEpisode: (reward: number) => void;
  getUtterance: () => string | { utterance: string };
  setDataMode: (mode: 'train') => void;
  startEpisodeReal: () => void;
};

interface Math {
  seedrandom(seed: number): void;
}
