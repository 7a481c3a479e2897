import * as z from 'zod';
import { shortText } from './page-text.ts';

export const MAX_ARTIFACT_BYTES = 2 * 1024 * 1024;

export const artifactId = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._-]{0,79}$/, 'use 1-80 of a-z 0-9 . _ -, starting with a letter or digit');

export const EVOLVE_MODES = ['auto', 'all', 'hints', 'off'] as const;
export type EvolveMode = (typeof EVOLVE_MODES)[number];

/** Why a document or an answer is refused. The message ends with the fix. */
export interface Problem {
  code: string;
  message: string;
  /** In the document. A fault of an answer's own has none. */
  line?: number;
}

export interface Version {
  version: number;
  at: number;
  origin: 'saved' | 'edited' | 'evolved' | 'restored' | 'recovered';
  /** What changed, in the words of whoever changed it. */
  intent: string;
  sha256: string;
  size: number;
}

export interface ArtifactSummary {
  id: string;
  title: string;
  label: string;
  size: number;
  sha256: string;
  createdAt: number;
  updatedAt: number;
  version: number;
  file: string;
}

export interface ChangedLine {
  sign: '+' | '-';
  line: number;
  text: string;
}

/** One thing that the person did in an artifact, as its frame reports it. It is masked there. */
export const interaction = z.object({
  key: shortText,
  type: z.enum(['click', 'input', 'change', 'submit']),
  /** The element, if it is in the stored file, and its ancestors that are. Nearest first. */
  anchors: z.array(z.object({ stamp: shortText, id: shortText })).max(6),
  path: shortText,
  role: shortText,
  name: shortText,
  word: shortText.nullable(),
  control: z
    .object({
      type: shortText,
      value: shortText.optional(),
      checked: z.boolean().optional(),
      fields: z
        .array(z.object({ name: shortText, value: z.string().max(2000) }))
        .max(20)
        .optional(),
    })
    .nullable(),
  hint: z.object({ target: shortText, request: shortText, missing: z.boolean() }).nullable(),
  viewport: z.object({ width: z.number(), height: z.number(), scrollY: z.number() }),
  /** It hit a control, and the page did something about it. */
  responded: z.boolean(),
});
export type Interaction = z.infer<typeof interaction>;

export interface JobEvent extends Omit<Interaction, 'key' | 'anchors' | 'responded'> {
  elapsedMs: number;
  ref: string;
  ancestorRefs: string[];
}

export interface Job {
  id: string;
  artifact: string;
  refs: Record<string, string>;
  outline: string;
  css: string;
  js: string;
  /** Of the last try. */
  errors?: Problem[];
  events: JobEvent[];
}

export interface Outcome {
  applied: boolean;
  version: number;
  errors: Problem[];
  triesLeft: number;
}

export interface Point {
  line: number;
  column: number;
}

/** A stretch of text that was replaced: where it began and ended, and where what replaced it ends. */
export interface Shift {
  start: Point;
  end: Point;
  newEnd: Point;
}

export type Slot = 'before' | 'prepend' | 'inner' | 'append' | 'after' | 'outer';

/** What a live frame does to become the next version. Versions here are those of stamps. */
export interface Patch {
  from: string;
  to: string;
  steps: ({ target: Point | 'head' | 'body' } & (
    | { slot: Slot; html: string }
    | { attributes: Record<string, string | null> }
  ))[];
  /** In the order of the text, for the stamps that are already in the frame. */
  shifts: Shift[];
}

export interface EvolutionStatus {
  state: 'idle' | 'collecting' | 'waiting' | 'asking' | 'frozen' | 'failed';
  /** Who has the job; with none, who would get the next one. */
  agent: string | null;
  /** What was asked for, what was done, or what went wrong. */
  detail: string;
}

/** All that a viewer shows around the frame. */
export interface ArtifactView extends ArtifactSummary {
  project: { id: string; name: string };
  evolve: EvolveMode;
  status: EvolutionStatus;
  /** The last good version, which the frame shows. Null if there has never been one. */
  shown: { version: number; stamp: string } | null;
  /** Of the file as it is now. */
  problems: Problem[];
  frameUrl: string;
}

/** Comes with the view that follows a job. */
export interface Arrival {
  /** Absent when the frame has to load again. */
  patch?: Patch;
  /** The hinted target that was built. */
  focus?: string;
}
