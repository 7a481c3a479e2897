import { maskClip } from '../core/mask.ts';
import { squeeze } from '../core/text.ts';
import { MAX_SURROUNDING_NODES } from '../protocol/limits.ts';
import type { PageNode, Surroundings, Wording } from '../protocol/surroundings.ts';
import { isWithheld, safeAttributes, safeText } from './privacy.ts';
import { childrenOf } from './tree.ts';

const MAX_ANCESTORS = 8;
const SIBLINGS_EACH_SIDE = 3;
const MAX_CHILDREN = 8;
const MAX_OWN_NODES = 40;
const TEXT_CHARS = 300;

function ownText(element: Element): string | null {
  if (isWithheld(element) || /^(script|style|noscript)$/.test(element.localName)) return null;
  let text = '';
  for (
    let node = element.firstChild, left = 200;
    node && left > 0 && text.length < 5000;
    node = node.nextSibling, left--
  ) {
    if (node.nodeType === Node.TEXT_NODE) text += (node as Text).data.slice(0, 5000);
    else if (node.nodeType === Node.ELEMENT_NODE) text += ' ';
  }
  return maskClip(squeeze(text), TEXT_CHARS);
}

export function wordingOf(element: Element): Wording {
  const { placeholder, alt, title, 'aria-label': label } = safeAttributes(element);
  const wrapped = element.childElementCount < 3 && safeText(element, TEXT_CHARS);
  return {
    text: ownText(element) || wrapped || placeholder || alt || label || title || '',
    language: element.closest('[lang]')?.getAttribute('lang')?.slice(0, 20) ?? '',
  };
}

/** The element's line of ancestors, its own subtree, then its neighbours' subtrees, nearest first, while there is room. */
export function surroundingsOf(element: Element): Surroundings {
  const elements: Element[] = [];
  const nodes: PageNode[] = [];
  const lists = new Map<Element, Element[]>();
  const children = (parent: Element | null): Element[] => {
    if (parent && !lists.has(parent)) lists.set(parent, childrenOf(parent));
    return (parent && lists.get(parent)) || [];
  };
  function add(each: Element): void {
    const parent = each.parentElement;
    nodes.push({
      tag: each.localName.slice(0, 100),
      attributes: safeAttributes(each),
      text: ownText(each),
      parent: parent ? elements.indexOf(parent) : -1,
      index: Math.max(0, children(parent).indexOf(each)),
      childCount: children(each).length,
    });
    elements.push(each);
  }
  function addSubtrees(queue: Element[], room: number, width: number): void {
    const limit = Math.min(MAX_SURROUNDING_NODES, nodes.length + room);
    for (const each of queue) {
      if (nodes.length >= limit) return;
      add(each);
      if (!isWithheld(each) && each.localName !== 'svg') queue.push(...children(each).slice(0, width));
    }
  }

  const line = [element];
  for (let each = element.parentElement; each && line.length <= MAX_ANCESTORS; each = each.parentElement)
    line.push(each);
  [...line].reverse().forEach(add);
  if (!isWithheld(element)) addSubtrees(children(element).slice(0, MAX_CHILDREN), MAX_OWN_NODES, MAX_CHILDREN);
  for (const each of line.slice(0, -1)) {
    const all = children(each.parentElement);
    const at = all.indexOf(each);
    const near = all.slice(Math.max(0, at - SIBLINGS_EACH_SIDE), at + SIBLINGS_EACH_SIDE + 1);
    addSubtrees(
      near.filter((sibling) => sibling !== each),
      20,
      3,
    );
  }
  return { nodes, self: line.length - 1 };
}
