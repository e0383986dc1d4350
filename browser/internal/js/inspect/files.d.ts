// Uploads, saving and printing, and what the page's stand-ins ask for.

interface Savable { address: string; name: string; isPicture: boolean; referrer: string }
/** blanks counts the frames and canvases that could not be copied. */
interface PrintCopy { html: string; blanks: number; origin: string; title: string }

interface Fovea {
  savable: (point: Point) => Savable;
  pageToSave: () => { address: string; title: string; isPDF: boolean };
  download: (what: Savable) => void;
  printCopy: () => { own: PrintCopy }[];
  wantsFolder: (id: ID) => boolean;
  newFolderCarrier: () => ID;
  carriedFiles: () => Promise<{ path: string; size: number }[]>;
  giveFile: (id: ID) => 'disabled' | 'alone' | 'refused' | 'held' | 'emptied';
  filesInDoubt: () => { name: string; size: number }[];
  joinFiles: (keepsEarlier: boolean) => 'refused' | 'held' | 'emptied';
}

declare var hasWindow: boolean | undefined;
declare var reportDeclined: ((json: string) => void) | undefined;
declare var reportCopied: ((json: string) => void) | undefined;
declare var reportPrint: ((json: string) => void) | undefined;
declare var reportDownload: ((json: string) => void) | undefined;
