import * as z from 'zod';
import { MAX_COMMENT_CHARS, MAX_SNIPPET_BYTES } from './constants.ts';
import { MAX_USES } from './limits.ts';
import { longText, selectorText, shortText } from './page-text.ts';
import { styleClues } from './style-clues.ts';
import { surroundings, wording } from './surroundings.ts';
import type { Anchor, Look } from './survey-calls.ts';

export const rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const classes = z.array(shortText).max(100);

/** What the page can say of a target by itself. It is masked before it leaves the page. */
export const snapshot = z.object({
  kind: z.enum(['element', 'text', 'area', 'page']),
  timestamp: z.number(),
  selector: selectorText,
  tag: shortText,
  id: shortText,
  classes,
  attributes: z.record(shortText, shortText),
  text: shortText,
  outerHTMLSnippet: z.string().max(MAX_SNIPPET_BYTES),
  boundingRect: rect,
  computedStyles: z.record(shortText, shortText),
  parentChain: z.array(z.object({ tag: shortText, id: shortText, classes, selector: selectorText })).max(5),
  childrenCount: z.number(),
  pageUrl: longText,
  pageTitle: shortText,
  role: shortText,
  name: shortText,
  landmark: shortText,
  selectedText: shortText.optional(),
  locators: z.array(z.object({ kind: shortText, value: selectorText, matchCount: z.number() })).max(10),
  confidence: z.enum(['high', 'medium', 'low']),
  /** Where it stands among the elements with the same role and name, when there are several. */
  twins: z.object({ index: z.number(), count: z.number() }).optional(),
  /** A frame whose content the page may not read, so it was picked whole. */
  crossOrigin: z.boolean().optional(),
  edits: z
    .array(z.object({ property: shortText, before: longText, after: z.string().max(MAX_COMMENT_CHARS) }))
    .max(50)
    .optional(),
});

const point = { line: z.number().int(), column: z.number().int() };

/** Where a tag is written, in one of the ways in which a stamp or a framework can say so. */
export const mark = z.object({
  name: shortText,
  stamp: longText.optional(),
  /** In served code. With `reused`, the element may have come from a like tag in another branch. */
  frame: z.object({ url: longText, ...point, reused: z.boolean() }).optional(),
  /** In a file as it was at `loadedAt`, or as `module` was made from it. `inside` is somewhere past the tag's start. */
  at: z
    .object({
      file: longText,
      ...point,
      module: longText.optional(),
      loadedAt: z.number(),
      inside: z.boolean().optional(),
    })
    .optional(),
  /** Somewhere in a file. */
  within: z
    .object({ file: longText, attributes: z.record(shortText, shortText), text: shortText.optional() })
    .optional(),
});

/** What the page knows of where an element comes from. The hub turns clues into checked places. */
export const clues = z.object({
  stamp: longText.optional(),
  ancestor: z.object({ tag: shortText, stamp: longText }).optional(),
  children: z
    .array(z.object({ tag: shortText, name: shortText, stamp: longText.optional(), written: mark.optional() }))
    .max(8),
  written: mark.optional(),
  /** Innermost first. */
  uses: z.array(mark).max(MAX_USES).optional(),
  item: z.object({ index: z.number(), count: z.number(), key: shortText.nullable() }).optional(),
  styles: styleClues.optional(),
  surroundings: surroundings.optional(),
  wording: wording.optional(),
  /** Set at or under `[data-deixis-private]`, whose text must not come back through an excerpt. */
  private: z.boolean(),
});

/** One pick, as the page sends it. The key lets the hub reuse at Send what it resolved at the click. */
export const capture = z.object({ key: shortText, snapshot, clues });

export type Rect = z.infer<typeof rect>;
export type Snapshot = z.infer<typeof snapshot>;
export type Locator = Snapshot['locators'][number];
export type Clues = z.infer<typeof clues>;
export type Mark = z.infer<typeof mark>;
export type Capture = z.infer<typeof capture>;

export interface Place {
  file: string;
  line: number;
}

export interface Position extends Place {
  column: number;
}

export interface Source extends Position {
  via: 'stamp' | 'runtime' | 'ancestor' | 'search';
}

export interface Rule {
  selector: string;
  /** Null when the rule is not in a file on disk. */
  file: string | null;
  line: number | null;
  /** Given on a minified line, where the line says little. */
  column?: number;
  declarations: Record<string, string>;
  /** Its class, if that is a utility: changed in the markup, not in the style sheet. */
  utility?: string;
  /** The tag of the ancestor that it matches, when it does not match the element itself. */
  inheritedFrom?: string;
}

/** A declaration that matches an element and loses. */
export interface Overridden {
  property: string;
  value: string;
  rule: Rule;
  by: Rule;
}

/** The part of a target that names files. Every place in it has been checked against the disk. */
export interface Origins {
  source: Source | null;
  /** Innermost first. */
  usedAt: (Position & { component: string })[];
  /** Winning first. */
  rules: Rule[];
  /** Sheets of other sites, which the page may not read: their rules are missing. */
  unreadSheets?: string[];
  candidates?: Place[];
  textSource?: Place;
  item?: { index: number; count: number; key: string | null };
  outline?: { tag: string; name: string; source: Source | null }[];
}

export interface Target extends Snapshot, Origins {
  seq: number;
}

/** A target with what the hub keeps beside it. */
export interface KeptTarget {
  target: Target;
  /** Its capture's key. */
  key: string;
  /** Where it stood and how it looked when it was picked. Both come in just after the note is stored. */
  anchor?: Anchor;
  look?: Look;
  /** The version of each file that the target names, to follow its places through later edits. */
  versions: Record<string, string>;
  private: boolean;
}
