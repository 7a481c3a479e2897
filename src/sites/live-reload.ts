import { type FSWatcher, statSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { signatureOf } from '../source/source-files.ts';
import { isInside } from '../store/project.ts';

/** An editor's save is several events; a build is many files. */
const QUIET_MS = 25;
const MAX_DELAY_MS = 500;
const MAX_WATCHED_FILES = 20_000;

/**
 * Watches the files that pages have asked for, and no others, so its cost does not grow with the project.
 * It watches their folders, up to the root's parent: editors replace files, and builds replace whole folders.
 */
export class ServedFiles {
  readonly #root: string;
  readonly #onChange: (paths: string[]) => void;
  readonly #signatures = new Map<string, string>();
  readonly #watchers = new Map<string, { identity: number; watcher: FSWatcher }>();
  #timer: NodeJS.Timeout | undefined;
  #firstEventAt = 0;

  constructor(root: string, onChange: (paths: string[]) => void) {
    this.#root = root;
    this.#onChange = onChange;
  }

  /** False past the limit. */
  add(path: string): boolean {
    if (this.#signatures.has(path)) return true;
    if (this.#signatures.size >= MAX_WATCHED_FILES) return false;
    this.#watchFolders(path);
    this.#signatures.set(path, signatureOf(path));
    return true;
  }

  /** Reports what has changed since the last look. */
  check(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const folder of new Set([...this.#signatures.keys()].map(dirname))) this.#watchFolders(folder);
    const changed: string[] = [];
    for (const [path, before] of this.#signatures) {
      const now = signatureOf(path);
      if (now !== before) changed.push(path);
      this.#signatures.set(path, now);
    }
    if (changed.length > 0) this.#onChange(changed);
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const { watcher } of this.#watchers.values()) watcher.close();
  }

  #watchFolders(path: string): void {
    if (isInside(this.#root, path) && dirname(path) !== path) this.#watchFolders(dirname(path));
    try {
      const stat = statSync(path);
      const known = this.#watchers.get(path);
      if (!stat.isDirectory() || known?.identity === stat.ino + stat.birthtimeMs) return;
      known?.watcher.close();
      const watcher = watch(path, () => this.#schedule()).on('error', () => this.#schedule());
      this.#watchers.set(path, { identity: stat.ino + stat.birthtimeMs, watcher });
    } catch {
      // Not there yet: its parent's watcher tells when it appears.
    }
  }

  #schedule(): void {
    if (!this.#timer) this.#firstEventAt = Date.now();
    else if (Date.now() - this.#firstEventAt > MAX_DELAY_MS) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check(), QUIET_MS);
  }
}
