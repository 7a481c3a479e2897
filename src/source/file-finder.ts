import { unescape as decodeLeniently } from 'node:querystring';
import type { Point } from '../protocol/artifact.ts';
import type { Position } from '../protocol/target.ts';
import { FileChange, outlineOf } from './outline.ts';
import { freshSince, type PageReader } from './page-reader.ts';
import type { ProjectFiles } from './project-files.ts';
import { linesOf, type SourceFile, type SourceFiles } from './source-files.ts';

const MAX_NAMESAKES = 30;
/** How much of a text must still be in a file for that to be the same file, edited. */
const MIN_SHARE_KEPT = 0.6;

/** A source as a server or a map names it: a URL, a path on any machine, or a bundler's own spelling. */
export interface Named {
  name: string;
  content?: string;
}

interface Match {
  source: SourceFile;
  follow(point: Point): Point | undefined;
}

export function isLibrary(name: string): boolean {
  return /(^|[/\\])(node_modules|bower_components|site-packages|vendor)[/\\]/.test(name);
}

function partsOf(name: string): string[] {
  const path = decodeLeniently(name.replace(/[?#].*/, '')).replaceAll('\\', '/');
  const parts = path.replace(/^[a-z-]{2,}:\/\/[^/]*/i, '').split('/');
  return parts.filter((part) => !/^(\.{0,2}|@fs|\[project\])$/.test(part));
}

function sharedEnd(parts: string[], file: string): number {
  const own = file.split('/');
  let count = 0;
  while (count < own.length && own.at(-1 - count) === parts.at(-1 - count)) count++;
  return count;
}

/** Finds the file on disk that a served or mapped source is. A name alone proves little, so content decides. */
export class FileFinder {
  readonly #files: SourceFiles;
  readonly #project: ProjectFiles;
  readonly #known = new WeakMap<Named, { at: number; match: Match | undefined }>();

  constructor(files: SourceFiles, project: ProjectFiles) {
    this.#files = files;
    this.#project = project;
  }

  /** Files that `name` may mean, in groups of equal likelihood, likeliest first. */
  async *namesakes(page: PageReader, name: string): AsyncGenerator<SourceFile[]> {
    const read = (paths: (string | undefined)[]): SourceFile[] =>
      paths.flatMap((path) => (path && this.#files.read(path)) || []);
    const parts = partsOf(name);
    const path = parts.join('/');
    if (!path) return;
    yield read([page.fileAt(name)]);
    yield read([`/${path}`]);
    yield read([path]);
    // A server may add a digest to a file's name.
    const plain = [...parts.slice(0, -1), parts.at(-1)?.replace(/[.-][\da-f]{7,}(?=\.\w+$)/, '') ?? ''];
    // A project's copy of a library's file is not what the library was built from.
    const listed = (await this.#project.list(freshSince(page))).filter(
      (file) => file.endsWith(plain.at(-1) ?? '') || file.endsWith(parts.at(-1) ?? ''),
    );
    const ranks = new Map<number, string[]>();
    for (const file of listed.filter((each) => isLibrary(each) || !isLibrary(name))) {
      const rank = Math.max(sharedEnd(parts, file), sharedEnd(plain, file));
      if (rank > 0) ranks.set(rank, [...(ranks.get(rank) ?? []), file].slice(0, MAX_NAMESAKES));
    }
    for (const [, files] of [...ranks].sort(([a], [b]) => b - a)) yield read(files);
    // What git ignores, libraries among it, under a prefix of the server's or another machine's root.
    for (let from = 1; from < parts.length - 1 && isLibrary(parts.slice(from).join('/')) === isLibrary(name); from++)
      yield read([parts.slice(from).join('/')]);
  }

  /** Where a point of the source is now. Give the same object again, and the file is not looked for again. */
  async place(page: PageReader, named: Named, point: Point): Promise<Position | undefined> {
    let known = this.#known.get(named);
    const source = known?.match?.source;
    if (!known || (source ? this.#files.read(source.path)?.version !== source.version : known.at <= freshSince(page))) {
      known = { at: Date.now(), match: await this.#match(page, named) };
      this.#known.set(named, known);
    }
    const now = known.match?.follow(point);
    return now && known.match && { file: known.match.source.file, line: now.line, column: now.column };
  }

  async #match(page: PageReader, { name, content }: Named): Promise<Match | undefined> {
    const lines = content === undefined ? undefined : linesOf(content.replace(/^\ufeff/, ''));
    const isSame = (file: SourceFile): boolean =>
      !lines || (lines.length === file.lines.length && lines.every((line, index) => line === file.lines[index]));
    const parts = partsOf(name);
    let likeliest: SourceFile[] | undefined;
    for await (const group of this.namesakes(page, name)) {
      const [source, twin] = group.filter(isSame);
      if (twin) return undefined;
      if (source) return { source, follow: (point) => (point.line <= source.lines.length ? point : undefined) };
      const [first, second] = group;
      if (!first || likeliest) continue;
      likeliest = group;
      // The name is certain, so a copy elsewhere, as old as the page, is not what was meant.
      if (!second && parts.length > 1 && sharedEnd(parts, first.path.replaceAll('\\', '/')) === parts.length) break;
    }
    const [source, other] = likeliest ?? [];
    if (!lines || !source || other) return undefined;
    const change = new FileChange(outlineOf(lines), outlineOf(source.lines));
    if (change.shareKept < MIN_SHARE_KEPT) return undefined;
    return { source, follow: (point) => change.follow(point) };
  }
}
