// What an exported test asks of reader.js and finder.js. Texts are patterns, as in package place.

interface Place {
  kind?: 'field' | 'tick' | 'heading' | 'column' | 'cell';
  label?: string; before?: string; after?: string; row?: string; section?: string; area?: string;
  nth?: number; of?: number;
}
/** What a fact says of the surroundings of its lines, and of where its words may show after all. */
interface Extent {
  rows?: number; position?: number; alone?: number; last?: boolean; follows?: string; times?: number;
  listed?: boolean; whole?: boolean; each?: boolean; except?: Place[];
}
interface Question {
  about: 'lines' | 'text' | 'absent' | 'remember' | 'message' | 'errors' | 'value';
  text?: string; shows?: string[]; at?: Place & Extent;
  wildcards: Partial<Record<string, string>>;
}
interface Answer { holds: boolean; found?: string; isError?: boolean }
/** A paragraph, a cell, a button or a field's value. Its path has its blocks, from the inside out. */
interface Line { text: string; kind: '' | 'field' | 'tick'; path: Element[]; nodes: Text[] }
type Remembering = Window & { shownBefore?: WeakMap<Node, string> };

/** What finder.js looks for: a Target of package action. */
interface Wanted { role: string; words: string; row?: string[]; card?: string[]; section?: string; region?: string; nth?: number; of?: number }
