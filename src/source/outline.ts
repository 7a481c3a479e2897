import { hash32 } from '../core/hash.ts';
import { Layout } from '../core/layout.ts';
import { Refinder } from '../core/refind.ts';
import type { Point } from '../protocol/artifact.ts';
import { PIECE } from '../protocol/survey-calls.ts';

const CUT = /<\/[^\s<>{}]*>|<[^\s<>{}/]*|[^\s<>{}][^<>{}]*[>{}]?|[>{}]/g;
const VOID_TAG = /^<(!.*|area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/i;

/**
 * A file cut into pieces at tags, braces and line ends: their hashes, then lines, then columns. Pieces are finer than
 * lines, so a position can be followed through an edit of its own line, new indentation or a minified file.
 */
export type Outline = Uint32Array;

/** Needs no grammar, so it serves markup, components, templates and style sheets alike. */
export function outlineOf(lines: string[]): Outline {
  const columns: [number[], number[], number[]] = [[], [], []];
  /** The start tag that is being read, and how many braces are open inside it. */
  let tag: { isVoid: boolean; braces: number } | undefined;
  lines.forEach((text, index) => {
    const add = (kind: number, piece: string, offset: number): void => {
      columns[0].push(((hash32(piece) << 2) | kind) >>> 0);
      columns[1].push(index + 1);
      columns[2].push(offset + 1);
    };
    for (const { 0: match, index: offset } of text.matchAll(CUT)) {
      const piece = match.trimEnd();
      const brace = piece.endsWith('{') ? 1 : piece.endsWith('}') ? -1 : 0;
      if (piece.startsWith('</')) add(PIECE.close, piece, offset);
      else if (/^<./.test(piece)) {
        add(PIECE.open, piece, offset);
        tag = { isVoid: VOID_TAG.test(piece), braces: 0 };
      } else if (tag) {
        tag.braces += brace;
        if (piece !== '>') add(PIECE.attribute, piece, offset);
        if (tag.braces > 0 || !piece.endsWith('>')) continue;
        if (tag.isVoid || piece.endsWith('/>')) add(PIECE.close, '/>', offset + piece.length - 1);
        tag = undefined;
      } else add([PIECE.close, PIECE.text, PIECE.open][brace + 1] as number, piece, offset);
    }
  });
  const outline = new Uint32Array(columns[0].length * 3);
  for (const [index, column] of columns.entries()) outline.set(column, index * column.length);
  return outline;
}

export function piecesOf(outline: Outline): number {
  return outline.length / 3;
}

function pointOf(outline: Outline, piece: number): Point {
  const count = piecesOf(outline);
  return { line: outline[count + piece] as number, column: outline[2 * count + piece] as number };
}

/** The piece that holds a point; with no column, the first of the line. -1 if the line is blank. */
function pieceAt(outline: Outline, line: number, column = 0): number {
  const count = piecesOf(outline);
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

/** Two versions of one file. */
export class FileChange {
  readonly #before: Outline;
  readonly #after: Outline;
  readonly #refinder: Refinder;

  constructor(before: Outline, after: Outline) {
    const layoutOf = (outline: Outline): Layout => new Layout(outline.subarray(0, piecesOf(outline)));
    this.#before = before;
    this.#after = after;
    this.#refinder = new Refinder(layoutOf(before), layoutOf(after));
  }

  get pieces(): number {
    return piecesOf(this.#after);
  }

  /** How much of the old version is still there, from 0 to 1. */
  get shareKept(): number {
    const { moved } = this.#refinder;
    return moved.filter((piece) => piece >= 0).length / moved.length;
  }

  /** Where a point is now; undefined if its piece was edited. With no column, it is the line's first piece. */
  follow({ line, column }: { line: number; column?: number }): Point | undefined {
    const piece = pieceAt(this.#before, line, column);
    const moved = piece < 0 ? -1 : this.#moved(piece);
    if (moved < 0 || this.#after[moved] !== this.#before[piece]) return undefined;
    const now = pointOf(this.#after, moved);
    return column === undefined ? now : { ...now, column: now.column + column - pointOf(this.#before, piece).column };
  }

  /** One `<div` is like any other, so an opening goes where its element has gone. */
  #moved(piece: number): number {
    const { before, after, moved } = this.#refinder;
    if (before.kind(piece) !== PIECE.open) return moved[piece] as number;
    const now = this.#refinder.find(before.owners[piece] as number);
    return now.state === 'found' ? (after.opens[now.index] as number) : -1;
  }
}
