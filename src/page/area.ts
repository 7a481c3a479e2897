import type { Rect } from '../protocol/target.ts';
import { isUnpainted, isVisible } from './hit-test.ts';
import { boxOf, childrenOf, innerRootOf } from './tree.ts';

/** A hand-drawn box clips corners, so this much of an element is enough. */
const ENCLOSED_SHARE = 0.75;
const WRAPPER = /^(div|ul|ol|section|main|form|tbody)$/;

function overlap(a: Rect, b: Rect): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

function within(area: Rect, element: Element): Element[] {
  const box = boxOf(element);
  const size = box.width * box.height;
  const shared = overlap(area, box);
  // A wrapper with no size of its own may hold what floats or is positioned.
  if (size > 0 && shared === 0) return [];
  const isWhole = shared === size || (shared >= size * ENCLOSED_SHARE && shared < area.width * area.height * 0.99);
  const inside = (): Element[] =>
    [...childrenOf(innerRootOf(element)), ...childrenOf(element)].flatMap((child) => within(area, child));
  if (size === 0) return getComputedStyle(element).display === 'none' ? [] : inside();
  if (!isWhole) return inside();
  // A box drawn around a row of cards means the cards, though it holds their unpainted list too.
  const children = WRAPPER.test(element.localName) && isUnpainted(element) ? inside() : [];
  if (children.length > 0) return children;
  return isVisible(element) ? [element] : [];
}

/** The outermost elements that a part of the viewport encloses. */
export function elementsIn(area: Rect): Element[] {
  return childrenOf(document.body).flatMap((child) => within(area, child));
}
