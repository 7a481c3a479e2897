import type { Rect } from '../../protocol/target.ts';
import { boxOf } from '../tree.ts';
import { drawnChildren } from './drawn.ts';

/** Further than an element's shadow or decoration reaches. */
const FAR_PX = 300;

/** The elements that reach into the frame, or hold one that does. */
function elementsIn(frame: Rect, root: Element): Set<Element> {
  const found = new Set<Element>();
  function visit(element: Element): boolean {
    const { x, y, width, height } = boxOf(element);
    let reaches =
      width + height > 0 &&
      x <= frame.x + frame.width &&
      x + width >= frame.x &&
      y <= frame.y + frame.height &&
      y + height >= frame.y;
    for (const child of drawnChildren(element))
      if (child.nodeType === Node.ELEMENT_NODE && visit(child as Element)) reaches = true;
    if (reaches) found.add(element);
    return reaches;
  }
  visit(root);
  return found;
}

/** What a picture needs of the page, so that its cost follows what is in it and not the page's length. */
export class View {
  /** The part of the viewport's plane to draw. */
  readonly frame: Rect;
  readonly #shown: Set<Element>;

  constructor(frame: Rect, root: Element) {
    this.frame = frame;
    this.#shown = elementsIn(frame, root);
  }

  shows(element: Element): boolean {
    return this.#shown.has(element);
  }

  /** Where it is, if nothing of it can show. */
  farSide(element: Element): 'above' | 'below' | undefined {
    const { y, height } = boxOf(element);
    if (height === 0 || this.shows(element)) return undefined;
    if (y > this.frame.y + this.frame.height + FAR_PX) return 'below';
    return y + height < this.frame.y - FAR_PX ? 'above' : undefined;
  }

  /** Without those that end a block or a grid far below: its size and tracks are fixed, so they move nothing. */
  childrenOf(element: Element): Node[] {
    const children = drawnChildren(element);
    const { display, columns, alignContent } = getComputedStyle(element);
    if (!/^(block|flow-root|grid)$/.test(display) || /\d/.test(columns) || alignContent !== 'normal') return children;
    let end = children.length;
    for (let at = end - 1; at >= 0; at--) {
      const child = children[at] as Element;
      if (child.nodeType !== Node.ELEMENT_NODE) continue;
      if (this.farSide(child) === 'below') end = at;
      else if (this.shows(child) || child.getClientRects().length > 0) break;
    }
    return children.slice(0, end);
  }
}
