// Areas that scroll, and walks through them.

/** What lies beyond each side of an area's window, in CSS pixels. */
interface Beyond { above: number; below: number; left: number; right: number }
interface Area { id: ID; window: Box; isPage: boolean; beyond: Beyond }
/** An area, and the part of its content that matters. */
interface Course { area: ID; subject: ID }
/** Heights count from the start of the area's content. The subject lies between from and to. */
interface Stop { top: number; height: number; from: number; to: number; window: Box; isHollow: boolean; beyond: Beyond }

interface Landmark { row: Elem; text: string; bottom: number }
interface Walk {
  area: Elem; subject: Elem[]; stood: Map<Elem, number>; held: Map<Elem, Map<string, Animation>>;
  /** How far down its content has been passed, and the last row before there. */
  passed: number; anchor?: Landmark;
  /** What stood in the middle of its window at first. */
  landmark?: Landmark;
  /** How far the content has moved since the walk began. */
  drift: number;
}
interface Passing<T> { item: T; top: number; left: number }
/** A match that a walk came by: the nth in the row at a height of an area's content. */
interface Tallied { area: Elem; top: number; nth: number; text: string; secrets: SecretRule | null }
interface Copying { itemOf: Copier; members: Elem[] }
/** top and left are where it would stand if nothing were scrolled. */
interface PlacedItem { text: string; top: number; left: number; isHead: boolean }
interface CopiedItem extends PlacedItem { element: ID; isListed: boolean; isWheeled: boolean }
/** What a list shows that moves its rows itself. */
interface WheelView { rows: { text: string; top: number }[]; height: number; isCutOff: boolean }
/** What a table says of its size, and how many columns it has drawn. */
interface TableSize { rows: number; columns: number; drawnColumns: number }

interface Fovea {
  areasInView: () => { areas: Area[]; frames: Box[]; size: Point };
  areas: () => Part<Area>[];
  showsArea: (order: { id: ID; at: Point }) => boolean;
  pushCutOff: (by: number) => void;
  beginWalk: (course: Course) => Stop;
  walkTo: (top: number) => Promise<void>;
  stop: () => Stop;
  drawing: () => number;
  reveal: (id: ID) => Located;
  unhover: () => void;
  unpin: (isFirst: boolean) => void;
  endWalk: (returns: boolean) => Promise<void>;

  copiedList: () => Course | null;
  copyPassing: () => Passing<PlacedItem>[];
  copiedFrom: () => { address: string; presses: number; words: number };
  wheelPanes: () => Part<Area>[];
  takePane: (id: ID) => void;
  wheelRows: () => WheelView | null;
  turnWheel: (by: number) => Promise<void>;
  copiedTable: () => TableSize;
  tally: (order: { text: string; secrets: SecretRule | null }) => number;
  tallyWheeled: (order: { text: string; secrets: SecretRule | null; rows: WheelView['rows'] }) => number;
  shiftMatch: (order: { index: number; by: number }) => void;
  highlightAgain: () => void;
  placeOfMatch: (index: number) => { area: ID; top: number } | null;
}
