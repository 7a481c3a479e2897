// Finds the rules in CSS, SCSS or Less, wherever it is written. It takes any text and never fails: a full parser
// refuses the template tags and stray braces that browsers pass over, and is several times slower on a large sheet.
import { selectorKey } from '../../core/css-text.ts';
import { hash32 } from '../../core/hash.ts';
import { shortHash } from '../../store/project.ts';
import { LineTable } from '../line-table.ts';
import type { SourceFile } from '../source-files.ts';
import { workCache } from '../work-cache.ts';

const COMMENT = String.raw`/\*[\s\S]*?(?:\*/|$)|\{#[\s\S]*?#\}|\{%[\s\S]*?%\}`;
const OPAQUE = String.raw`"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|url\([^)"']*\)|\\.|[#@$]\{[^{}]*\}|\{\{[^{}]*\}\}`;
const PLAIN = new RegExp(String.raw`(/\*[\s\S]*?(?:\*/|$))|${OPAQUE}|[{};]`, 'g');
const AUTHORED = new RegExp(`(${COMMENT}|//.*)|${OPAQUE}|[{};]`, 'g');
/** At-rules whose inner blocks are not style rules in force. */
const OPAQUE_BLOCK = /^@(-\w+-)?(keyframes|starting-style|document|font-feature-values|page)\b/i;

export interface WrittenRule {
  selector: string;
  /** Offsets of its first character and of its `{`. */
  start: number;
  brace: number;
  parent?: WrittenRule;
  /** Start and end of each statement in it. */
  statements: number[];
}

export interface WrittenDeclaration {
  property: string;
  value: string;
  offset: number;
}

type Range = [from: number, to: number];

export class CssOutline {
  readonly text: string;
  readonly lines: LineTable;
  readonly rules: WrittenRule[] = [];
  #byKey: Map<number, WrittenRule[]> | undefined;

  constructor(text: string, ranges: Range[], tokens: RegExp) {
    this.text = text;
    this.lines = new LineTable(text);
    for (const [from, to] of ranges) this.#scan(from, text.slice(from, to), tokens);
  }

  /** The rules whose selector has this hash, as a page sends it. */
  withKey(key: number): WrittenRule[] {
    this.#byKey ??= groupBy(this.rules, ({ selector }) => [hash32(selectorKey(selector))]);
    return this.#byKey.get(key) ?? [];
  }

  /** The rule whose selector holds an offset. */
  ruleAt(offset: number): WrittenRule | undefined {
    return this.rules.find(({ start, brace }) => start <= offset && offset <= brace);
  }

  declarations({ statements }: WrittenRule): WrittenDeclaration[] {
    const found: WrittenDeclaration[] = [];
    for (let index = 0; index < statements.length; index += 2) {
      const offset = statements[index] as number;
      const [, property, value = ''] =
        /^([\w-]+)\s*:([\s\S]*)/.exec(this.text.slice(offset, statements[index + 1])) ?? [];
      if (property) found.push({ property, value: value.replace(/!\s*important/i, '').trim(), offset });
    }
    return found;
  }

  #scan(base: number, text: string, tokens: RegExp): void {
    // For each open block, the rule that its statements belong to; null inside an opaque block.
    const open: (WrittenRule | undefined | null)[] = [];
    let from = 0;
    for (const { 0: token, 1: comment, index } of text.matchAll(tokens)) {
      if (!comment && token.length > 1) continue;
      const before = text.slice(from, index).trimStart();
      const start = base + index - before.length;
      const parent = open.at(-1);
      if (comment) {
        if (!before) from = index + token.length;
        continue;
      }
      from = index + 1;
      if (token !== '{') {
        if (before) parent?.statements.push(start, base + index);
        if (token === '}') open.pop();
      } else if (parent === null || OPAQUE_BLOCK.test(before)) open.push(null);
      else if (before.startsWith('@')) open.push(parent);
      else {
        const selector = before.replace(/\/\*[\s\S]*?\*\/|\s\/\/.*/g, '').trim();
        const rule = { selector, start, brace: base + index, parent, statements: [] };
        this.rules.push(rule);
        open.push(rule);
      }
    }
  }
}

export function groupBy<Key, Item>(items: Item[], keysOf: (item: Item) => Key[]): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}

/** An outline takes some fifteen bytes for each character of its sheet. */
export const CACHED_SHEET_CHARS = 800_000;

const byContent = workCache<CssOutline>(CACHED_SHEET_CHARS, ({ text }) => text.length);
const byFile = new WeakMap<SourceFile, CssOutline>();

/** Of a sheet as a browser gets it. A reload, or the same text on disk, reuses the work. */
export function outlineOfSheet(sheet: string): CssOutline {
  const text = sheet.replace(/\r\n?/g, '\n');
  const key = shortHash(text);
  const outline = byContent.get(key) ?? new CssOutline(text, [[0, text.length]], PLAIN);
  byContent.set(key, outline);
  return outline;
}

/** In markup the styles are in `<style>` elements; in a script, in template literals. */
function styleRanges(file: string, text: string): Range[] {
  if (/\.(s[ac]ss|less|styl|pcss)$/i.test(file)) return [[0, text.length]];
  const pattern = /\.[cm]?[jt]sx?$/i.test(file)
    ? /`([^`]*)`/dg
    : /<!--[\s\S]*?-->|<style(?=[\s>])[^>]*>([\s\S]*?)(?:<\/style|$)/dgi;
  return [...text.matchAll(pattern)].flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : []));
}

export function outlineOfFile(source: SourceFile): CssOutline {
  let outline = byFile.get(source);
  if (!outline) {
    const text = source.lines.join('\n');
    outline = /\.css$/i.test(source.file)
      ? outlineOfSheet(text)
      : new CssOutline(text, styleRanges(source.file, text), AUTHORED);
    byFile.set(source, outline);
  }
  return outline;
}
