import * as z from 'zod';
import { MAX_SURROUNDING_NODES } from './limits.ts';
import { shortText as text } from './page-text.ts';

const count = z.number().int().min(0);

const node = z.object({
  tag: text,
  attributes: z.record(text, text),
  /** Its own text, without its children's; null if that is withheld. */
  text: text.nullable(),
  /** Counts in the list, in which a parent comes before its children; -1 for the first. */
  parent: z.number().int().min(-1),
  /** Its place among its parent's elements, and how many it has itself. The list holds only some of them. */
  index: count,
  childCount: count,
});

/** An element with no stamp, and the part of the page around it, masked: what a template is recognised by. */
export const surroundings = z
  .object({ nodes: z.array(node).max(MAX_SURROUNDING_NODES), self: count })
  .refine(({ nodes, self }) => self < nodes.length && nodes.every(({ parent }, index) => parent < index));

/** The words that an element itself shows, and the language that they are in. */
export const wording = z.object({ text, language: text });

export type Surroundings = z.infer<typeof surroundings>;
export type PageNode = z.infer<typeof node>;
export type Wording = z.infer<typeof wording>;
