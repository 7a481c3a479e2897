// Finds where an element's text is written, when that is not at the element: a translation, a data file, a constant.
import { decodeHTML } from 'entities/decode';
import { squeeze } from '../../core/text.ts';
import type { Wording } from '../../protocol/surroundings.ts';
import type { Place, Position } from '../../protocol/target.ts';
import type { PageReader } from '../page-reader.ts';
import type { SourceFile, SourceFiles } from '../source-files.ts';
import { isCopy } from './copies.ts';
import type { WordIndex } from './word-index.ts';

const NO_TEXT = /\.(css|s[ac]ss|less|styl|pcss|svg|min\.js)$|(^|\/)(package|composer)(-lock)?\.json$/i;
const DATA = /\.(json|ya?ml|toml|po|properties|xlf|csv|md)$/i;
const STRING = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`/g;
const PLACEHOLDER = /\{\{.*?\}\}|[%$]?\{[^{}]*\}|%\(\w+\)[sd]|%(?:\d\$)?[sd]/;
const SEARCHED_FILES = 40;
const MAX_LINE_CHARS = 2000;
const MAX_ELEMENT_LINES = 1000;
const MAX_ELEMENT_CHARS = 50_000;
const UNCLOSED_LINES = 13;
/** Shorter text may be anywhere by chance, so the element's code must also name its key. */
const TELLING_CHARS = 12;

interface Hit extends Place {
  /** What code would call it by: its own name, then those that it is nested in. */
  keys: string[];
}

function unescaped(literal: string): string {
  return squeeze(
    literal.replace(/\\u([\da-f]{4})|\\(.)/gi, (_, code, char) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : /[nt]/.test(char) ? ' ' : char,
    ),
  );
}

/** The values on a line: its strings, and in a data file also what stands unquoted. */
function valuesOn(line: string, isData: boolean): string[] {
  const strings = [...line.matchAll(STRING)].filter(
    ({ 0: whole, index }) => !isData || line[index + whole.length] !== ':',
  );
  const values = strings.map(([, a, b, c]) => a ?? b ?? c ?? '');
  if (isData)
    values.push(
      line.replace(/^\s*(?:[-*]|#+)?\s*(?:[\w.-]+\s*[:=]\s*)?|<\/?(source|target)[^>]*>/g, ''),
      ...(line.includes('"') ? [] : line.split(',').slice(1)),
    );
  return values.map(unescaped);
}

function says(value: string, text: string): boolean {
  if (value === text || (text.endsWith('…') && text.length > 100 && value.startsWith(text.slice(0, -1)))) return true;
  const parts = value.split(PLACEHOLDER);
  if (parts.length < 2 || parts.join('').replace(/\P{L}/gu, '').length < 5) return false;
  let from = 0;
  for (const part of parts) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.startsWith(parts[0] as string) && text.endsWith(parts.at(-1) as string);
}

function keysAt(lines: string[], index: number): string[] {
  const line = lines[index] as string;
  if (line.startsWith('msgstr')) return valuesOn(lines[index - 1] ?? '', false);
  const keys = [...line.matchAll(/([\w.-]+|"[^"]+")'?\s*(?::|=>?)/g)]
    .map(([, key = '']) => key.replaceAll('"', ''))
    .reverse();
  let indent = line.search(/\S/);
  for (let above = index - 1; above >= 0 && indent > 0; above--) {
    const [, space, key] =
      /^(\s*)(?:export |const |let )*["']?([\w.-]+)["']?\s*[:=]/.exec(lines[above] as string) ?? [];
    if (!key || (space?.length ?? 0) >= indent) continue;
    keys.push(key);
    indent = space?.length ?? 0;
  }
  return keys;
}

function hitsIn({ file, lines }: SourceFile, text: string): Hit[] {
  const isData = DATA.test(file);
  return lines.flatMap((line, index) => {
    // A catalogue's msgid repeats the code's own string, and a comment shows nothing.
    if (
      line.length > MAX_LINE_CHARS ||
      /^\s*(msgid|\/\/|\/?\*(?! \w))/.test(line) ||
      (/^\s*#/.test(line) && !file.endsWith('.md'))
    )
      return [];
    // In markup, a quoted value is another element's attribute.
    const code = isData ? line : line.replace(/\s[a-z-]+="[^"{<]*"/g, '');
    return valuesOn(code, isData).some((value) => says(value, text))
      ? { file, line: index + 1, keys: keysAt(lines, index) }
      : [];
  });
}

/** From a start tag to its own end tag, or a few lines if it has none. */
export function elementAtStart(code: string): string {
  const name = /^<([\w.:-]+)/.exec(code)?.[1];
  let depth = 0;
  for (const { 1: slash, 2: each, index } of code.matchAll(/<(\/?)([\w.:-]+)(?![\w.:-]|[^<>]{0,2000}\/>)/g)) {
    if (each !== name || (depth === 0 && index > 0)) continue;
    depth += slash ? -1 : 1;
    if (depth === 0) return code.slice(0, index);
  }
  return code
    .split('\n', UNCLOSED_LINES)
    .join('\n')
    .slice(0, MAX_LINE_CHARS * 2);
}

export class TextSearch {
  readonly #files: SourceFiles;
  readonly #words: WordIndex;

  constructor(files: SourceFiles, words: WordIndex) {
    this.#files = files;
    this.#words = words;
  }

  /** `written` are the places of the element and of its components' uses. */
  async find(page: PageReader, { text, language }: Wording, written: Position[]): Promise<Place | undefined> {
    if (!/\p{L}{2}/u.test(text)) return undefined;
    const code = written.map((position) => this.#codeAt(position)).join('\n');
    const shown = squeeze(decodeHTML(code.replace(/<\/?[a-z][^<>]*>/gi, ' ')));
    const start = text.slice(0, 60).replace(/…$/, '');
    const isThere = (part: string): boolean => shown.includes(part) || code.includes(part);
    if (isThere(start) || start.split(/\[\w+\]| /).every(isThere)) return undefined;

    const ranked = await this.#words.rank(page, (file) => !NO_TEXT.test(file), text);
    const hits = ranked
      .filter((file) => DATA.test(file) || !isCopy(file))
      .slice(0, SEARCHED_FILES)
      .flatMap((file) => this.#files.read(file) ?? [])
      .flatMap((source) => hitsIn(source, text));
    const names = new Set(code.split(/[^\w-]+/));
    const isNamed = (key: string): boolean => (/^[\w-]+$/.test(key) ? names.has(key) : code.includes(key));
    const speaks = new RegExp(`(^|[/_.-])${language.split('-')[0]?.replace(/\W/g, '')}[/_.-]`, 'i');
    const [best, next] = hits
      .map((hit) => ({ hit, named: hit.keys.filter(isNamed).length }))
      .filter(({ named }) => named > 0 || text.length >= TELLING_CHARS)
      .map(({ hit, named }) => ({ hit, score: 2 * named + Number(!!language && speaks.test(hit.file)) }))
      .sort((a, b) => b.score - a.score);
    return best && best.score !== next?.score ? { file: best.hit.file, line: best.hit.line } : undefined;
  }

  #codeAt({ file, line, column }: Position): string {
    const lines = this.#files.read(file)?.lines.slice(line - 1, line + MAX_ELEMENT_LINES) ?? [];
    return elementAtStart(lines.join('\n').slice(column - 1, column + MAX_ELEMENT_CHARS));
  }
}
