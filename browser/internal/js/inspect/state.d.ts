// Shapes that stay within the scripts.

type Maybe<T> = T | null | undefined;
type ElemTest = (element: Elem) => boolean;

interface Placed { element: Elem; box: DOMRect }
/** An element as it was. It has a row only if another had the same label. */
interface Noted { element: Elem; label: string; row?: string }
/** What an element is known by once it has moved, or has been drawn anew. */
interface Tracked extends Placed, Noted { around: string; region: string; route: string }
interface Pictured extends Placed, Noted { paint: string }

interface Typing { fields: Elem[]; replace: boolean; secret: boolean; original: string; underWay: boolean; isRedrawn?: boolean }
interface Scripted {
  opener: Elem; widget: Elem; list: Maybe<Elem>; shown: Set<Elem>; labels: Set<string>; showed: string;
  /** What showed before: all the texts of the widget, and the choices among them. */
  held: string[]; chosen: string[];
  scrolls: [Elem, number][]; popup?: Maybe<Elem>; takesSeveral?: boolean; wasExpanded?: boolean;
  /** How many of the ways to tell an option are still tried. */
  tests?: number;
}

interface Piece { node: Text | Elem; text: string; style: CSSStyleDeclaration }
interface TextBlock { element: Elem; pieces: Piece[] }
/** A block without pieces is a frame. */
type Block = TextBlock | { element: Elem; pieces?: undefined };
interface Flow { elements: Elem[]; blocks: Block[] }
interface Span { from: number; to: number }
/** A piece with its offset in the text that is searched. */
interface SearchedPiece extends Piece { start: number }
interface Match extends Span { pieces: SearchedPiece[] }
type Copier = (entry: Block) => string | false | undefined;
interface Run { members: Elem[]; samples: Set<Elem>; touched: Set<Elem> }

interface LineWatch { isMarked: boolean; observer: MutationObserver; over: AbortController; shown: WeakMap<Node, string>; invalid: Set<Elem>; count: number }
interface Kept {
  mark: EntryMark; field: Elem; typing: Typing | null; pictures: number;
  original?: boolean; neighbour?: Elem | null; taken?: boolean;
  /** Of a scripted list: the labels that it had, and what its widget showed once the choice was made. */
  list?: (Pick<Scripted, 'labels' | 'popup'> & { showed: string[] }) | null;
  /** How often the page showed the value once it was entered. Only then can an action change it on purpose. */
  echoes?: number; changed?: boolean;
}
