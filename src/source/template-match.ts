// Vue and Angular name a component's file, and no line. A tag is the answer if it alone could have made the element.

import { dirname, join } from 'node:path';
import { Parser } from 'htmlparser2';
import { MASKED } from '../core/mask.ts';
import type { Mark, Position } from '../protocol/target.ts';
import { LineTable } from './line-table.ts';
import type { SourceFile, SourceFiles } from './source-files.ts';

type Seen = NonNullable<Mark['within']>;

interface TemplateTag {
  name: string;
  start: number;
  attributes: Record<string, string>;
  /** Undefined if it holds other tags. */
  text?: string;
}

/** A file, with all but its template blanked so that positions stay. */
export interface Template {
  file: string;
  markup: string;
}

/** Attributes that say which element this is, and that the page's scripts leave alone. */
const TELLING = /^(id|name|type|for|alt|title|label|variant|placeholder|role|aria-label|data-testid)$/;

/** Directives that replace the written text. */
const TRANSLATES = /^\[?(i18n|translate|transloco|v-t$)/;
/** Vue's tag for an element whose name is computed. */
const ANY_NAME = 'component';

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

export function templateOf(source: SourceFile, files: SourceFiles): Template | undefined {
  const { file, path } = source;
  const text = source.lines.join('\n');
  if (file.endsWith('.vue')) return /<template[^>]*\blang=/.test(text) ? undefined : { file, markup: text };
  // A file may hold several components; the tags of all of them are then rivals.
  const [linked, other] = [...text.matchAll(/\btemplateUrl:\s*['"`](.+?)['"`]/g)];
  const parts = text.split(/(?<=\btemplate:\s*)(`[^`]*`|'.*'|".*")/);
  if (!linked) return { file, markup: parts.map((part, index) => (index % 2 ? part : blank(part))).join('') };
  const own = !other && parts.length === 1 && files.read(join(dirname(path), linked[1] as string));
  return own ? { file: own.file, markup: own.lines.join('\n') } : undefined;
}

function tagsIn(markup: string): TemplateTag[] {
  const tags: TemplateTag[] = [];
  const open: TemplateTag[] = [];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const [parent, tag] = [open.at(-1), { name, attributes, start: parser.startIndex, text: '' }];
        if (parent) parent.text = undefined;
        tags.push(tag);
        open.push(tag);
      },
      ontext(text) {
        const tag = open.at(-1);
        if (tag?.text !== undefined) tag.text += text;
      },
      onclosetag: () => open.pop(),
    },
    { recognizeSelfClosing: true, lowerCaseTags: false },
  );
  parser.end(markup);
  return tags;
}

function words(text = ''): string[] {
  return text.split(/\s+/).filter(Boolean);
}

function couldMake({ attributes, text }: TemplateTag, seen: Seen): boolean {
  const names = Object.keys(attributes);
  const isBound = (name: string): boolean =>
    attributes[name]?.includes('{{') ||
    names.some((each) => each === 'v-bind' || (each !== name && each.includes(name) && /^[:[]|^v-/.test(each)));
  const differs = (written: string | undefined, shown = ''): boolean =>
    !MASKED.test(shown) && words(written).join(' ') !== words(shown).join(' ');
  const classes = words(seen.attributes.class);
  // A bound class adds to the written ones, and few ways of binding replace them.
  const replaced = attributes.class?.includes('{{') || names.some((name) => /^\[(attr\.class|classname)]$/.test(name));
  if (!replaced && !words(attributes.class).every((name) => classes.includes(name))) return false;
  // An attribute that is shown but not written proves nothing: it may have come from a parent or a directive.
  if (names.some((name) => TELLING.test(name) && !isBound(name) && differs(attributes[name], seen.attributes[name])))
    return false;
  const isPlain = text?.trim() && !/[{@]/.test(text) && !names.some((name) => TRANSLATES.test(name));
  return !(isPlain && seen.text !== undefined && differs(text?.toLowerCase(), seen.text.toLowerCase()));
}

/** How much of what the page shows is written in the tag itself. */
function evidence({ attributes, text }: TemplateTag, seen: Seen): number {
  const named = Object.keys(attributes).filter(
    (name) => TELLING.test(name) && attributes[name] === seen.attributes[name],
  );
  const classes = words(attributes.class).filter((name) => words(seen.attributes.class).includes(name));
  return named.length + classes.length + Number(!!seen.text && words(text).join(' ') === seen.text);
}

export function soleTag({ file, markup }: Template, name: string, seen: Seen): Position | undefined {
  const plain = (each: string): string => each.replaceAll('-', '').toLowerCase();
  // In Vue, `<Button>` is a component and `<button>` is not.
  const isNamed = (tag: TemplateTag): boolean =>
    tag.name === name || (/[A-Z]/.test(name) && tag.name.includes('-') && plain(tag.name) === plain(name));
  const possible = tagsIn(markup).filter((tag) => (isNamed(tag) || tag.name === ANY_NAME) && couldMake(tag, seen));
  // A bare tag could be anything, so it gives way to one that the element bears out.
  const [sole, rival] =
    possible.length > 1 ? possible.filter((tag) => evidence(tag, seen) > 0 || isOpen(tag)) : possible;
  if (!sole || rival || !isNamed(sole) || (possible.length > 1 && evidence(sole, seen) === 0)) return undefined;
  return { file, ...new LineTable(markup).pointAt(sole.start) };
}

/** It computes some of what it shows, and so might show the same as another tag. */
function isOpen({ attributes, text = '' }: TemplateTag): boolean {
  return (
    text.includes('{{') ||
    Object.keys(attributes).some((name) => /^[:[]|^v-(bind|text|html)/.test(name) || TRANSLATES.test(name))
  );
}
