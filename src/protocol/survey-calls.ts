/** The low two bits of a piece of a page's layout say what it is; the rest is a hash. */
export const PIECE = { open: 0, attribute: 1, text: 2, close: 3 } as const;

/** Which element a target was: its number, in document order, in a stored layout of its page. */
export interface Anchor {
  layout: string;
  index: number;
}

/** How an element looks and reads, for comparing. What may be secret is compared by hash and shown masked. */
export interface Look {
  text: string;
  textHash: number;
  attributes: Record<string, string>;
  attributesHash: number;
  size: string;
  styles: Record<string, string>;
  /** The tags and attributes of what is inside it, and how many elements that is. */
  subtreeHash: number;
  descendants: number;
  /** The styles of what is inside it, and of pseudo-elements. */
  innerStylesHash: number;
  /** Styles and sizes can be compared only at the same viewport and colour scheme. */
  media: string;
  /** Something other than its source may have shaped it: an agent's script, or a hover that could not be undone. */
  doubt?: string;
}

/** What the check needs to know of a page's life. */
export interface Pulse {
  /** Changes with each load. */
  load: string;
  route: string;
  /** Of an artifact: the version that it shows. */
  version?: string;
  /** Grows while the page changes. */
  activity: number;
  loading: boolean;
  status: number;
  hasHotClient: boolean;
  hotUpdates: number;
  sinceHotUpdateMs: number;
  scripted: boolean;
  /** Why a reload would do harm, if it would. */
  reloadHarm?: string;
}

export interface Survey {
  id: number;
  /** Base64 of 32-bit pieces. */
  pieces: string;
  /** For each key, the element that was picked under it, or -1. */
  picked: number[];
  /** For each selector, its first two matches. */
  matches: number[][];
  /** The person's live edits are showing. */
  previewing: boolean;
  pulse: Pulse;
}

export interface Examined {
  selector: string;
  text: string;
  look?: Look;
}

/** Hub to page: for finding targets again, and for the check. The hub does the reckoning, off the page's thread. */
export interface SurveyCalls {
  survey(wanted: { keys: string[]; selectors: string[] }): Survey;
  /** Null for an element that has left the page since the survey. */
  examine(wanted: { survey: number; indexes: number[]; looks: boolean }): (Examined | null)[];
  pulse(none: null): Pulse;
  takeOffPreviews(none: null): void;
}

export interface Located {
  state: 'found' | 'ambiguous' | 'gone';
  selector: string | null;
}
