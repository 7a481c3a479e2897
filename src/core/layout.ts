import { PIECE } from '../protocol/survey-calls.ts';
import type { Pieces } from './align.ts';

/** The elements of a page or a source file as hashed pieces, with the tree that they imply. Elements are numbered in document order. */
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

  /** Its attributes and words, and those of all that it holds. */
  contentOf(element: number): number[] {
    return this.piecesOf(element).filter(
      (piece) => this.kind(piece) === PIECE.text || this.kind(piece) === PIECE.attribute,
    );
  }

  /** The hashes of the content that it has and nothing else in `scope` has. A scope of -1 is the whole document. */
  marksOf(element: number, scope: number): Set<number> {
    const marks = new Set(this.contentOf(element).map((piece) => this.hashes[piece] as number));
    for (const hash of this.hashes.subarray(this.opens[scope], this.opens[element])) marks.delete(hash);
    for (const hash of this.hashes.subarray(this.closes[element], this.closes[scope])) marks.delete(hash);
    return marks;
  }

  /** Its tag and attributes, as a value that can be compared. */
  head(element: number): string {
    return this.hashes.subarray(this.opens[element], this.#bodyStart(element)).join();
  }

  /** All that it holds, likewise. */
  body(element: number): string {
    return this.hashes.subarray(this.#bodyStart(element), this.closes[element]).join();
  }

  /** An element contains itself. */
  contains(outer: number, inner: number): boolean {
    return inner >= outer && (this.opens[inner] as number) <= (this.closes[outer] as number);
  }

  #bodyStart(element: number): number {
    let piece = (this.opens[element] as number) + 1;
    while (this.kind(piece) === PIECE.attribute) piece++;
    return piece;
  }

  tagOf(element: number): number | undefined {
    return this.hashes[this.opens[element] ?? -1];
  }
}
