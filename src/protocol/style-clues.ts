import * as z from 'zod';
import { MAX_DECLARATIONS, MAX_STYLE_BLOCKS } from './limits.ts';
import { longText as address, shortText as text } from './page-text.ts';

const count = z.number().int().min(0);

const sheet = z.object({
  /** Lasts while the sheet's rules stay as they are. */
  id: text,
  href: address.optional(),
  /** Of its `<style>` element. */
  stamp: address.optional(),
  /** The module that a dev server made it from. */
  module: address.optional(),
});

/** A rule's important declarations, or its others. */
const block = z.object({
  role: z.enum(['own', 'variable', 'inherited']),
  /** Of the element that it matches. */
  tag: text,
  important: z.boolean(),
  /** Absent for a style attribute, which has its element's `stamp`. */
  rule: z
    .object({
      sheet: count,
      selector: text,
      /** A hash of the selector as written, unmasked; and which it is of the sheet's rules that are written so. */
      key: z.number(),
      twin: count,
      twins: count,
      layer: text,
    })
    .optional(),
  stamp: address.optional(),
  /** `beatenBy` counts in `blocks`. */
  declarations: z
    .array(z.object({ property: text, value: text, beatenBy: z.number().optional() }))
    .max(MAX_DECLARATIONS),
});

export const styleClues = z.object({
  /** The element's own, strongest first; then its ancestors'. */
  blocks: z.array(block).max(MAX_STYLE_BLOCKS),
  sheets: z.array(sheet).max(MAX_STYLE_BLOCKS),
  unread: z.array(address).max(10),
});

export type StyleClues = z.infer<typeof styleClues>;
export type SheetClue = z.infer<typeof sheet>;
export type BlockClue = z.infer<typeof block>;
