import diffModule from 'diff-sequences';
import { hash32 } from '../core/hash.ts';

// The package is CommonJS with a `default` export, which bundlers and test runners unwrap differently.
export const diffSequences: typeof diffModule = (diffModule as { default?: typeof diffModule }).default ?? diffModule;

/** Past this many comparisons a file counts as rewritten, and only its unchanged ends are followed. */
const MAX_DIFF_STEPS = 20_000_000;
const STRIDE = 3;

/**
 * A file cut into pieces at tags, braces and line ends, as (hash, line, column) triples. Pieces are finer than lines,
 * so a position can be followed through an edit of its own line, a change of indentation or a minified file.
 */
export type Outline = Uint32Array;

export interface Point {
  line: number;
  column: number;
}

export function outlineOf(lines: string[]): Outline {
  const triples: number[] = [];
  lines.forEach((text, index) => {
    for (const piece of text.matchAll(/<[^\s<>{}]*|[^\s<>{}][^<>{}]*[>{}]?|[>{}]/g)) {
      triples.push(hash32(piece[0].trimEnd()), index + 1, piece.index + 1);
    }
  });
  return Uint32Array.from(triples);
}

/** The piece that holds a point; with no column, the first of the line. -1 if the line is blank. */
export function pieceAt(outline: Outline, line: number, column = 0): number {
  let low = 0;
  let high = outline.length / STRIDE;
  while (low < high) {
    const middle = (low + high) >> 1;
    const at = pointOf(outline, middle);
    if (at.line < line || (at.line === line && at.column <= column)) low = middle + 1;
    else high = middle;
  }
  return [low - 1, low].find((piece) => outline[piece * STRIDE + 1] === line) ?? -1;
}

export function pointOf(outline: Outline, piece: number): Point {
  return { line: outline[piece * STRIDE + 1] as number, column: outline[piece * STRIDE + 2] as number };
}

/** For each piece of `before`, its index in `after`, or -1 if it was edited or deleted. */
export function alignPieces(before: Outline, after: Outline): Int32Array {
  const [oldCount, newCount] = [before.length / STRIDE, after.length / STRIDE];
  const same = (a: number, b: number): boolean => before[a * STRIDE] === after[b * STRIDE];
  const moved = new Int32Array(oldCount).fill(-1);
  let steps = 0;
  try {
    diffSequences(
      oldCount,
      newCount,
      (a, b) => {
        if (steps++ > MAX_DIFF_STEPS) throw new RangeError('rewritten');
        return same(a, b);
      },
      (length, a, b) => {
        for (let i = 0; i < length; i++) moved[a + i] = b + i;
      },
    );
  } catch {
    for (let a = oldCount - 1, b = newCount - 1; a >= 0 && b >= 0 && moved[a] === -1 && same(a, b); ) moved[a--] = b--;
  }
  return moved;
}

/** Where a point of `before` is in `after`; undefined if its piece was edited. With no column, it is the line's first piece. */
export function followPoint(
  before: Outline,
  after: Outline,
  alignment: Int32Array,
  { line, column }: { line: number; column?: number },
): Point | undefined {
  const piece = pieceAt(before, line, column);
  const moved = alignment[piece] ?? -1;
  if (moved < 0) return undefined;
  const now = pointOf(after, moved);
  return column === undefined ? now : { line: now.line, column: now.column + column - pointOf(before, piece).column };
}
