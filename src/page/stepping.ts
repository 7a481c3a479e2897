import { childrenOf, innerRootOf, parentOf } from './tree.ts';

/** The way down retraces the way up. */
const cameFrom = new WeakMap<Element, Element>();

function hasBox(element: Element): boolean {
  return element.checkVisibility();
}

/** Wrappers with no box of their own (`display: contents`, slots) are looked through. */
function shownChildren(parent: Element): Element[] {
  return [...childrenOf(innerRootOf(parent)), ...childrenOf(parent)].flatMap((child) =>
    hasBox(child) ? child : getComputedStyle(child).display === 'contents' ? shownChildren(child) : [],
  );
}

function shownParent(element: Element): Element | undefined {
  const parent = parentOf(element) ?? undefined;
  return parent && !hasBox(parent) ? shownParent(parent) : parent;
}

/** Where an arrow key leads: up to the parent, down to a child, left and right among siblings. */
export function stepFrom(element: Element, key: string): Element | undefined {
  const parent = shownParent(element);
  if (key === 'ArrowDown') {
    const last = cameFrom.get(element);
    return last && hasBox(last) ? last : shownChildren(element)[0];
  }
  if (!parent || element === document.body) return undefined;
  if (key === 'ArrowUp') {
    cameFrom.set(parent, element);
    return parent;
  }
  const siblings = shownChildren(parent);
  return siblings[siblings.indexOf(element) + (key === 'ArrowLeft' ? -1 : 1)];
}
