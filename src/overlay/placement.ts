import type { Rect } from '../protocol/target.ts';

const GAP_PX = 8;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

export function moveTo(element: HTMLElement, x: number, y: number): void {
  element.style.transform = `translate(${Math.round(x)}px,${Math.round(y)}px)`;
}

/** Puts a box of this size next to a target: below, above, right or left, whichever first has room. */
export function placeBeside(
  element: HTMLElement,
  target: Rect,
  width = element.offsetWidth,
  height = element.offsetHeight,
): void {
  const [maxX, maxY] = [innerWidth - width - GAP_PX * 2, innerHeight - height - GAP_PX];
  const [x, y] = [clamp(target.x, GAP_PX, maxX), clamp(target.y, GAP_PX, maxY)];
  const [below, above] = [target.y + target.height + GAP_PX, target.y - height - GAP_PX];
  const [right, left] = [target.x + target.width + GAP_PX, target.x - width - GAP_PX];
  if (below <= maxY) moveTo(element, x, Math.max(below, GAP_PX));
  else if (above >= GAP_PX) moveTo(element, x, Math.min(above, maxY));
  else if (right <= maxX) moveTo(element, right, y);
  // A target that fills the viewport leaves no free side.
  else moveTo(element, left >= GAP_PX ? left : x, left >= GAP_PX ? y : maxY);
}

/** Lays a box over a part of the viewport. */
export function coverRect(box: HTMLElement, { x, y, width, height }: Rect, borderRadius = ''): void {
  Object.assign(box.style, { width: `${width}px`, height: `${height}px`, borderRadius });
  moveTo(box, x, y);
}
