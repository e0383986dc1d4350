// The types of packages place and fact, as a spec has them. Texts are patterns.

interface Place {
  kind?: string; label?: string; before?: string; after?: string; row?: string; section?: string; area?: string;
  behind?: boolean; nth?: number; of?: number;
}
/** `follows` is the first line of the fact before. */
interface Fact extends Place {
  rows?: number; position?: number; alone?: number; last?: boolean; follows?: string; times?: number; below?: string;
  listed?: boolean; whole?: boolean; each?: boolean; rivalled?: boolean; added?: boolean; spares?: boolean; back?: number; except?: Place[];
}
interface Source extends Place { next?: string }

/** Its lines are in reading order. */
interface Block { parent?: Block; area?: string; isRow?: boolean; isCard?: boolean; isFixed?: boolean; lines: Line[] }
/** Its path has its blocks, from the inside out. */
interface Line {
  text: string; kind?: string; label?: string; unread?: string; dimmed?: boolean; isControl?: boolean; isButton?: boolean; isError?: boolean;
  path: Block[]; previous?: Line; next?: Line; index: number;
}
interface Message { text: string; label?: string; isError?: boolean; floats: boolean }
interface Scene { lines: Line[]; isCut: boolean; messages: Message[]; before: Line[][] }

/** What fovea.read gives. */
interface ReadPart {
  blocks?: { parent: number; area?: string }[]; isCut?: boolean;
  line?: { words: { text: string }[]; block: number; kind?: string; label?: string };
}

type JSONValue = string | number | boolean | null | JSONValue[] | { [key: string]: JSONValue };

/** The expression of each wildcard, and of the end of a phrase. Go writes it. */
declare function expressions(): Record<string, string>;
