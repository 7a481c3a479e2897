import { childrenOf, innerRootOf, isOurs, type Root, viewOf } from './tree.ts';

const MIN_LAYER_AREA_PX = 10_000;
const MAX_CHILDREN_SEARCHED = 100;
const SELF_PAINTING = /^(img|svg|canvas|video|iframe|embed|object|input|textarea|select|button)$/;

function holdsPoint({ left, right, top, bottom }: DOMRect, x: number, y: number): boolean {
  return x >= left && x <= right && y >= top && y <= bottom;
}

export function isVisible(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function ownTexts(element: Element): Text[] {
  return [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim()) as Text[];
}

/** It shows nothing of its own, though its children may. */
export function isUnpainted(element: Element): boolean {
  const { backgroundColor, backgroundImage, borderWidth } = getComputedStyle(element);
  return (
    /^rgba\(.*, 0\)none0px$/.test(backgroundColor + backgroundImage + borderWidth) &&
    !SELF_PAINTING.test(element.localName) &&
    ownTexts(element).length === 0
  );
}

/** It takes the pointer, but what the person sees there is behind it. */
function isClear(element: Element): boolean {
  if (isOurs(element) || !isVisible(element)) return true;
  return (
    /fixed|absolute/.test(getComputedStyle(element).position) &&
    element.clientWidth * element.clientHeight > MIN_LAYER_AREA_PX &&
    isUnpainted(element)
  );
}

/** The browser's own hit test passes over `pointer-events: none`, so those children are found by their boxes. */
function descend(element: Element, x: number, y: number): Element {
  if (element.childElementCount > MAX_CHILDREN_SEARCHED) return element;
  const child = childrenOf(element).findLast(
    (each) =>
      holdsPoint(each.getBoundingClientRect(), x, y) &&
      getComputedStyle(each).pointerEvents === 'none' &&
      !isClear(each),
  );
  return child ? descend(child, x, y) : element;
}

/** The innermost element that a person sees at a point of the viewport, through shadow roots and frames. */
export function elementAt(x: number, y: number, root: Root = document): Element | undefined {
  const first = root.elementFromPoint(x, y);
  // The whole stack costs a walk of the page, so it is asked for only when the top will not do.
  const top = first && isClear(first) ? root.elementsFromPoint(x, y).find((each) => !isClear(each)) : first;
  if (!top) return undefined;
  const inner = top.getRootNode() === root && innerRootOf(top);
  if (!inner) return descend(top, x, y);
  const view = top.shadowRoot ? { x: 0, y: 0, scale: 1 } : viewOf(top as HTMLElement);
  return elementAt((x - view.x) / view.scale, (y - view.y) / view.scale, inner) ?? top;
}
