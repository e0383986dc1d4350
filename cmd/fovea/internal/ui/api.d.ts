// What web/ exchanges with this package as JSON. An empty list from Go may be null.

type Wish = '' | 'pause' | 'takeover' | 'stop';
interface Line { text: string; status?: string; note?: string }
interface Link { label: string; file: string; isReport?: boolean }
interface FieldList { title: string; fields: { name: string; value: string; source?: string; old?: string }[] | null }
interface Prompt {
  id: string; kind: 'question' | 'approval' | 'mapping' | 'rest' | 'snag' | 'choice'; answers: string[] | null; text: string; dialog: string; lists: FieldList[] | null; notes: string[] | null;
  mark: Record<'Min' | 'Max', { X: number; Y: number }>;
}
interface Entry { kind: string; number?: number; title: string; place?: string; picture?: string; text?: string; status?: string; lines?: Line[]; seconds?: number; dollars?: number }
interface PageDialog { number: number; kind: string; origin: string; message: string; suggestion: string }
interface Shown {
  number: number; size: { X: number; Y: number }; pointer: { X: number; Y: number } | null;
  tabs: { Title: string; URL: string }[] | null; current: number; dialog: PageDialog | null; offer: Offer | null; isBusy: boolean; refusal: string; caption: string;
}
interface Offer { number: number; type: string; value: string; choices: string[] | null; box: Record<'x' | 'y' | 'w' | 'h', number> }
interface RowCell { column: string; value: string; fields: string[] | null }
interface Handwork { path: string; unique: string; row: { line: number; cells: RowCell[] } | null; why: string }

/** An event of the stream. With `fresh`, its entries replace the earlier ones. */
interface State {
  job: number; kind: 'task' | 'replay' | 'tests' | 'sheet' | 'record'; title: string; status: string; doing: string;
  working: boolean; open: boolean; wish: Wish; held: boolean; lent: boolean; hand: Handwork; isOnly: boolean;
  prompt: Prompt | null; plan: string[] | null; links: Link[] | null; hasRows: boolean; screen: Shown;
  done: number; total: number; seconds: number; secondsLeft: number; since: string;
  usage: { input_tokens: number; cost_usd: number | null };
  fresh: boolean; entries: Entry[] | null;
}

interface Gesture {
  kind: 'move' | 'press' | 'release' | 'wheel' | 'key' | 'paste' | 'tab' | 'answer' | 'back' | 'visit' | 'choose' | 'mark' | 'put' | 'finish';
  x?: number; y?: number; dx?: number; dy?: number; button?: string; count?: number; modifiers?: string[]; text?: string; accept?: boolean; file?: string;
}

interface Account { ready: boolean; endpoint: string; model: string; keyHome: '' | 'keyring' | 'launch' | 'environment'; isOverruled: boolean }
interface Limits { steps?: number; minutes?: number; dollars?: number; hosts?: string[]; insecure?: boolean }
type LimitsView = Record<'own' | 'fixed' | 'defaults', Limits>;
interface Finding { name: string; status: string; detail?: string; cure?: string }
interface SavedTask { name: string; task: string; url: string }
interface PastRun extends SavedTask {
  kind: State['kind'] | 'exploration'; folder: string; status: string; answer: string; started: string; steps: number; seconds: number; dollars: number | null;
  inHand: boolean; canReplay: boolean;
}

/** The answer to a request for a job, which has not started if values are missing. */
interface Started { missing?: string[] | null; files?: string[] | null }
interface Jobs {
  'task': [{ task: string; url: string; values?: Record<string, string>; files?: string[] }, Started];
  'runs/replay': [{ name: string; secrets?: Record<string, string>; files?: string[] }, Started];
  'tests': [{ path: string; url: string; frozen: boolean; retries: number; secrets?: Record<string, string> }, Started];
  'record': [{ url: string; folder: string }, Started];
}

/** Each path below api/, with its request and its answer. */
interface Calls extends Jobs {
  'account': [never, Account];
  'account/connect': [{ endpoint: string; model: string; key: string }, Account & { checks: Finding[]; adopted: boolean }];
  'account/forget': [never, Account];
  'limits': [never, LimitsView];
  'limits/set': [Limits, LimitsView];
  'theme': [{ theme: string }, unknown];
  'follow-up': [{ task: string; values?: Record<string, string> }, Started];
  'wish': [{ wish: Wish }, unknown];
  'reply': [{ id?: string; yes: boolean; text?: string; choice?: number }, unknown];
  'gestures': [Gesture[], unknown];
  'finish': [never, unknown];
  'saved': [never, SavedTask[] | null];
  'saved/add': [Partial<SavedTask> & { replaces: string }, SavedTask[] | null];
  'saved/remove': [{ name: string }, SavedTask[] | null];
  'runs': [{ search: string; before: string }, { runs: PastRun[] | null; next: string }];
  'runs/open': [{ name: string }, PastRun];
  'runs/delete': [{ name: string }, unknown];
  'folder': [{ path: string }, { path: string; parent: string; items: { name: string; path: string; isFile: boolean }[] | null }];
}
