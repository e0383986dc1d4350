// The reader of visible text.

/** Where content can be reached by scrolling, where it shows now, and the areas that scroll it. */
interface Room { reach: DOMRect | null; shows: DOMRect | null; scrolls: Elem[] }
/** The rooms of an element, of its content and of its absolute content. The ground is null under a picture. */
interface Surroundings { own: Room; inner: Room; placed: Room; opacity: number; ground: number[] | null; fixed: Elem | null; level: number }

interface ReadLine {
  words: { text: string; box: Box }[]; times?: string[]; kind?: string; label?: string; block?: number; unread?: string; isWholeRow?: boolean;
  dimmed?: boolean; isHint?: boolean; isControl?: boolean; isButton?: boolean; isError?: boolean;
}
interface ReadBlock { parent: number; box: Box; isRow: boolean; isCard: boolean; isFixed: boolean; area?: string }

interface Fovea {
  read: () => Part<{ blocks: ReadBlock[]; isCut: boolean } | { line: ReadLine }>[];
  readPacked: (skims: boolean) => Part<string>[];
  skimAhead: () => void;
  flushMessages: (restart: boolean) => void;
}

declare var reportMessages: ((json: string) => void) | undefined;
