// Shapes of the scripts that run in the page's own world.

/** The window, with what the scripts leave on it under a symbol. */
type Marked<T> = Window & Record<symbol, T | undefined>;

/** What Go calls in watch.js, and what watch.js calls when it runs in a window again. */
interface Watcher {
  mark: (turn: number) => void;
  hasTimers: (turns: number[]) => boolean;
  probe: (question: { polls: string[] | null; hastens: boolean; at: { x: number; y: number } | null }) => Activity;
  observe: (root: Document | ShadowRoot) => void;
}

/** The answer of probe, as page.Activity explains it. */
type Activity = { polls: string[] | null; revision: number; scrolls: number; scale: number } &
  Record<'hasTimers' | 'busy' | 'reacted' | 'shifted' | 'restless' | 'animating' | 'asking' | 'hasArrived' | 'rerouted' | 'dismissed' | 'scrolled' | 'changed', boolean>;

interface Chain { born: number; turn: number; origin?: 'field' | 'press'; firstSeen: Map<string, { started: number; from: Cause }> }
interface Cause { chain: Chain; timers: number; loopEnd: number | null; asked?: { call: string; since: number } }
interface Input extends Cause { event: Event }
interface Work extends Cause { born: number; until: number; isPause: boolean; isTick?: boolean }
interface Schedule { due: number; patience: number; repeats?: boolean; isAside?: boolean }
interface Question { channel: EventTarget; work: Work; answered: boolean }
/** What is known of a node's earlier changes. */
interface Past { input?: Input | null; restlessSince?: number; ambient?: boolean }

/** When a node was added, when it or an attribute last changed, and whether a press on the same route did either. */
interface Appearance { added: number; changed: number; prompted: boolean }

type Method = (...args: never[]) => unknown;
/** Replaces a method, if the owner has it, by a call that gets the native one. */
type Wrap = <Owner, Name extends keyof Owner>(
  owner: Owner | undefined, name: Name,
  call: (native: Extract<Owner[Name], Method>, self: Owner, args: Parameters<Extract<Owner[Name], Method>>) => unknown,
) => void;
type Starter = 'setTimeout' | 'setInterval' | 'requestAnimationFrame' | 'requestIdleCallback';
type Canceller = 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame' | 'cancelIdleCallback';

/** What files.js gives for a file or a folder. */
interface Handle {
  kind: 'file' | 'directory';
  name: string;
  queryPermission(): Promise<string>;
  requestPermission(): Promise<string>;
  isSameEntry(other: Handle): Promise<boolean>;
  resolve?(sought: Handle): Promise<string[] | null>;
}

// The two ways in which Chrome's PDF viewer saves a file.
interface SaveOptions { suggestedName: string; types?: { accept?: Record<string, string | string[]> }[] }
interface Window {
  showSaveFilePicker: (options: SaveOptions) => Promise<{
    createWritable: () => Promise<{ write: (part: BlobPart) => Promise<unknown>; close: () => Promise<void> }>;
  }>;
}
interface EntryWriter { write(whole: Blob): void; onwriteend?: () => void }
declare const chrome: {
  fileSystem?: {
    chooseEntry: (options: SaveOptions, chosen: (entry: { createWriter: (created: (writer: EntryWriter) => void) => void }) => void) => void;
  };
};
