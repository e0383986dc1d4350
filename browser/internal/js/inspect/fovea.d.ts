// What Go calls, and the data that passes between the two as JSON. An empty list from Go may be null.

/** The number by which Go knows an element. */
type ID = number;
interface Point { x: number; y: number }
interface Box extends Point { w: number; h: number }
/** An answer of this document, or a frame to which Go puts the same question. */
type Part<Own> = { own: Own } | { frame: Located };

interface Located { id: ID; box: Box; inner: (Point & { scale: number }) | null; opaque: boolean; isCanvas: boolean; pan: Box }
type Verdict = 'same' | 'changed' | 'unknown';
type Change = '' | 'page' | 'words' | 'row' | 'covered' | 'gone' | 'hidden' | 'moved' | 'revealed';
interface Scrolled { by: number; left: number }

type FieldKind = 'none' | 'line' | 'area' | 'rich' | 'relay' | 'picker' | 'slider' | 'sections' | 'surface';
interface Aiming { isBeside?: boolean; isCell?: boolean }
interface Field extends Aiming { id: ID; kind: FieldKind; name: string; obstacle: string; isBox: boolean; isTerminal: boolean; mayOpenCalendar: boolean; suggests: boolean }
interface Typed { value: string; beside: string; masked: boolean; numeric: boolean; private: boolean; password: boolean; gone: boolean; decimal: string; months: string[] }
interface Stroke extends KeyboardEventInit { key: string; keyCode: number }
interface Clipping { text: string; html: string }

interface Choice { id: ID; label: string; aliases?: string[]; disabled: boolean; chosen: boolean }
interface NativeControl { type: string; name?: string; value?: string; choices?: Choice[]; min?: string; max?: string; step?: string; wasUndone?: boolean }
interface Toggle { id: ID; name: string; checked: boolean; mixed: boolean; disabled: boolean; isRadio: boolean }
type ChooserKind = 'none' | 'native' | 'datalist' | 'radio' | 'toggle' | 'scripted';
interface Turners { month: ID; year: ID }
interface Calendar { year: number; month: number; days: ID[]; back: Turners; on: Turners }
interface Chooser extends Aiming { id: ID; name: string; disabled: boolean; kind: ChooserKind; choices?: Choice[]; isOpen?: boolean; takesSeveral?: boolean }

interface PlaceInForm { form: string; key: string }
interface EntryOrder { serial: number; kind: 'text' | 'picked' | 'choice' | 'file'; want: string; isData: boolean }
interface EntryMark extends PlaceInForm, EntryOrder { index: number; name: string; several: boolean }
interface Holding extends Omit<Typed, 'masked' | 'password'> { serial: number; items: string[]; blank: boolean; original: boolean; withdrawn: boolean; released: boolean }

interface PreviewedField { key: string; name: string; value: string; private: boolean; entered: boolean }

interface SecretPart { text: string; reach: 'anywhere' | 'alone' | 'labelled' }
interface SecretRule { parts: SecretPart[]; gaps: string; incidental: string; labelled: string; contextLength: number }
interface CopyRequest { box: Box; what: 'text' | 'links' | 'table'; whole: boolean; secrets: SecretRule | null; mostBytes: number; mostItems: number }

interface Target { id: ID; role: string; name: string; row: string; box: Box; lines: Box[]; disabled: boolean }
interface FullTarget extends Target { twins: boolean }

interface Line { text: string; tone?: number; renewed?: boolean; box?: Box; listed?: boolean; validation?: boolean }

/** The names of the entry points that `askAt` can pass a point to. */
type AskedAtPoint = { [Name in keyof Fovea]: Fovea[Name] extends (point: Point) => unknown ? Name : never }[Exclude<keyof Fovea, 'askAt'>];

interface Fovea {
  // elements
  element: (id: ID) => Elem | undefined;
  adoptRoot: (root: ShadowRoot) => void;
  possibleHosts: (id: ID) => Elem[];
  at: (point: Point) => Located;
  askAt: (question: Point & { name: AskedAtPoint }) => Promise<{ found: Located; result: unknown }>;
  idAt: (point: Point) => ID;
  root: () => Located | null;
  focused: () => Located | null;
  askFocused: (name: 'focusedField') => { found: Located; result: Field };
  locate: (id: ID) => Located | null;

  // staleness
  remember: () => { isPDF: boolean; hasPDFPages: boolean };
  note: (point: Point) => { target: Pick<Target, 'id' | 'name' | 'row'>; verdict: Verdict; change: Change; live: boolean; arriving: boolean };
  noteAhead: Fovea['note'];
  confirm: (point: Point) => Change;
  follow: (point: Point) => Control | null;
  focusAsPictured: () => boolean;
  pressable: (point: Point) => { id: ID; box: Box; isControl: boolean; leavesField: boolean; evader: ID };
  afterHover: (order: { id: ID; at: Point }) => 'stayed' | 'moved' | 'pending';

  // scroll
  watchScroll: (order: { id: ID; by: number }) => boolean;
  scrolled: () => { moved?: { x: Scrolled; y: Scrolled }; handled: boolean };
  scrollOffset: () => Point;
  nextFrame: () => Promise<void>;

  // fields and typing
  fieldToPress: (point: Point) => { field: Field; subject: ReturnType<Fovea['pressable']> };
  focusedField: (id: ID) => Field;
  beginTyping: (order: { id: ID; replace: boolean; secret: boolean; atCaret: boolean }) => Typed;
  followTyping: () => boolean;
  readTyping: () => Typed & { redrawn: boolean };
  rewindTyping: () => void;
  keyPrivately: (strokes: Stroke[]) => Promise<void>;

  // clipboard
  keyWasTaken: () => boolean;
  isInFocusedField: (id: ID) => boolean;
  aroundSelection: () => { value: string; private: boolean };
  clip: (type: 'copy' | 'cut') => Clipping;
  offerPaste: (clipping: Clipping) => boolean;
  paste: (clipping: Clipping) => void;

  // native controls
  holdNativeControls: () => void;
  setPicker: (order: { id: ID; value: string; secret: boolean }) => NativeControl | Promise<NativeControl | null>;

  // toggles and lists
  toggleNear: (id: ID) => Toggle | null;
  toggle: (id: ID) => Toggle | null;
  reach: (order: { id: ID; scroll: boolean }) => Promise<Point | null>;
  chooserAt: (point: Point) => Chooser;
  clearNative: (id: ID) => void;
  chooseNative: (id: ID) => Promise<boolean>;
  clearerOf: (id: ID) => { holds: string[]; id: ID };
  scrollBack: () => void;
  restartScripted: () => boolean;
  scriptedIsOpen: () => boolean;
  scriptedList: () => { choices: Choice[]; held: string[]; isOpen: boolean; search?: string | null };
  scrollScripted: (fromTop: boolean) => Promise<boolean>;
  scriptedResult: (choice: Pick<Choice, 'id' | 'label'>) => { took: boolean; isHeld: boolean; shows: string };

  // popups, sliders and dates
  finishMotion: () => Promise<void>;
  dropFocus: (id: ID) => void;
  spotOutside: (id: ID) => Point | null;
  aimEscape: (id: ID) => boolean;
  readSlider: (id: ID) => { now: number; min: number; max: number };
  planSections: (order: { id: ID; text: string }) => { ids: ID[]; names: string[]; keys: string[] | null; want: string; holds: string };
  focusSection: (id: ID) => void;
  calendarOf: (id: ID) => Calendar | null;
  contentsOf: (id: ID) => Pick<Typed, 'value' | 'decimal' | 'months'>;

  // find, copy and marks
  search: (order: { text: string; secrets: SecretRule | null }) => Part<{ first: number; count: number; areas: { id: ID; isHollow: boolean }[] }>[];
  showMatch: (index: number) => Box;
  centreFrame: (order: { id: ID; box: Box }) => Box;
  dropHighlight: () => void;
  copy: (request: CopyRequest) => Part<CopiedItem>[];
  marks: () => Part<Box>[];

  // gestures
  tooltipAt: (point: Point) => string;
  expectTap: () => void;
  tapped: () => Promise<void>;
  beginDrag: (id: ID) => { isDraggable: boolean; isSlider: boolean };
  unshield: () => void;
  dragState: () => { carries: boolean; selects: boolean };

  // upload
  fileTarget: (id: ID) => { input: ID; submits: boolean };
  holdInput: (input: HTMLInputElement) => ID;
  newCarrier: () => ID;
  carriedSize: () => Promise<number>;
  dropFile: (point: Point) => boolean;

  mask: (order: { rule: SecretRule; margin: number; foreign: boolean; blind: boolean }) => boolean;

  // targets
  targetAt: (point: Point) => FullTarget;
  noteNamed: (point: Point) => Target;
  focusedTarget: () => FullTarget;
  hasTwinOf: (target: Target) => boolean;
  namesInRole: (role: string) => Part<Pick<Target, 'id' | 'name'>>[];
  targets: (ids: ID[]) => Target[];
  bringIntoView: (id: ID) => void;

  // lines
  markLines: () => Part<Line>[];
  watchLines: () => void;
  readLines: () => Part<Line>[];

  // entries
  placeInForm: (id: ID) => PlaceInForm;
  fieldName: (id: ID) => string;
  fieldValue: (id: ID) => { parts: string[]; isDrawn?: boolean; takesSeveral?: boolean; isLossy?: boolean };
  expectEntry: (order: EntryOrder & { id: ID }) => EntryMark;
  watchEntry: (serial: number) => void;
  forgetEntries: () => void;
  readEntries: (marks: EntryMark[]) => (Holding & { errors: boolean })[];
  leaveField: () => boolean;
  returnToField: () => void;

  // preview
  preview: () => Part<{ fields: PreviewedField[]; hidden: string[] }>[];
  isPrivate: (id: ID) => boolean;

  listing: () => Part<{ isPartial: boolean; hasFailed: boolean; status: number }>[];
  pageText: () => Part<{ text: string; address: string; headings: string[]; values: string[]; ids: string[] }>[];
}
