import { align, type Pieces } from '../core/align.ts';
import { hash32 } from '../core/hash.ts';

const PIECE = /<\/[^\s<>{}]*>|<[^\s<>{}/]*|[^\s<>{}][^<>{}]*[>{}]?|[>{}]/g;
const VOID_TAG = /^<(!.*|area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/i;

/**
 * A file cut into pieces at tags, braces and line ends: their hashes, then depths, lines and columns. Pieces are finer
 * than lines, so a position can be followed through an edit of its own line, new indentation or a minified file.
 */
export type Outline = Uint32Array;

export interface Point {
  line: number;
  column: number;
}

export function outlineOf(lines: string[]): Outline {
  const columns: [number[], number[], number[], number[]] = [[], [], [], []];
  let depth = 0;
  let inVoidTag = false;
  lines.forEach((text, index) => {
    for (const { 0: match, index: offset } of text.matchAll(PIECE)) {
      const piece = match.trimEnd();
      columns[0].push(hash32(piece));
      columns[1].push(depth);
      columns[2].push(index + 1);
      columns[3].push(offset + 1);
      if (piece.startsWith('</') || piece.endsWith('}') || piece.endsWith('/>') || (inVoidTag && piece.endsWith('>')))
        depth--;
      else if (/^<./.test(piece) || piece.endsWith('{')) depth++;
      if (piece.startsWith('<') || piece.endsWith('>')) inVoidTag = VOID_TAG.test(piece);
    }
  });
  const outline = new Uint32Array(columns[0].length * 4);
  for (const [index, column] of columns.entries()) outline.set(column, index * column.length);
  return outline;
}

function piecesOf(outline: Outline): Pieces {
  const count = outline.length / 4;
  return {
    hashes: outline.subarray(0, count),
    depths: new Int32Array(outline.buffer, outline.byteOffset + count * 4, count),
  };
}

export function pointOf(outline: Outline, piece: number): Point {
  const count = outline.length / 4;
  return { line: outline[2 * count + piece] as number, column: outline[3 * count + piece] as number };
}

/** The piece that holds a point; with no column, the first of the line. -1 if the line is blank. */
export function pieceAt(outline: Outline, line: number, column = 0): number {
  const count = outline.length / 4;
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    const at = pointOf(outline, middle);
    if (at.line < line || (at.line === line && at.column <= column)) low = middle + 1;
    else high = middle;
  }
  return [low - 1, low].find((piece) => piece >= 0 && piece < count && pointOf(outline, piece).line === line) ?? -1;
}

/** For each piece of `before`, its index in `after`, or -1 if it was edited or deleted. */
export function alignPieces(before: Outline, after: Outline): Int32Array {
  return align(piecesOf(before), piecesOf(after));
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
