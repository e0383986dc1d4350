// What a person works. Go's package gesture explains the fields.

type HandUse = '' | 'button' | 'line' | 'area' | 'editor' | 'relay' | 'stepper' | 'toggle' | 'radio' | 'native list' | 'list' | 'option' | 'native option' | 'file' | 'surface' | 'scrollbar';
interface HandOffer { type: string; value: string; box: Box; choices?: string[] }
interface HandControl {
  id: ID; use: HandUse; name: string; words: string; value: string; label?: string; checked?: boolean; at: Point | null; opener: Point | null; offer: HandOffer | null;
  takesText: boolean; inList: boolean; isBox: boolean; isPassword: boolean; signsIn: boolean; submits: boolean; isNew: boolean;
}

interface Fovea {
  watchHand: (anew: boolean) => void;
  handAt: (point: Point) => HandControl;
  handFocus: (id: ID) => HandControl;
  beginHand: (order: { id: ID; secret: boolean; scrolls: boolean }) => void;
  readHand: () => { id?: ID; value?: string; active?: string; at?: Point | null; isGone?: boolean };
  endHand: () => void;
  rewindHand: (id: ID) => void;
}
