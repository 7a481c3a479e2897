import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import ignore, { type Ignore } from 'ignore';
import { changedSince, isSourceName, signatureOf } from './source-files.ts';

/** Others' code and caches, which not every project has a .gitignore for. */
const NEVER_LISTED = /^(\.|(node_modules|bower_components|site-packages|__pycache__)$)/;
const MAX_ENTRIES = 300_000;
const SLICE_MS = 8;

interface Folder {
  signature: string;
  hasRules: boolean;
  rules?: Ignore;
  files: string[];
  folders: Map<string, Folder | undefined>;
}

interface Rules {
  /** The folder that holds the .gitignore, ending in `/`. */
  base: string;
  rules: Ignore;
}

/** Gives a function to await in a long loop, which now and then lets the hub answer others. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return nextTurn().then(() => {
      since = performance.now();
    });
  };
}

/** As in git, the deepest .gitignore that has a view decides. */
function isIgnored(path: string, chain: Rules[]): boolean {
  for (const { base, rules } of chain) {
    const { ignored, unignored } = rules.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The project's own source files: what git would track. Only folders that have changed are read again. */
export class ProjectFiles {
  readonly root: string;
  #top: Folder | undefined;
  #listing: { at: number; files: Promise<string[]> } | undefined;

  constructor(root: string) {
    this.root = root;
  }

  /** Paths from the root, with `/`, as they were at `notBefore` or later. */
  list(notBefore: number): Promise<string[]> {
    if (!this.#listing || this.#listing.at <= notBefore) this.#listing = { at: Date.now(), files: this.#walk() };
    return this.#listing.files;
  }

  async anyEditedSince(time: number): Promise<boolean> {
    const pace = pacer();
    for (const file of await this.list(Date.now())) {
      if (changedSince(join(this.root, file), time)) return true;
      await pace();
    }
    return false;
  }

  async #walk(): Promise<string[]> {
    const files: string[] = [];
    const pace = pacer();
    let entries = 0;
    const visit = async (base: string, known: Folder | undefined, outer: Rules[]): Promise<Folder> => {
      await pace();
      const folder =
        known?.signature === this.#signature(base, known?.hasRules) ? known : this.#read(base, known, outer);
      const chain = folder.rules ? [{ base, rules: folder.rules }, ...outer] : outer;
      for (const file of folder.files) files.push(file);
      entries += folder.files.length + 1;
      for (const [name, inner] of folder.folders) {
        if (entries < MAX_ENTRIES) folder.folders.set(name, await visit(name, inner, chain));
      }
      return folder;
    };
    this.#top = await visit('', this.#top, []);
    return files;
  }

  #signature(base: string, hasRules: boolean | undefined): string {
    const path = join(this.root, base);
    return `${signatureOf(path)} ${hasRules ? signatureOf(join(path, '.gitignore')) : ''}`;
  }

  #read(base: string, known: Folder | undefined, outer: Rules[]): Folder {
    const hasRules = signatureOf(join(this.root, base, '.gitignore')) !== 'missing';
    const folder: Folder = { signature: this.#signature(base, hasRules), hasRules, files: [], folders: new Map() };
    let entries: Dirent[];
    try {
      entries = readdirSync(join(this.root, base), { withFileTypes: true });
      if (hasRules) folder.rules = ignore().add(readFileSync(join(this.root, base, '.gitignore'), 'utf8'));
    } catch {
      // Removed meanwhile, or not ours to read.
      return folder;
    }
    const chain = folder.rules ? [{ base, rules: folder.rules }, ...outer] : outer;
    const sameRules = known?.signature.split(' ')[1] === folder.signature.split(' ')[1];
    for (const entry of entries) {
      if (NEVER_LISTED.test(entry.name)) continue;
      const path = base + entry.name;
      if (entry.isFile() && isSourceName(path) && !isIgnored(path, chain)) folder.files.push(path);
      else if (entry.isDirectory() && !isIgnored(`${path}/`, chain))
        folder.folders.set(`${path}/`, sameRules ? known?.folders.get(`${path}/`) : undefined);
    }
    return folder;
  }
}
