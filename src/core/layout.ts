import { PIECE } from '../protocol/survey-calls.ts';
import type { Pieces } from './align.ts';

/** A page's elements as hashed pieces, with the tree that they imply. Elements are numbered in document order. */
export class Layout implements Pieces {
  readonly hashes: Uint32Array;
  readonly depths: Int32Array;
  /** By piece: the element that it belongs to. */
  readonly owners: Int32Array;
  /** By element: its first and last piece, and its parent. */
  readonly opens: number[] = [];
  readonly closes: number[] = [];
  readonly parents: number[] = [];

  constructor(hashes: Uint32Array) {
    this.hashes = hashes;
    this.depths = new Int32Array(hashes.length);
    this.owners = new Int32Array(hashes.length);
    const open: number[] = [];
    for (let piece = 0; piece < hashes.length; piece++) {
      this.depths[piece] = open.length;
      if (this.kind(piece) === PIECE.open) {
        this.parents.push(open.at(-1) ?? -1);
        this.closes.push(hashes.length - 1);
        open.push(this.opens.push(piece) - 1);
      }
      this.owners[piece] = open.at(-1) ?? -1;
      if (this.kind(piece) === PIECE.close && open.length > 0) this.closes[open.pop() as number] = piece;
    }
  }

  kind(piece: number): number {
    return (this.hashes[piece] as number) & 3;
  }

  /** Every piece from an element's opening to its closing. */
  piecesOf(element: number): number[] {
    const first = this.opens[element] ?? 0;
    return Array.from({ length: (this.closes[element] ?? -1) - first + 1 }, (_, offset) => first + offset);
  }

  tagOf(element: number): number | undefined {
    return this.hashes[this.opens[element] ?? -1];
  }
}
