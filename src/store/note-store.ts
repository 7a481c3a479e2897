import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NOTE_STATUSES, type NoteRecord } from '../protocol/note.ts';
import { ensureFolder, JsonFormat } from './files.ts';

const format = new JsonFormat<NoteRecord>(
  1,
  (note) =>
    Number.isInteger(note.id) &&
    NOTE_STATUSES.includes(note.status) &&
    [note.key, note.comment, note.page?.url].every((text) => typeof text === 'string') &&
    !!note.page.viewport &&
    Array.isArray(note.targets) &&
    note.targets.every((kept) => typeof kept?.target?.tag === 'string' && kept.versions) &&
    Array.isArray(note.thread) &&
    note.thread.every((entry) => typeof entry?.message === 'string'),
);

/** One file a note: a write costs the same however many there are, and damage stays within one. */
export class NoteStore {
  readonly #folder: string;
  readonly #assertOwner: () => void;

  /** `assertOwner` stops a hub that has been replaced: its next id may be another note's by now. */
  constructor(stateDir: string, assertOwner: () => void) {
    this.#assertOwner = assertOwner;
    this.#folder = join(stateDir, 'notes');
    ensureFolder(this.#folder);
  }

  /** In order. `lastId` counts files that were set aside too, so that no id is given out twice. */
  list(): { ids: number[]; lastId: number } {
    const ids: number[] = [];
    let lastId = 0;
    for (const name of readdirSync(this.#folder)) {
      // A write that a crash cut short: it was never acknowledged.
      if (/^\d+\.json\.\d+$/.test(name)) rmSync(join(this.#folder, name));
      else lastId = Math.max(lastId, Number.parseInt(name, 10) || 0);
      if (/^\d+\.json$/.test(name)) ids.push(Number.parseInt(name, 10));
    }
    return { ids: ids.sort((a, b) => a - b), lastId };
  }

  read(id: number): NoteRecord | undefined {
    return format.read(this.#path(id));
  }

  save(note: NoteRecord): void {
    this.#assertOwner();
    format.write(this.#path(note.id), note);
    // Again: a hub that took over during the write may have missed it, so it must not be acknowledged.
    this.#assertOwner();
  }

  remove(id: number): void {
    rmSync(this.#path(id), { force: true });
  }

  #path(id: number): string {
    return join(this.#folder, `${id}.json`);
  }
}
