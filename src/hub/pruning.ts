import { isSettled } from '../core/lifecycle.ts';
import { removeScratch } from '../store/pruning.ts';
import type { Hub } from './hub.ts';

const KEPT_MS = 30 * 24 * 3600_000;
const KEPT_SETTLED_NOTES = 2000;

/** Removes what is finished and old. A note that still needs someone stays, with all that it names. */
export function prune({ notes, pictures, versions, project }: Hub): void {
  const cutOff = Date.now() - KEPT_MS;
  // The highest id stays on disk, so that no id is given out twice.
  const settled = notes.heads().slice(0, -1).filter(isSettled);
  const old = settled
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .filter(({ updatedAt }, rank) => updatedAt < cutOff || rank >= KEPT_SETTLED_NOTES);
  for (const head of old) {
    pictures.removeForNote(head.id);
    notes.remove(head);
  }
  pictures.removeScreenshotsBefore(cutOff);
  const unused = new Set(versions.unusedSince(cutOff));
  // By the whole text, so that a version counts whichever field names it.
  for (const head of unused.size > 0 ? notes.heads() : [])
    for (const [word] of JSON.stringify(notes.inFull([head])).matchAll(/\w+/g)) unused.delete(word);
  for (const version of unused) versions.remove(version);
  removeScratch(project.stateDir);
}
