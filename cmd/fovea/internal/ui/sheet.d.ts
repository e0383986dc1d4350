// What the spreadsheet's pages add to api.d.ts and page.d.ts.

interface SheetChoice { name: string | null; sheet?: string; encoding?: string; columnDates?: Record<string, string> }
/** With a problem, it has no columns and no rows. */
interface Preview {
  columns: string[]; rows: string[][]; total: number; notes: string[] | null; workbook: boolean; tabs: string[] | null;
  problem: string; asks: '' | 'sheet' | 'encoding' | 'dates'; date_columns: string[] | null;
}

interface Change { field: string; old: string; new: string }
interface RowResult {
  line: number; cells: string[]; status: string; reason: string; isHeld: boolean;
  collected: string[] | null; values: { name: string; text: string }[] | null; changes: Change[] | null; files: Link[] | null;
}
interface RowsPage {
  columns: string[]; key: number; rows: RowResult[] | null; more: boolean; counts: Partial<Record<string, number>>;
  waiting: number; duplicates: number; edits: number; isDryRun: boolean; wasIdle: boolean; isClosed: boolean; canRetry: boolean; canUndo: boolean; canRepeat: boolean;
}
interface NextStep {
  job: number; step: 'apply' | 'rest' | 'retry' | 'duplicates' | 'edits' | 'anyway' | 'arrived' | 'lost' | 'lookup' | 'undo' | 'afresh';
  line?: number; lookup?: string; url?: string;
}

interface Jobs {
  'sheet/open': [{ name: string }, Started];
  'sheet/fill': [SheetChoice & { url: string; task: string; key: string; group: string; retry: boolean; dryRun: boolean; trial: boolean; byHand: boolean }, Started];
}
interface Calls {
  'sheet/read': [SheetChoice, Preview];
  'sheet/rows': [{ job: number; status: string; from: number }, RowsPage];
  'sheet/next': [NextStep, unknown];
}
interface ElementsByID {
  'sheet-file': HTMLInputElement;
  'sheet-form': FormOf<{ key: HTMLSelectElement; group: HTMLSelectElement; byHand: HTMLInputElement }>;
  'sheet-options': FormOf<{ sheet: HTMLSelectElement; encoding: HTMLSelectElement }>;
}
