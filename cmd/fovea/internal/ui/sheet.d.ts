// What the spreadsheet's pages add to api.d.ts and page.d.ts.

interface SheetChoice { name: string; sheet?: string; encoding?: string; columnDates?: Record<string, string> }
interface SheetSetup extends SheetChoice { url: string; task: string; key: string; group: string; byHand: boolean }
/** With a problem, it has only the rows that a question is about. */
interface Preview {
  columns: string[] | null; rows: { line: number; cells: string[]; asked: number[] | null }[] | null; total: number; notes: string[] | null;
  problem: string; asks: '' | 'sheet' | 'encoding' | 'dates'; column: string;
  tabs: string[] | null; dates: { column: string; orders: ('dmy' | 'mdy' | 'days' | 'none')[]; isAsked: boolean }[] | null; before: PastRun[] | null;
}

interface Change { field: string; old: string; new: string }
interface RowResult {
  line: number; cells: string[]; status: string; reason: string; isHeld: boolean;
  collected: string[] | null; values: { name: string; text: string }[] | null; changes: Change[] | null; files: Link[] | null;
}
interface RowsPage {
  columns: string[]; key: number; rows: RowResult[] | null; more: boolean; counts: Partial<Record<string, number>>;
  waiting: number; duplicates: number; edits: number; isDryRun: boolean; wasIdle: boolean; isClosed: boolean; canRetry: boolean; canUndo: boolean; canRepeat: boolean;
  needsKey: boolean;
}
interface NextStep {
  job: number; step: 'apply' | 'rest' | 'retry' | 'duplicates' | 'edits' | 'anyway' | 'arrived' | 'lost' | 'lookup' | 'undo' | 'afresh' | 'key';
  line?: number; key?: string; lookup?: string; url?: string; secrets?: Record<string, string>;
}

interface Jobs {
  'sheet/open': [{ name: string }, Started];
  'sheet/fill': [SheetSetup & { retry: boolean; afresh: boolean; dryRun: boolean; trial: boolean; secrets?: Record<string, string> }, Started];
}
interface Calls {
  'sheet/recall': [SheetChoice, SheetSetup];
  'sheet/read': [SheetChoice, Preview];
  'sheet/rows': [{ job: number; status: string; from: number }, RowsPage];
  'sheet/next': [NextStep, Started];
}
interface ElementsByID {
  'sheet-file': HTMLInputElement;
  'sheet-form': FormOf<{ key: HTMLSelectElement; group: HTMLSelectElement; task: HTMLTextAreaElement } & Record<'url' | 'byHand' | 'retry' | 'afresh', HTMLInputElement>>;
  'sheet-options': FormOf<{ sheet: HTMLSelectElement; encoding: HTMLSelectElement }>;
}
