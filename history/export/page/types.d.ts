/** A Target of package action. It is `exact` if its words are data, so that a number in them is no count. */
interface Wanted {
  role: string; words: string; row?: string[]; card?: string[]; section?: string; region?: string;
  nth?: number; of?: number; spot?: Point; exact?: boolean;
}
/** A control that a press at a point would reach, or else why none would. `hover` is where to point to bring it out. */
interface Reach { id?: ID; at?: Point; isTicked?: boolean; obstacle?: string; isMissing?: boolean; hover?: Point | null }

interface Fovea {
  findAll: (wanted: Wanted) => Elem[];
  approach: (wanted: Wanted) => Reach;
  hasFocus: (wanted: Wanted) => boolean;
}
