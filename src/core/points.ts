import type { Point, Shift } from '../protocol/artifact.ts';

function isBefore(a: Point, b: Point): boolean {
  return a.line < b.line || (a.line === b.line && a.column < b.column);
}

/** Where a place in a text is after some replacements. Undefined if it was replaced itself. */
export function movePoint(point: Point, shifts: Shift[]): Point | undefined {
  const shift = shifts.findLast(({ start }) => !isBefore(point, start));
  if (!shift) return point;
  const { end, newEnd } = shift;
  if (isBefore(point, end)) return undefined;
  return {
    line: point.line + newEnd.line - end.line,
    column: point.line === end.line ? point.column + newEnd.column - end.column : point.column,
  };
}
