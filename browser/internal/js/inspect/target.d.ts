// What 86-words.js to 89-standing.js pass to Go. browser/internal/target explains the fields.

interface Phrase { element: Elem; text: string }
interface Names { parts: string[]; labels: string[]; hints: string[] }
interface RecordPhrase { text: string; column?: string; own?: boolean; title?: boolean; pressable?: boolean; common?: boolean; entered?: boolean }
interface Standing { typed: string; wrapper: ID; inMenu: boolean; presser: ID; alone: boolean; looks: string[] }
interface Control extends Names, Standing {
  id: ID; role: string; region: string; sections: (string | undefined)[]; group: string; groupID: ID; holders: ID[];
  record: { id: ID; kind: string; sure: boolean; phrases: RecordPhrase[]; hovered: boolean } | null;
  box: Box; pan: Box; at: Point | null; listed: boolean; disabled: boolean; slides: boolean; behind?: boolean; repeated?: boolean; repeatedElsewhere?: boolean;
}
/** An empty role is any. Each word is in lower case, and the longest comes first. */
interface ControlQuery { role: string; words: string[]; rowWords: string[]; region: string; unlisted: boolean; spot: Point; groups: boolean; symbol: boolean; frames: boolean }
interface Substitute { name: string; isAlike: boolean; box: Box }

interface Fovea {
  describeAt: (point: Point) => Control;
  describeFocus: (ofOption: boolean) => Control;
  controlsLike: (query: ControlQuery) => Part<Control>[];
  namesLike: (query: ControlQuery) => Substitute[];
  scrollClear: (order: { id: ID; spot: Point }) => void;
}
