/** The nodes that are drawn inside an element: its shadow tree, its slot's nodes or its frame's document. */
export function drawnChildren(element: Element): Node[] {
  const assigned = (element as HTMLSlotElement).assignedNodes?.() ?? [];
  const framed = (element as HTMLIFrameElement).contentDocument?.documentElement;
  return assigned.length > 0 ? assigned : framed ? [framed] : [...(element.shadowRoot ?? element).childNodes];
}

/** A first or last child's margin can reach out of its parent. A copy of fixed height would stop that, so it is added back. */
export function outerMargin(element: Element, computed: CSSStyleDeclaration, side: 'top' | 'bottom'): number {
  const own = Number.parseFloat(computed.getPropertyValue(`margin-${side}`));
  if (!/^(block|list-item)$/.test(computed.display) || computed.overflow !== 'visible') return own;
  const children = drawnChildren(element).filter((node) => node.nodeType === Node.ELEMENT_NODE) as Element[];
  const child = children.at(side === 'top' ? 0 : -1);
  if (!child || Math.abs(child.getBoundingClientRect()[side] - element.getBoundingClientRect()[side]) > 0.1) return own;
  const inner = outerMargin(child, getComputedStyle(child), side);
  return inner > 0 ? Math.max(own, inner) : own;
}
