// What a viewer and the bridge in its frame say to each other, over a port that the artifact never sees.
import type { Interaction, Patch } from '../protocol/artifact.ts';

/** The artifact's own two stores, and the page client's, which the artifact must not be able to write. */
export const AREAS = ['local', 'session', 'client-local', 'client-session'] as const;
export type Area = (typeof AREAS)[number];

/** What the person has done to a page, which a new load of it would lose. */
export interface PageState {
  scroll: [x: number, y: number];
  /** By a key that finds the element again. */
  controls: Record<string, string | boolean | string[]>;
  scrollers: Record<string, [x: number, y: number]>;
  focused?: string;
}

/** Handed over as the frame's name, the one thing that a frame can read before its first script ends. */
export interface Seed {
  project: string;
  tab: string;
  storage: Record<Area, Record<string, string>>;
  state?: PageState;
  focus?: string;
}

export type FromFrame =
  | { type: 'ready'; stamp: string }
  | { type: 'patched'; ok: boolean }
  | { type: 'state'; state: PageState }
  | { type: 'leaving'; state: PageState }
  | { type: 'interaction'; event: Interaction }
  | { type: 'responded'; key: string }
  | { type: 'link'; url: string }
  | { type: 'store'; area: Area; key: string; value: string | null }
  /** The person has really used the overlay. */
  | { type: 'touched' }
  | { type: 'socket'; id: number; text?: string; close?: true };

export type ToFrame =
  | { type: 'freeze'; frozen: boolean }
  | { type: 'patch'; patch: Patch; focus?: string }
  | { type: 'retire' }
  | { type: 'pick' }
  | { type: 'socket'; id: number; event: 'open' | 'message' | 'close'; text?: string };
