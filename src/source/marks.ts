// From what a framework leaves in the page to a tag on disk. A place counts only if that tag is written there.
import { statSync } from 'node:fs';
import type { Mark, Position } from '../protocol/target.ts';
import type { PageReader } from './page-reader.ts';
import type { SourceFile, SourceFiles } from './source-files.ts';
import type { SourceMaps } from './source-maps.ts';
import { tagNameAt } from './tag-name.ts';
import { soleTag, templateOf } from './template-match.ts';

const LIBRARY_FILE = /(^|[\\/])node_modules[\\/]/;
const STATED_POSITION = /lineNumber: (\d+),\s*columnNumber: (\d+)/g;
/** As many lines as a bundler's plugin may have put before a module by the time that its JSX was compiled. */
const MAX_HEADER_LINES = 40;

export interface WrittenTag extends Position {
  name: string;
}

type Stated = NonNullable<Mark['at']>;

/** React 18's positions count in the text that the JSX compiler saw. The shift that puts them all on a tag is the one. */
function headerLines(compiled: string, source: string): number | undefined {
  const lines = source.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  const stated = [...compiled.matchAll(STATED_POSITION)];
  for (let shift = 0; shift <= MAX_HEADER_LINES; shift++)
    if (stated.every(([, line, column]) => lines[Number(line) - shift - 1]?.[Number(column) - 1] === '<')) return shift;
  return undefined;
}

/** Astro states a point in or just after the start tag. */
function tagAround({ lines }: SourceFile, place: Position): Position | undefined {
  for (let line = place.line; line > 0 && line > place.line - 100; line--) {
    const text = lines[line - 1] ?? '';
    const before = line === place.line ? text.slice(0, place.column - 1) : text;
    const start = [...before.matchAll(/<(?=[a-z]|$)/gi)].at(-1);
    if (start) return { ...place, line, column: start.index + 1 };
  }
  return undefined;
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
    if (file && place && at?.inside) place = tagAround(file, place);
    const written = file && place && tagNameAt(file, place);
    if (!file || !place || !written || (frame?.reused && hasRival(file, written))) return undefined;
    return { ...place, name: written };
  }

  async #stated(
    page: PageReader,
    { file: name, line, column, module, loadedAt }: Stated,
  ): Promise<Position | undefined> {
    const script = module ? await this.#maps.script(page, module) : undefined;
    const [content, other] = script?.map?.sourcesContent ?? [];
    if (script && content && !other) {
      const shift = headerLines(script.text, content);
      if (shift === undefined) return undefined;
      return this.#maps.finder.place(page, { name, content }, { line: line - shift, column });
    }
    // With no copy of what the page was made from, a position holds only in a file that has not changed since.
    const file = await this.#soleFile(page, name);
    return file && statSync(file.path).mtimeMs <= loadedAt ? { file: file.file, line, column } : undefined;
  }

  async #soleFile(page: PageReader, name: string): Promise<SourceFile | undefined> {
    for await (const [file, twin] of this.#maps.finder.namesakes(page, name)) if (file) return twin ? undefined : file;
    return undefined;
  }
}
