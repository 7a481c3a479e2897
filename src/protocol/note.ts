import * as z from 'zod';
import { MAX_COMMENT_CHARS } from './constants.ts';
import type { PictureKind } from './drive-calls.ts';
import { longText, shortText } from './page-text.ts';
import type { Pulse } from './survey-calls.ts';
import type { KeptTarget, Target } from './target.ts';

export const NOTE_STATUSES = ['open', 'claimed', 'question', 'done', 'dismissed'] as const;
export type NoteStatus = (typeof NOTE_STATUSES)[number];

export const REPLY_STATUSES = ['progress', 'question', 'done', 'dismissed', 'release'] as const;
export type ReplyStatus = (typeof REPLY_STATUSES)[number];

export const pageInfo = z.object({
  url: longText,
  title: shortText,
  viewport: z.object({ width: z.number(), height: z.number() }),
  /** A hash of the unmasked URL: masking would make different routes look alike. */
  route: shortText,
});
export type PageInfo = z.infer<typeof pageInfo>;

export interface Check {
  verdict: 'changed' | 'unchanged' | 'unknown';
  reason?: string;
  changes: { what: string; before: string; after: string }[];
  errors: string[];
}

export interface ThreadEntry {
  from: 'person' | 'agent';
  /** The agent's name. */
  agent?: string;
  status?: string;
  message: string;
  at: number;
  /** Set by the sender, so that a retry adds nothing. */
  key?: string;
}

export interface Claim {
  agent: string;
  expiresAt: number;
  /** The claim ends with its holder's connection (an MCP server or a runner). */
  bound: boolean;
}

/** How things were when an agent claimed a note, for the check to compare with. */
export interface Baseline {
  at: number;
  /** Of each file that the note names. */
  versions: Record<string, string>;
  targets: Pick<KeptTarget, 'anchor' | 'look'>[];
  pulse?: Pulse;
  /** The first target's declarations that were already overridden, so that a new one stands out. */
  overridden?: string[];
}

/** A note as it is stored. */
export interface NoteRecord {
  id: number;
  /** Made by the page, so that sending twice makes one note. */
  key: string;
  status: NoteStatus;
  comment: string;
  /** The id of the first note of its batch. */
  batch?: number;
  site: string;
  tab: string;
  page: PageInfo;
  targets: KeptTarget[];
  claim: Claim | null;
  /** Who held it last: they get it first when the person replies. */
  lastHolder?: string;
  /** Agents that were evicted or relieved of it. Their late replies do not stand. */
  barred?: string[];
  /** Those of them that the person sent away. `watch` does not offer them the note until the person writes again. */
  evicted?: string[];
  thread: ThreadEntry[];
  /** The person has written, and no agent has claimed it and answered since. */
  unread?: boolean;
  check?: Check;
  baseline?: Baseline;
  pictures?: PictureKind[];
  /** The person has seen the outcome and let it go, so its pin is hidden. */
  accepted?: boolean;
  createdAt: number;
  updatedAt: number;
}

/** A note as agents get it. */
export interface Note {
  id: number;
  status: NoteStatus;
  comment: string;
  batch?: number;
  tab: string;
  page: Omit<PageInfo, 'route'>;
  targets: Target[];
  holder: string | null;
  thread: Omit<ThreadEntry, 'key'>[];
  check?: Check;
  createdAt: number;
  updatedAt: number;
  brief: string;
}

/** A note as a page gets it: enough for a pin and its thread. */
export interface NoteCard
  extends Pick<NoteRecord, 'id' | 'key' | 'status' | 'comment' | 'thread' | 'check' | 'pictures'> {
  accepted: boolean;
  holder: string | null;
  route: string;
  url: string;
  /** Its first target, in the person's words: `button "Save"`. */
  subject: string;
}

export const personAnswer = z.object({
  id: z.number(),
  key: shortText,
  action: z.enum(['reply', 'accept', 'dismiss']),
  message: z.string().max(MAX_COMMENT_CHARS).default(''),
});
export type PersonAnswer = z.infer<typeof personAnswer>;
