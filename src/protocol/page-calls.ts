import * as z from 'zod';
import { activity } from './activity.ts';
import { MAX_BATCH_NOTES, MAX_COMMENT_CHARS, MAX_TARGETS } from './constants.ts';
import { type AgentCalls, PICTURE_KINDS, type ScriptRun } from './drive-calls.ts';
import { MAX_REFERENCE_CHARS } from './limits.ts';
import type { Picture } from './link-calls.ts';
import { type NoteCard, type PageInfo, pageInfo, personAnswer } from './note.ts';
import { shortText } from './page-text.ts';
import type { SurveyCalls } from './survey-calls.ts';
import { type Capture, capture } from './target.ts';

const draft = z.object({
  key: shortText,
  comment: z.string().max(MAX_COMMENT_CHARS),
  page: pageInfo,
  captures: z.array(capture).min(1).max(MAX_TARGETS),
  /** A picture of what the person wants, in base64. */
  reference: z.string().max(MAX_REFERENCE_CHARS).optional(),
});
/** A note that the page has not had acknowledged yet. */
export type Draft = z.infer<typeof draft>;

/** Every message that a page may send. Pages are not trusted, so each is validated on arrival. */
export const fromPage = {
  hello: z.object({
    tab: z.string().regex(/^\w{1,16}$/),
    project: shortText,
    page: pageInfo,
    userAgent: shortText,
  }),
  /** The route, size or mode changed, or the person did something (`human`). */
  state: z.object({ page: pageInfo, picking: z.boolean(), human: z.boolean() }),
  /** A missing field leaves that selection as it is. */
  select: z.object({ single: capture.nullable().optional(), multi: z.array(capture).max(MAX_TARGETS).optional() }),
  /** Several drafts are one batch. */
  send: z.object({ drafts: z.array(draft).min(1).max(MAX_BATCH_NOTES) }),
  answer: personAnswer,
  activity,
  getPicture: z.object({ id: z.number(), which: z.enum(PICTURE_KINDS) }),
  /** What agents have run on this site, oldest first. */
  scripts: z.null(),
  allowsEval: z.null(),
  /** There is no way back from a page: a script that an agent left behind could take it. */
  forbidEval: z.null(),
  /** Takes this site's notes away from an agent. */
  evict: z.object({ agent: shortText }),
  /** Opens the place of the selection that this label shows. */
  openInEditor: z.object({ label: shortText }),
  /** The text of "copy as prompt". */
  prompt: draft,
  /** Where the targets of a draft from before a reload are now. */
  refind: draft,
  /** Where the first target of each of these notes is now. */
  pins: z.object({ ids: z.array(z.number()).max(1000) }),
};

export interface Presence {
  /** Agents with a pending `watch`, and runners. */
  listeners: string[];
}

export interface Welcome extends Presence {
  project: string;
  notes: NoteCard[];
}

interface HubResults {
  hello: Welcome;
  send: NoteCard[];
  answer: NoteCard;
  prompt: string;
  getPicture: Picture;
  scripts: ScriptRun[];
  allowsEval: boolean;
  /** Null for one that is gone, or cannot be told from others. */
  pins: (string | null)[];
  refind: (string | null)[];
}

export type FromPage = { [Name in keyof typeof fromPage]: z.output<(typeof fromPage)[Name]> };

/** Page to hub. */
export type HubCalls = {
  [Name in keyof FromPage]: (input: FromPage[Name]) => Name extends keyof HubResults ? HubResults[Name] : unknown;
};

/** Hub to page: what the overlay shows, and what every page is asked. */
export interface OverlayCalls {
  note(card: NoteCard): void;
  presence(presence: Presence): void;
  pageInfo(none: null): PageInfo;
  /** Sends what has happened and is not sent yet. */
  flush(none: null): void;
  /** The paths that this document has loaded from its own origin, and when the hub served it. */
  resources(none: null): { document: string; paths: string[]; servedAt: number };
}

/** Hub to page: what needs no interface. The code for these loads on first use. */
export interface DriveCalls {
  describe(query: { selector: string; limit: number }): { count: number; captures: Capture[] };
  /** The marks that may lie in a file of this name, as JSON; then what those that the hub chose have rendered. */
  marksIn(file: { stem: string }): string[];
  describeMarked(query: { marks: string[]; limit: number }): { count: number; captures: Capture[] };
  /** The text of a style sheet, script or source map, or null if it cannot be had. */
  read(file: { url: string; copy: 'loaded' | 'current' }): string | null;
  scripts(none: null): string[];
  /** The text of a `<style>` element that a capture has named. */
  inlineSheet(sheet: { id: string }): string | null;
  /** Swaps these style sheets in place; with none named, reloads the page. */
  refresh(changed: { styles?: string[] }): void;
}

export interface PageCalls extends OverlayCalls, DriveCalls, AgentCalls, SurveyCalls {}

/** What a way in tells the page client, through its loader. */
export interface PageConfig {
  /** The project's id. Unsent notes are kept under it, and go to no other project. */
  project: string;
  hotkey?: string;
  /** A dev server makes its pages, so they may have components. */
  isApp?: boolean;
}
