// The elements of views/, and what web/dom.js takes.

type FormOf<Fields> = HTMLFormElement & { readonly elements: Fields };

/** The elements that are used as more than an HTMLElement, by id. */
interface ElementsByID {
  'account-form': FormOf<{ provider: HTMLSelectElement; model: HTMLInputElement; endpoint: HTMLInputElement; key: HTMLInputElement }>;
  'dialog': HTMLDialogElement;
  'follow-up': FormOf<{ task: HTMLTextAreaElement }>;
  'limits-form': FormOf<Record<keyof Limits, HTMLInputElement>>;
  'prompt': FormOf<{ answer: HTMLInputElement }>;
  'prompt-yes': HTMLButtonElement;
  'record-form': FormOf<{ url: HTMLInputElement }>;
  'record-statement': HTMLInputElement;
  'report-back': HTMLAnchorElement;
  'runs-search': HTMLInputElement;
  'stage-address': HTMLInputElement;
  'stage-frame': HTMLImageElement;
  'stage-input': HTMLTextAreaElement;
  'stage-list': HTMLSelectElement;
  'task-files': HTMLInputElement;
  'task-form': FormOf<{ task: HTMLTextAreaElement; url: HTMLInputElement }>;
  'tests-form': FormOf<{ path: HTMLInputElement }>;
}
type ElementByID<ID> = ID extends keyof ElementsByID ? ElementsByID[ID] : HTMLElement;

/** What is false, such as the result of `&&`, is left out. */
type Child = Node | string | false | 0 | null | undefined;
type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<Omit<HTMLElementTagNameMap[Tag], 'sandbox'>> & { tone?: string; sandbox?: string };

/** In pixels of the page's picture. A click has no size. */
interface AimedBox { x: number; y: number; dx: number; dy: number }

interface Question {
  title: string; text?: string; yes: string; isDangerous?: boolean;
  fields?: { label: string; value?: string; type?: string; required?: boolean }[];
  /** files has what was chosen in each field of the type "file". */
  accept: (values: string[], files: (File | undefined)[]) => unknown;
}
