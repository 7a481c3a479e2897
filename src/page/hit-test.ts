import { innerRootOf, isOurs, type Root } from './tree.ts';

/** The innermost element of the page at a point of the viewport. */
export function elementAt(x: number, y: number, root: Root = document): Element | undefined {
  const top = root.elementFromPoint(x, y);
  if (!top || isOurs(top)) return undefined;
  const inner = top.shadowRoot && top.shadowRoot !== root ? innerRootOf(top) : null;
  return (inner && elementAt(x, y, inner)) ?? top;
}
