import { Parser } from 'htmlparser2';
import { squeeze } from '../../core/text.ts';
import { LineTable } from '../line-table.ts';
import type { SourceFile } from '../source-files.ts';
import { asMarkup, CONTROL, OUTPUT } from './template-syntax.ts';

const CODE = new RegExp(`[${OUTPUT}${CONTROL}]+`);
/** Tags that never reach the page as they are written. */
const COMPONENT = /^<([A-Z][A-Z\d]*[a-z.]|x-|\w+:|(template|slot|ng-\w+|router-link|nuxt-link)\b)/;
const CONDITION_ATTRIBUTE = /^(v-(if|else|for)|\*ng|th:(if|unless|each)|x-(if|for))/;
const BOUND_ATTRIBUTE = /^(v-|th:|asp-|[:@[(*#])|^[^a-z]/;

type Attribute = [name: string, value: string];
type Range = [min: number, max: number];

/** An element as a template writes it. */
export class TemplateNode {
  readonly tag: string;
  /** Undefined for one that is not written: a file's root, or the `tbody` that a browser adds. */
  readonly offset: number | undefined;
  readonly parent: TemplateNode | undefined;
  readonly children: TemplateNode[] = [];
  /** Values may hold the marks of code. */
  attributes: Record<string, string> = {};
  /** Code in the tag may add attributes. */
  hasCodeInTag = false;
  /** The attributes that code may leave out. */
  readonly optional = new Set<string>();
  /** The words in its file's code strings. */
  strings: ReadonlySet<string> = new Set();
  /** Its own text, with the marks of code. */
  text = '';
  /** Strings in the code within it, such as `_("Save")`. */
  literals: string[] = [];
  /** How many elements can stand before it and after it in the page, and inside it. */
  before: Range = [0, 0];
  after: Range = [0, 0];
  inside: Range = [0, 0];
  /** Its content in order, with a mark for each stretch of code. */
  readonly #content: (TemplateNode | string)[] = [];

  constructor(tag: string, offset: number | undefined, parent: TemplateNode | undefined) {
    this.tag = tag;
    this.offset = offset;
    this.parent = parent;
    parent?.children.push(this);
    if (parent) parent.#content.push(this);
  }

  addCode(mark: string): void {
    this.#content.push(mark);
    this.text += mark;
  }

  addText(text: string): void {
    for (const mark of [OUTPUT, CONTROL]) if (text.includes(mark)) this.#content.push(mark);
    this.text += text;
  }

  close(): void {
    const content = this.#content;
    const [first, last] = [content.indexOf(CONTROL), content.lastIndexOf(CONTROL)];
    const sweep = (order: [number, TemplateNode | string][], side: 'before' | 'after'): Range => {
      let range: Range = [0, 0];
      for (const [index, item] of order) {
        if (typeof item === 'string') range = [range[0], Number.POSITIVE_INFINITY];
        else {
          item[side] = range;
          range = [range[0] + Number(index < first || index > last), range[1] + 1];
        }
      }
      return range;
    };
    this.inside = sweep([...content.entries()], 'before');
    sweep([...content.entries()].reverse(), 'after');
  }
}

export function fixedParts(text: string): string[] {
  return text.split(CODE).map(squeeze).filter(Boolean);
}

export function hasCode(text: string): boolean {
  return CODE.test(text);
}

export interface Template {
  source: SourceFile;
  lines: LineTable;
  byTag: Map<string, TemplateNode[]>;
}

function setAttributes(node: TemplateNode, written: Attribute[]): void {
  const names = written.map(([name]) => name);
  const [first, last] = [
    names.findIndex((name) => name.includes(CONTROL)),
    names.findLastIndex((name) => name.includes(CONTROL)),
  ];
  for (const [index, [name, value]] of written.entries()) {
    const bound = /^(?:v-bind:|th:|[:[])([\w-]+)/.exec(name)?.[1];
    if (hasCode(name) || (BOUND_ATTRIBUTE.test(name) && !bound)) node.hasCodeInTag = true;
    const plain = bound ?? { classname: 'class', htmlfor: 'for' }[name] ?? name.split(CODE).at(-1) ?? '';
    if (bound)
      node.attributes[plain] =
        plain === 'class' ? `${written.find(([each]) => each === 'class')?.[1] ?? ''} ${OUTPUT}` : OUTPUT;
    else if (plain && !BOUND_ATTRIBUTE.test(plain)) node.attributes[plain] ??= value;
    if ((bound && plain !== 'class') || (first <= index && index < last)) node.optional.add(plain);
    // A framework keeps these to itself.
    if (/^(on\w+|key|ref)$/.test(plain)) node.optional.add(plain);
    if (/^(v-(text|html)|th:u?text|x-(text|html))$/.test(name)) node.addCode(CONTROL);
  }
}

function parse(source: SourceFile): Template {
  const text = source.lines.join('\n');
  const markup = asMarkup(source.file, text);
  const strings = new Set(
    [...text.matchAll(/(?<=["'] ?)[\w-]+/g)].flatMap(({ 0: word, index }) =>
      hasCode(markup[index] ?? '') ? word : [],
    ),
  );
  const byTag = new Map<string, TemplateNode[]>();
  const newRoot = (): TemplateNode => {
    const root = new TemplateNode('', undefined, undefined);
    root.addCode(OUTPUT);
    return root;
  };
  const open = [newRoot()];
  const top = (): TemplateNode => open.at(-1) as TemplateNode;
  const close = (node: TemplateNode, mayGoOn: boolean): void => {
    if (mayGoOn) node.addCode(OUTPUT);
    node.close();
    if (node.tag === 'tbody' && node.offset === undefined) close(open.pop() as TemplateNode, mayGoOn);
  };
  /** Of the tag being read, with its repeats. */
  const attributes: Attribute[] = [];
  let inTag = false;
  let ended = false;
  const parser: Parser = new Parser(
    {
      onattribute(name, value) {
        attributes.push([name, value]);
      },
      onopentag(tag, _attributes, isImplied) {
        const written = attributes.splice(0);
        inTag = false;
        const offset = isImplied ? undefined : parser.startIndex;
        if (COMPONENT.test(text.slice(parser.startIndex, parser.startIndex + 40))) {
          top().addCode(CONTROL);
          return void open.push(newRoot());
        }
        if (tag === 'tr' && top().tag === 'table') {
          const { text: before } = top();
          open.push(new TemplateNode('tbody', undefined, top()));
          top().addText(before);
        }
        const parent = top();
        const isConditional = written.some(([name]) => CONDITION_ATTRIBUTE.test(name));
        if (isConditional) parent.addCode(CONTROL);
        const node = new TemplateNode(tag, offset, parent);
        if (isConditional) parent.addCode(CONTROL);
        setAttributes(node, written);
        node.strings = strings;
        if (offset !== undefined && !byTag.get(tag)?.push(node)) byTag.set(tag, [node]);
        open.push(node);
      },
      ontext(data) {
        top().addText(data);
        if (!hasCode(data) || !top().tag) return;
        for (const [, , literal = ''] of text
          .slice(parser.startIndex, parser.endIndex + 1)
          .matchAll(/(["'])(.{2,200}?)\1/g))
          top().literals.push(literal);
      },
      onopentagname() {
        inTag = true;
      },
      onclosetag() {
        // A tag that the file's end cuts short is closed without ever being opened.
        const wasCut = inTag;
        inTag = false;
        if (wasCut) return;
        const node = open.pop() as TemplateNode;
        // One that is still open at the end is closed by another file, as a header's is by a footer.
        close(node, ended || !node.tag);
        top().addText(' ');
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.write(markup);
  ended = true;
  parser.end();
  close(top(), true);
  return { source, lines: new LineTable(text), byTag };
}

const templates = new WeakMap<SourceFile, Template>();

export function templateOf(source: SourceFile): Template {
  const template = templates.get(source) ?? parse(source);
  templates.set(source, template);
  return template;
}
