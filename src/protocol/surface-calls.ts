// What the viewer and the dashboard say to the hub, and it to them.
import type {
  Arrival,
  ArtifactSummary,
  ArtifactView,
  ChangedLine,
  EvolveMode,
  Interaction,
  Version,
} from './artifact.ts';
import type { PictureKind } from './drive-calls.ts';
import type { Picture } from './link-calls.ts';
import type { NoteCard, PersonAnswer } from './note.ts';

export interface ViewerHubCalls {
  loadArtifact(input: { version?: number; encoding?: 'base64' }): { html: string };
  artifactVersions(none: object): { versions: Version[] };
  artifactChanges(input: { version: number }): { lines: ChangedLine[]; more: number };
  restoreArtifact(input: { version: number }): ArtifactSummary;
  setEvolveMode(input: { evolve: EvolveMode }): unknown;
  reportInteraction(input: { event: Interaction }): void;
  reportResponse(input: { key: string }): void;
  cancelJob(none: object): void;
}

export interface ViewerCalls {
  /** Null once the artifact is gone. */
  view(update: { view: ArtifactView | null; arrival?: Arrival }): void;
}

export interface NoteRow extends Pick<NoteCard, 'id' | 'status' | 'holder' | 'comment' | 'subject' | 'accepted'> {
  updatedAt: number;
}

export interface NoteDetail extends NoteCard {
  /** Where its targets are written, as `file:line`. */
  places: string[];
  brief: string;
}

export interface Overview {
  project: { name: string; root: string };
  sites: { url: string; kind: string; target: string; allowEval: boolean; down?: string }[];
  tabs: { id: string; url: string; title: string }[];
  agents: { name: string; listening: boolean; holds: number[] }[];
  /** The newest first. */
  notes: NoteRow[];
  totalNotes: number;
  artifacts: ArtifactSummary[];
}

export interface DashboardHubCalls {
  /** Shows a key, or trades a link's ticket for one. Nothing else is answered before it. */
  hello(proof: { key?: string; ticket?: string }): { key: string };
  overview(input: { limit: number }): Overview;
  noteDetail(input: { id: number }): NoteDetail;
  notePicture(input: { id: number; which: PictureKind }): Picture;
  answerAsPerson(answer: PersonAnswer): unknown;
  openArtifact(input: { id: string }): { url: string };
  removeArtifact(input: { id: string }): unknown;
}

export interface DashboardCalls {
  changed(none: null): void;
}
