import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder, writeDurably } from './files.ts';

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
    if (existsSync(this.#path(version))) return;
    ensureFolder(this.folder);
    writeDurably(this.#path(version), Buffer.from(outline.buffer, outline.byteOffset, outline.byteLength));
  }

  load(version: string): Uint32Array | undefined {
    if (!/^\w+$/.test(version) || !existsSync(this.#path(version))) return undefined;
    const bytes = new Uint8Array(readFileSync(this.#path(version)));
    return new Uint32Array(bytes.buffer, 0, bytes.length >> 2);
  }
}
