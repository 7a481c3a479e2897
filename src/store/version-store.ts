import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ensureFolder, storing, writeDurably } from './files.ts';
import { filesBefore } from './pruning.ts';

const FORMAT = 1;

/** Outlines of source files and layouts of pages, as they were when a note named them. Hashes, never text. */
export class VersionStore {
  readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, 'versions');
  }

  #path(version: string): string {
    return join(this.folder, `${version}.v${FORMAT}`);
  }

  save(version: string, outline: Uint32Array): void {
    const path = this.#path(version);
    // Its date says when it was last wanted.
    if (existsSync(path)) return storing(path, () => utimesSync(path, new Date(), new Date()));
    ensureFolder(this.folder);
    writeDurably(path, Buffer.from(outline.buffer, outline.byteOffset, outline.byteLength));
  }

  unusedSince(time: number): string[] {
    const ending = `.v${FORMAT}`;
    return filesBefore(this.folder, time).flatMap((name) => (name.endsWith(ending) ? basename(name, ending) : []));
  }

  remove(version: string): void {
    rmSync(this.#path(version), { force: true });
  }

  load(version: string): Uint32Array | undefined {
    if (!/^\w+$/.test(version) || !existsSync(this.#path(version))) return undefined;
    const bytes = new Uint8Array(readFileSync(this.#path(version)));
    return new Uint32Array(bytes.buffer, 0, bytes.length >> 2);
  }
}
