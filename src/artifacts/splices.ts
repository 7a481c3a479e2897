import { htmlEscape } from 'escape-goat';
import type { Slot } from '../protocol/artifact.ts';
import { type ArtifactDocument, childrenOf, type Element, isElement, type Node } from './document.ts';
import { readFragment, VOID } from './fragment.ts';
import { badTarget, isSelfClosed, type Plan } from './plan.ts';

/** One replacement in the document's text. */
export interface Splice {
  element: Element;
  slot: Slot | 'attributes';
  start: number;
  end: number;
  /** End tags that the author left out, and that the new content must come after. */
  closers: string;
  html: string;
}

/** Elements that the parser supplies, such as a table's body, come and go with their content, and are no part of it. */
function isWritten(element: Element): boolean {
  return !!element.sourceCodeLocation || /^(head|body)$/.test(element.tagName);
}

/** How the elements nest, as text that can be compared. */
export function shapeOf(nodes: Node[]): string {
  let shape = '';
  for (const node of nodes) if (isElement(node)) shape += wrap(node, shapeOf(childrenOf(node)));
  return shape;
}

function wrap(element: Element, inner: string): string {
  return isWritten(element) ? `${element.tagName}(${inner})` : inner;
}

function closersOf(node: Node | undefined): string {
  if (!isElement(node) || node.sourceCodeLocation?.endTag || VOID.test(node.tagName) || isSelfClosed(node)) return '';
  return `${closersOf(childrenOf(node).at(-1))}</${node.tagName}>`;
}

function startOf(node: Node | undefined): number | undefined {
  return node?.sourceCodeLocation?.startOffset ?? (isElement(node) ? startOf(childrenOf(node)[0]) : undefined);
}

/** Where an element's content lies in the text, even if its own tags are not written. */
export function insideOf(document: ArtifactDocument, element: Element): { start: number; end: number } {
  const { startTag, endTag } = element.sourceCodeLocation ?? {};
  const children = childrenOf(element);
  const doctypeEnd = document.text.indexOf('>') + 1;
  const start =
    startTag?.endOffset ??
    startOf(children[0]) ??
    (element === document.head
      ? (document.root.sourceCodeLocation?.startTag?.endOffset ?? doctypeEnd)
      : document.text.length);
  const endOf = (node: Node | undefined): number =>
    (isElement(node) ? outsideEnd(document, node) : node?.sourceCodeLocation?.endOffset) ?? start;
  // What follows </body> still belongs to the body.
  const end = endTag ? Math.max(endTag.startOffset, endOf(children.findLast(isElement))) : endOf(children.at(-1));
  return { start, end };
}

function outsideEnd(document: ArtifactDocument, element: Element): number {
  return element.sourceCodeLocation?.endTag?.endOffset ?? insideOf(document, element).end;
}

/** Replaces what follows the tag's name. Attributes that are not named keep their bytes. */
function attributeSplice(document: ArtifactDocument, element: Element, { ref, attributes = {} }: Plan): Splice {
  const { startTag, attrs = {} } = element.sourceCodeLocation ?? {};
  if (!startTag) throw badTarget(ref, 'has no tag in the file to put attributes on. Use a style rule or a child.');
  const changed = new Map(Object.entries(attributes).map((entry) => [entry[0].toLowerCase(), entry]));
  const kept = Object.entries(attrs)
    .filter(([name]) => !changed.has(name))
    .map(([, { startOffset, endOffset }]) => ` ${document.text.slice(startOffset, endOffset)}`);
  const set = [...changed.values()].map(([name, value]) => (value === null ? '' : ` ${name}="${htmlEscape(value)}"`));
  const html = [...kept, ...set, isSelfClosed(element) ? ' /' : ''].join('');
  const start = startTag.startOffset + 1 + element.tagName.length;
  return { element, slot: 'attributes', start, end: startTag.endOffset - 1, closers: '', html };
}

/** The replacements that carry out the plans, in the order of the text, and the shape that they should leave. */
export function splicesFor(
  document: ArtifactDocument,
  plans: ReadonlyMap<Element, Plan>,
): { splices: Splice[]; shape: string } {
  const splices: Splice[] = [];
  const unreached = new Set(plans.values());

  function visitAll(nodes: Node[]): string {
    let shape = '';
    for (const [index, node] of nodes.entries()) if (isElement(node)) shape += visit(node, nodes[index - 1]);
    return shape;
  }

  function visit(element: Element, previous: Node | undefined): string {
    const plan = plans.get(element);
    if (!plan) return wrap(element, visitAll(childrenOf(element)));
    unreached.delete(plan);
    const inside = insideOf(document, element);
    const [start, end] = [startOf(element) ?? inside.start, outsideEnd(document, element)];
    const parent = isElement(element.parentNode) ? element.parentNode : document.body;
    const fill = (slot: Slot, context: Element, from: number, to: number, follows?: Node): string => {
      const html = plan[slot];
      if (html === undefined) return '';
      const nodes = readFragment(html, context);
      splices.push({
        element,
        slot,
        start: from,
        end: to,
        closers: closersBefore(follows),
        html: html + closersAfter(nodes),
      });
      return shapeOf(nodes);
    };
    let shape = fill('before', parent, start, start, previous);
    if (plan.outer !== undefined) {
      shape += fill('outer', parent, start, end, plan.before === undefined ? previous : undefined);
      return shape + fill('after', parent, end, end);
    }
    if (plan.attributes) splices.push(attributeSplice(document, element, plan));
    const keeps = plan.inner === undefined;
    let inner = fill('prepend', element, inside.start, inside.start);
    inner += keeps ? visitAll(childrenOf(element)) : fill('inner', element, inside.start, inside.end);
    inner += fill('append', element, inside.end, inside.end, keeps ? childrenOf(element).at(-1) : undefined);
    return shape + wrap(element, inner) + fill('after', parent, end, end, element);
  }

  /** An element that is replaced, or already followed by new content, needs closing no more. */
  function closersBefore(node: Node | undefined): string {
    const plan = isElement(node) ? plans.get(node) : undefined;
    const closed =
      plan?.outer !== undefined || splices.some(({ element, slot }) => element === node && slot === 'after');
    return closed ? '' : closersOf(node);
  }

  const shape = visitAll([document.root]);
  const [lost] = unreached;
  if (lost) throw badTarget(lost.ref, 'is inside something that another mutation replaces. Change one of the two.');
  return { splices, shape };
}

/** A fragment may leave out its last end tags, and must not take in the text that follows it. */
function closersAfter(nodes: Node[]): string {
  return closersOf(nodes.at(-1));
}
