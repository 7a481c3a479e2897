/** The nodes that are drawn inside an element: its shadow tree, its slot's nodes or its frame's document. */
export function drawnChildren(element: Element): Node[] {
  const assigned = (element as HTMLSlotElement).assignedNodes?.() ?? [];
  const framed = (element as HTMLIFrameElement).contentDocument?.documentElement;
  return assigned.length > 0 ? assigned : framed ? [framed] : [...(element.shadowRoot ?? element).childNodes];
}

/** A last child's margin can reach out below its parent. A copy's fixed height would stop that, so it is added back. */
export function marginBelow(element: Element, { display, overflow, marginBottom }: CSSStyleDeclaration): number {
  const own = Number.parseFloat(marginBottom);
  const last =
    /^(block|list-item)$/.test(display) &&
    overflow === 'visible' &&
    drawnChildren(element).findLast((node) => node.nodeType === Node.ELEMENT_NODE);
  if (
    !last ||
    Math.abs((last as Element).getBoundingClientRect().bottom - element.getBoundingClientRect().bottom) > 0.1
  )
    return own;
  const inner = marginBelow(last as Element, getComputedStyle(last as Element));
  return inner > 0 ? Math.max(own, inner) : own;
}
