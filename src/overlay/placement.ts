import type { Rect } from '../protocol/target.ts';

const GAP_PX = 8;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

export function moveTo(element: HTMLElement, x: number, y: number): void {
  element.style.transform = `translate(${Math.round(x)}px,${Math.round(y)}px)`;
}

/** Where a box of this size goes next to a target: below, above, right or left, whichever first has room. */
export function spotBeside(target: Rect, width: number, height: number): [x: number, y: number] {
  const [maxX, maxY] = [innerWidth - width - GAP_PX * 2, innerHeight - height - GAP_PX];
  const [x, y] = [clamp(target.x, GAP_PX, maxX), clamp(target.y, GAP_PX, maxY)];
  const [below, above] = [target.y + target.height + GAP_PX, target.y - height - GAP_PX];
  const [right, left] = [target.x + target.width + GAP_PX, target.x - width - GAP_PX];
  if (below <= maxY) return [x, Math.max(below, GAP_PX)];
  if (above >= GAP_PX) return [x, Math.min(above, maxY)];
  if (right <= maxX) return [right, y];
  // A target that fills the viewport leaves no free side.
  return left >= GAP_PX ? [left, y] : [x, maxY];
}

export function placeBeside(element: HTMLElement, target: Rect): void {
  moveTo(element, ...spotBeside(target, element.offsetWidth, element.offsetHeight));
}

/** Lays a box over a part of the viewport. */
export function coverRect(box: HTMLElement, { x, y, width, height }: Rect, borderRadius = ''): void {
  Object.assign(box.style, { width: `${width}px`, height: `${height}px`, borderRadius });
  moveTo(box, x, y);
}
