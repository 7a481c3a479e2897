import { readFileSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { LRUCache } from 'lru-cache';
import { signatureFrom } from '../store/files.ts';
import { isInside, projectPath, shortHash } from '../store/project.ts';
import { decode } from './html-text.ts';

const SOURCE_FILE =
  /\.([sx]?html?|[cm]?[jt]sx?|vue|svelte|astro|mdx?|svg|css|s[ac]ss|less|styl|pcss|php|phtml|erb|haml|slim|rb|py|njk|nunjucks|jinja2?|j2|twig|liquid|hbs|handlebars|mustache|ejs|eta|pug|tmpl|tpl|gohtml|templ|cshtml|razor|jsp|ftl|[hl]?eex|json|ya?ml|toml|po|properties|xlf|csv)$/i;
/** The dot folders in which people write components. Any other may hold secrets. */
const CODE_FOLDERS = ['.vitepress', '.vuepress', '.storybook'];
export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;
const CACHED_FILES = 200;

export function versionOf(bytes: Buffer | string): string {
  return shortHash(bytes, 8);
}

/** A file system's clock ticks coarsely. */
const FILE_CLOCK_LAG_MS = 10;

export function changedSince(path: string, time: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? time) >= time - FILE_CLOCK_LAG_MS;
}

export function signatureOf(path: string): string {
  try {
    return signatureFrom(statSync(path));
  } catch {
    return 'missing';
  }
}

export function isSourceName(path: string): boolean {
  return SOURCE_FILE.test(path);
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export interface SourceFile {
  /** As results give it. */
  file: string;
  path: string;
  version: string;
  lines: string[];
}

/** Reads the files that pages name. A page is not trusted, so: only source files, only inside the project. */
export class SourceFiles {
  readonly root: string;
  /** How often a file has been found changed since it was last read. */
  editsSeen = 0;
  readonly #siteRoots: () => string[];
  readonly #cache = new LRUCache<string, { signature: string; source: SourceFile }>({ max: CACHED_FILES });
  #seen: Map<string, SourceFile | undefined> | undefined;

  constructor(root: string, siteRoots: () => string[]) {
    this.root = root;
    this.#siteRoots = siteRoots;
  }

  /** The real path of `file` (from the project's root, or absolute), if it may be read. */
  permit(file: string): string | undefined {
    let path: string;
    try {
      path = realpathSync.native(resolve(this.root, file));
    } catch {
      return undefined;
    }
    const visibleUnder = (root: string): boolean =>
      isInside(root, path) &&
      relative(root, path)
        .split(sep)
        .every((part) => !part.startsWith('.') || CODE_FOLDERS.includes(part));
    return isSourceName(path) && [this.root, ...this.#siteRoots()].some(visibleUnder) ? path : undefined;
  }

  editedSince(file: string, time: number): boolean {
    const path = this.permit(file);
    return !!path && changedSince(path, time);
  }

  /** The file as it is on disk now. */
  read(file: string): SourceFile | undefined {
    if (this.#seen?.has(file)) return this.#seen.get(file);
    const source = this.#readNow(file);
    this.#seen?.set(file, source);
    return source;
  }

  /** Runs synchronous work that reads the same files many times, with one look at the disk for each. */
  withOneLook<T>(work: () => T): T {
    this.#seen = new Map();
    try {
      return work();
    } finally {
      this.#seen = undefined;
    }
  }

  #readNow(file: string): SourceFile | undefined {
    const path = this.permit(file);
    const stat = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
    if (!path || !stat?.isFile() || stat.size > MAX_SOURCE_BYTES) return undefined;
    const signature = signatureFrom(stat);
    const cached = this.#cache.get(path);
    if (cached?.signature === signature) return cached.source;
    const bytes = readFileSync(path);
    const lines = linesOf(decode(bytes));
    const source = { file: projectPath(this.root, path), path, version: versionOf(bytes), lines };
    if (cached && cached.source.version !== source.version) this.editsSeen++;
    this.#cache.set(path, { signature, source });
    return source;
  }
}
