// From what a framework leaves in the page to a tag on disk. A place counts only if that tag is written there.
import { statSync } from 'node:fs';
import type { Mark, Position } from '../protocol/target.ts';
import type { PageReader } from './page-reader.ts';
import { linesOf, type SourceFile, type SourceFiles } from './source-files.ts';
import type { SourceMaps } from './source-maps.ts';
import { tagNameAt } from './tag-name.ts';
import { soleTag, templateOf } from './template-match.ts';

const LIBRARY_FILE = /(^|[\\/])node_modules[\\/]/;
const VITE_CLIENT = '/@vite/client';
const STATED_POSITION = /lineNumber: (\d+),\s*columnNumber: (\d+)/g;
/** As many lines as a bundler's plugin may have put before a module by the time that its JSX was compiled. */
const MAX_HEADER_LINES = 40;

export interface WrittenTag extends Position {
  name: string;
}

type Stated = NonNullable<Mark['at']>;

/** React 18's positions count in the text that the JSX compiler saw. The shift that puts them all on a tag is the one. */
function headerLines(compiled: string, lines: string[]): number | undefined {
  const isTag = (line: number, column: number): boolean =>
    lines[line - 1]?.[pastSpace(lines, line, column) - 1] === '<';
  const stated = [...compiled.matchAll(STATED_POSITION)];
  for (let shift = 0; shift <= MAX_HEADER_LINES; shift++)
    if (stated.every(([, line, column]) => isTag(Number(line) - shift, Number(column)))) return shift;
  return undefined;
}

/** Astro states where an element's first child starts, or its own name if it has none. */
function tagAround({ lines }: SourceFile, place: Position, name: string): Position | undefined {
  const before = [...lines.slice(0, place.line - 1), lines[place.line - 1]?.slice(0, place.column - 1)].join('\n');
  const atName = before.endsWith('<');
  const text = atName ? before.slice(0, -1) : before;
  const start = [...text.matchAll(/<\/?[a-z]/gi)].at(-1)?.index ?? 0;
  const isParent = text.startsWith(`<${name}`, start) && (!atName || /[^/]>$/.test(text));
  if (!isParent) return atName ? { ...place, column: place.column - 1 } : undefined;
  const above = text.slice(0, start).split('\n');
  return { ...place, line: above.length, column: (above.at(-1)?.length ?? 0) + 1 };
}

/** In a file with CRLF line ends, esbuild can state a column in the indentation. */
function pastSpace(lines: string[], line: number, column: number): number {
  return column + Math.max(0, lines[line - 1]?.slice(column - 1).search(/\S/) ?? 0);
}

/** Whether another tag of this name could be what the same component returns, or a branch gives. */
function hasRival({ lines }: SourceFile, name: string): boolean {
  const results = lines.join('\n').matchAll(/(?:[(?:=]|=>|&&|\|\||\breturn)\s*<([\w.$-]+)/g);
  return [...results].filter((result) => result[1] === name).length > 1;
}

export class Marks {
  readonly #files: SourceFiles;
  readonly #maps: SourceMaps;

  constructor(files: SourceFiles, maps: SourceMaps) {
    this.#files = files;
    this.#maps = maps;
  }

  /** Only the app's own code is an answer. */
  async find(page: PageReader, { name, frame, at, within }: Mark): Promise<WrittenTag | undefined> {
    if (LIBRARY_FILE.test((at ?? within)?.file ?? frame?.url ?? '') && !frame?.url.includes('/_next/'))
      return undefined;
    let place: Position | undefined;
    if (frame) place = await this.#maps.original(page, frame);
    else if (at) place = await this.#stated(page, at);
    else if (within) {
      const file = await this.#soleFile(page, within.file);
      const template = file && templateOf(file, this.#files);
      place = template && soleTag(template, name, within);
    }
    const file = place && !LIBRARY_FILE.test(place.file) && this.#files.read(place.file);
    if (file && place && at?.inside) place = tagAround(file, place, name);
    const written = file && place && tagNameAt(file, place);
    if (!file || !place || !written || (frame?.reused && hasRival(file, written))) return undefined;
    return { ...place, name: written };
  }

  async #stated(
    page: PageReader,
    { file: name, line, column, module, loadedAt }: Stated,
  ): Promise<Position | undefined> {
    let script = module ? await this.#maps.script(page, module) : undefined;
    if (!script?.map) {
      // With no copy of what the page was made from, a position holds only in a file that has not changed since.
      const file = await this.#soleFile(page, name);
      if (!file || statSync(file.path).mtimeMs > loadedAt) return undefined;
      const client = /\.[jt]sx?$/.test(name) && (await page.scripts()).find((url) => url.endsWith(VITE_CLIENT));
      if (!client) return { file: file.file, line, column: pastSpace(file.lines, line, column) };
      script = await this.#maps.script(page, client.replace(VITE_CLIENT, `/@fs/${encodeURI(name.replace(/^\//, ''))}`));
    }
    const [content, other] = script?.map?.sourcesContent ?? [];
    if (!script || !content || other) return undefined;
    const lines = linesOf(content.replace(/^\ufeff/, ''));
    const shift = headerLines(script.text, lines);
    if (shift === undefined) return undefined;
    const point = { line: line - shift, column: pastSpace(lines, line - shift, column) };
    return this.#maps.finder.place(page, { name, content }, point);
  }

  async #soleFile(page: PageReader, name: string): Promise<SourceFile | undefined> {
    for await (const [file, twin] of this.#maps.finder.namesakes(page, name)) if (file) return twin ? undefined : file;
    return undefined;
  }
}
