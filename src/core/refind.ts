import { PIECE } from '../protocol/survey-calls.ts';
import { align, UNMATCHED } from './align.ts';
import type { Layout } from './layout.ts';

/** How much of its content an element must share with the target to be taken for it, and by how much it must lead. */
const THRESHOLD = 0.5;
const MARGIN = 0.2;

export type Refound = { state: 'found'; index: number } | { state: 'ambiguous' | 'gone' };

/** One page before and after a change. Says what became of an element, and never guesses. */
export class Refinder {
  readonly #before: Layout;
  readonly #after: Layout;
  readonly #moved: Int32Array;
  /** Elements of the new page that are known to be some old element, and so cannot be another. */
  readonly #taken = new Set<number>();

  constructor(before: Layout, after: Layout) {
    this.#before = before;
    this.#after = after;
    this.#moved = align(before, after);
    for (const [element] of before.opens.entries()) this.#taken.add(this.#aligned(element));
  }

  find(element: number): Refound {
    const aligned = this.#aligned(element);
    if (aligned !== UNMATCHED)
      return this.#holdsUp(element, aligned) ? { state: 'found', index: aligned } : { state: 'ambiguous' };
    const rivals = this.#newcomersNear(element);
    const [best, second] = rivals
      .map((index) => ({ index, score: this.#likeness(element, index) }))
      .sort((a, b) => b.score - a.score);
    if (!best || best.score === 0) return { state: 'gone' };
    const clear = best.score >= THRESHOLD && best.score - (second?.score ?? 0) >= MARGIN;
    return clear && !this.#hasLostTwin(element) ? { state: 'found', index: best.index } : { state: 'ambiguous' };
  }

  /** The new element that some other signal, such as its source position, points to: unless it is someone else. */
  isUnclaimed(index: number): boolean {
    return !this.#taken.has(index);
  }

  #aligned(element: number): number {
    return this.#after.owners[this.#moved[this.#before.opens[element] ?? -1] ?? -1] ?? UNMATCHED;
  }

  #content(layout: Layout, element: number): number[] {
    return layout
      .piecesOf(element)
      .filter((piece) => layout.kind(piece) === PIECE.text || layout.kind(piece) === PIECE.attribute);
  }

  /** Its tag pairs up. That is enough if its words came along, or if it was edited where all around it stayed. */
  #holdsUp(element: number, now: number): boolean {
    const before = this.#before;
    const [first, last] = [this.#after.opens[now] as number, this.#after.closes[now] as number];
    const textsOf = (of: number): number[] => before.piecesOf(of).filter((piece) => before.kind(piece) === PIECE.text);
    const cameAlong = (piece: number): boolean =>
      (this.#moved[piece] as number) >= first && (this.#moved[piece] as number) <= last;
    const own = new Set(textsOf(element));
    if ([...own].some(cameAlong)) return true;
    // The next page of a list has the same shape as this one, and other words throughout.
    const around = own.size > 0 ? textsOf(before.parents[element] ?? element).filter((piece) => !own.has(piece)) : [];
    const reworded = around.filter((piece) => this.#moved[piece] === UNMATCHED).length;
    if (reworded >= 2 && reworded > around.length / 2) return false;
    const [open, close] = [before.opens[element] as number, before.closes[element] as number];
    const inPlace = this.#moved[open - 1] === first - 1 || this.#moved[close + 1] === last + 1;
    const content = this.#content(before, element);
    return inPlace || content.length === 0 || content.some(cameAlong);
  }

  /** New elements under the nearest ancestor that is still there, at about the target's depth. */
  #newcomersNear(element: number): number[] {
    let parent = this.#before.parents[element] ?? -1;
    let levels = 1;
    for (; parent > 0 && this.#aligned(parent) === UNMATCHED; levels++) parent = this.#before.parents[parent] ?? -1;
    const scope = this.#aligned(parent);
    const { opens, closes, depths } = this.#after;
    const deepest = (depths[opens[scope] ?? 0] as number) + levels + 1;
    const found: number[] = [];
    for (let index = scope + 1; (opens[index] as number) < (closes[scope] ?? 0); index++) {
      if (!this.#taken.has(index) && (depths[opens[index] as number] as number) <= deepest) found.push(index);
    }
    return found;
  }

  /** The share of pieces that two elements have in common. A bare tag in common counts, but never for enough. */
  #likeness(element: number, now: number): number {
    const olds = this.#content(this.#before, element).map((piece) => this.#before.hashes[piece]);
    const nows = this.#content(this.#after, now).map((piece) => this.#after.hashes[piece]);
    const sameTag = this.#before.tagOf(element) === this.#after.tagOf(now);
    const has = new Set(nows);
    const shared = olds.filter((hash) => has.has(hash)).length;
    const share = olds.length + nows.length === 0 ? 1 : Math.min(1, (2 * shared) / (olds.length + nows.length));
    // A new wrapper holds all of the target's content too, and is not the target.
    return sameTag ? Math.max(share, 0.01) : share * 0.7;
  }

  /** Of two look-alikes one is left, and nobody can say which. */
  #hasLostTwin(element: number): boolean {
    const before = this.#before;
    const shape = (of: number): string => before.hashes.subarray(before.opens[of], before.closes[of]).join();
    const own = shape(element);
    const lost = (other: number): boolean =>
      other !== element && this.#aligned(other) === UNMATCHED && before.tagOf(other) === before.tagOf(element);
    return before.opens.some((_, other) => lost(other) && shape(other) === own);
  }
}
