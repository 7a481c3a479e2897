import { isUtf8 } from 'node:buffer';
import { type DefaultTreeAdapterMap, defaultTreeAdapter, Parser, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { VIEW_ATTRIBUTES } from '../core/hints.ts';
import type { Point } from '../protocol/artifact.ts';
import { DeixisError } from '../protocol/errors.ts';
import { decode } from '../source/html-text.ts';
import { LineTable } from '../source/line-table.ts';
import { versionOf } from '../source/source-files.ts';

export type Element = Tree.Element;
export type Node = Tree.ChildNode;
export type Parent = Tree.ParentNode;

/** Browsers flatten what is deeper, and parsing it takes quadratic time. */
const MAX_DEPTH = 500;

export function isElement(node: Node | Parent | null | undefined): node is Element {
  return !!node && 'tagName' in node;
}

export function childrenOf(parent: Parent): Node[] {
  return ('content' in parent ? parent.content : parent).childNodes;
}

export function attributeOf(element: Element, name: string): string | undefined {
  return element.attrs.find((attribute) => attribute.name === name)?.value;
}

/** The text directly in an element, as in a script, a style sheet or a title. */
export function ownText(element: Element): string {
  return element.childNodes.map((child) => ('value' in child ? child.value : '')).join('');
}

/** The element itself first. */
export function lineageOf(element: Element): Element[] {
  return isElement(element.parentNode) ? [element, ...lineageOf(element.parentNode)] : [element];
}

/** parse5 makes each element's place with a spread, which costs V8 a hidden class each and a third of the parse. */
class PlacingParser extends Parser<DefaultTreeAdapterMap> {
  override _attachElementToTree(
    ...[element, startTag, where]: Parameters<Parser<DefaultTreeAdapterMap>['_attachElementToTree']>
  ): void {
    super._attachElementToTree(element, null, where);
    if (!startTag) return;
    const { startLine, startCol, startOffset, endLine, endCol, endOffset, attrs } = startTag;
    element.sourceCodeLocation = {
      startLine,
      startCol,
      startOffset,
      endLine,
      endCol,
      endOffset,
      attrs,
      startTag,
      endTag: undefined,
    };
  }
}

/** Parser options that keep places, and refuse runaway nesting. */
export function parserOptions(): { sourceCodeLocationInfo: true; treeAdapter: typeof defaultTreeAdapter } {
  let depth = 0;
  const onItemPush = (): void => {
    if (++depth > MAX_DEPTH)
      throw new DeixisError('too_large', `Elements are nested over ${MAX_DEPTH} deep.`, 'Close the open tags.');
  };
  return {
    sourceCodeLocationInfo: true,
    treeAdapter: {
      ...defaultTreeAdapter,
      onItemPush,
      onItemPop: () => void depth--,
      // The default copies the place at every word of a text, which is a fifth of the whole parse.
      updateNodeSourceCodeLocation: (node, end) => void Object.assign(node.sourceCodeLocation ?? {}, end),
    },
  };
}

/** An agent's text is stored as UTF-8 whatever charset it declares; only other bytes are read by their declaration. */
export function textOf(bytes: Buffer): string {
  return isUtf8(bytes) ? new TextDecoder().decode(bytes) : decode(bytes);
}

/** One version of an artifact, parsed as a browser would parse it. */
export class ArtifactDocument {
  readonly bytes: Buffer;
  readonly text: string;
  /** The version that its stamps carry. */
  readonly stamp: string;
  readonly root: Element;
  readonly head: Element;
  readonly body: Element;
  /** In document order, those in templates too. */
  readonly elements: Element[] = [];
  readonly #lines: LineTable;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.text = textOf(bytes);
    this.stamp = versionOf(bytes);
    this.#lines = new LineTable(this.text);
    const collect = (parent: Parent): void => {
      for (const child of childrenOf(parent)) {
        if (!isElement(child)) continue;
        this.elements.push(child);
        collect(child);
      }
    };
    collect(PlacingParser.parse(this.text, parserOptions()));
    // The parser supplies all three when they are not written.
    this.root = this.elements[0] as Element;
    [this.head, this.body] = this.root.childNodes.filter(isElement) as [Element, Element];
  }

  get title(): string {
    const title = this.head.childNodes.filter(isElement).find(({ tagName }) => tagName === 'title');
    return title ? ownText(title) : '';
  }

  pointAt(offset: number): Point {
    return this.#lines.pointAt(offset);
  }

  elementAt(point: Point): Element | undefined {
    const offset = this.#lines.offsetAt(point);
    return this.elements.find((element) => element.sourceCodeLocation?.startOffset === offset);
  }

  /** Whether a hint's target is there. */
  hasView(name: string): boolean {
    return this.elements.some(({ attrs }) =>
      attrs.some((attribute) => attribute.value === name && VIEW_ATTRIBUTES.includes(attribute.name)),
    );
  }

  /** The same bytes around new text. A legacy encoding cannot hold every character, so it becomes marked UTF-8. */
  withText(text: string): Buffer {
    const marked = !isUtf8(this.bytes) || this.bytes.toString('utf8', 0, 3) === '\ufeff';
    return Buffer.from(marked ? `\ufeff${text}` : text);
  }
}
