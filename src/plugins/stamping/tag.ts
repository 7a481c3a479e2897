/** A start tag in a source text. All numbers are offsets into that text. */
export interface Tag {
  /** As it is written. */
  name: string;
  /** A DOM element gets an attribute; anything else gets a use stamp, which its props never show. */
  isDom: boolean;
  start: number;
  /** Where an attribute can be added. */
  attributeAt: number;
  /** JSX only. */
  jsx?: { end: number; needsBraces: boolean; scope?: [start: number, end: number] };
}

/** Tags that show nothing, or that frameworks hoist, compare or refuse attributes on. */
export const UNSEEN_TAGS = new Set('html head base title meta link script style noscript template slot'.split(' '));
