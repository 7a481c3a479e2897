import { PIECE } from '../protocol/survey-calls.ts';
import { align, UNMATCHED } from './align.ts';
import type { Layout } from './layout.ts';

/** How much of its content an element must share with the target to be taken for it, and by how much it must lead. */
const THRESHOLD = 0.5;
const MARGIN = 0.2;

export type Refound = { state: 'found'; index: number } | { state: 'ambiguous' | 'gone' };

const AMBIGUOUS: Refound = { state: 'ambiguous' };
const found = (index: number): Refound => ({ state: 'found', index });

/** One page or source file, before and after a change. Says what became of an element, and never guesses. */
export class Refinder {
  readonly before: Layout;
  readonly after: Layout;
  /** For each old piece, where it is now. */
  readonly moved: Int32Array;
  /** For each new piece, where it was. */
  readonly #origin: Int32Array;
  readonly #answers = new Map<number, Refound>();

  constructor(before: Layout, after: Layout) {
    this.before = before;
    this.after = after;
    this.moved = align(before, after);
    this.#origin = new Int32Array(after.hashes.length).fill(UNMATCHED);
    for (const [old, now] of this.moved.entries()) if (now !== UNMATCHED) this.#origin[now] = old;
  }

  find(element: number): Refound {
    const answer = this.#answers.get(element) ?? this.#search(element);
    this.#answers.set(element, answer);
    return answer;
  }

  #isUntouched(element: number, now: number): boolean {
    return this.before.head(element) === this.after.head(now) && this.before.body(element) === this.after.body(now);
  }

  #search(element: number): Refound {
    const { before, after } = this;
    const aligned = this.#aligned(element);
    const same = (part: 'head' | 'body') => (now: number) => before[part](element) === after[part](now);
    if (aligned !== UNMATCHED && this.#isUntouched(element, aligned)) return found(aligned);

    // What an element holds says more than where it stands: a look-alike may have taken its place, or a wrapper.
    const newcomers = this.#newcomersNear(element);
    const keepsHead = aligned !== UNMATCHED && same('head')(aligned);
    const rivals = newcomers.filter((now) => !keepsHead || !after.contains(aligned, now));
    const sameTag = [aligned, ...rivals].filter((now) => after.tagOf(now) === before.tagOf(element));
    const holders = sameTag.filter(same('body'));
    const copies = holders.filter(same('head'));
    const [heir, other] = copies.length > 0 || before.body(element) === '' ? copies : holders;
    if (heir !== undefined && heir !== aligned)
      return other === undefined && !this.#hasLostTwin(element) ? found(heir) : AMBIGUOUS;
    if (aligned !== UNMATCHED) return this.#holdsUp(element, aligned) ? found(aligned) : AMBIGUOUS;

    const [best, second] = rivals
      .map((index) => ({ index, score: this.#likeness(element, index) }))
      .sort((a, b) => b.score - a.score);
    if (!best || best.score === 0) return { state: 'gone' };
    const clear = best.score >= THRESHOLD && best.score - (second?.score ?? 0) >= MARGIN;
    return clear && !this.#hasLostTwin(element) ? found(best.index) : AMBIGUOUS;
  }

  /** Is no old element known to have become this one? */
  isUnclaimed(index: number): boolean {
    return this.#origin[this.after.opens[index] as number] === UNMATCHED;
  }

  /** Has `element` gone, with `now` known to be some other old element? */
  rulesOut(element: number, now: number): boolean {
    const old = this.before.owners[this.#origin[this.after.opens[now] as number] as number];
    return old !== undefined && this.#isUntouched(old, now) && this.find(element).state === 'gone';
  }

  #aligned(element: number): number {
    return this.after.owners[this.moved[this.before.opens[element] ?? -1] ?? -1] ?? UNMATCHED;
  }

  /** Its tag pairs up. That is enough if its words came along, or if it was edited where all around it stayed. */
  #holdsUp(element: number, now: number): boolean {
    const { before, after, moved } = this;
    const [first, last] = [after.opens[now] as number, after.closes[now] as number];
    const textsOf = (of: number): number[] => before.piecesOf(of).filter((piece) => before.kind(piece) === PIECE.text);
    const cameAlong = (piece: number): boolean => (moved[piece] as number) >= first && (moved[piece] as number) <= last;
    const own = new Set(textsOf(element));
    if ([...own].some(cameAlong)) return true;
    // The next page of a list has the same shape as this one, and other words throughout.
    const around = own.size > 0 ? textsOf(before.parents[element] ?? element).filter((piece) => !own.has(piece)) : [];
    const reworded = around.filter((piece) => moved[piece] === UNMATCHED).length;
    if (reworded >= 2 && reworded > around.length / 2) return false;
    const [open, close] = [before.opens[element] as number, before.closes[element] as number];
    const inPlace = moved[open - 1] === first - 1 && moved[close + 1] === last + 1;
    const content = before.contentOf(element);
    const sameShape = last - first === close - open || before.head(element) === after.head(now);
    return content.length === 0 || content.some(cameAlong) || (inPlace && sameShape);
  }

  /**
   * New elements that could be the target: under the nearest ancestor that is still there, at about its depth, and
   * either in its place or with something that only it had. A new row of a list has neither.
   */
  #newcomersNear(element: number): number[] {
    const { before, after } = this;
    let parent = before.parents[element] ?? -1;
    let levels = 1;
    for (; parent >= 0 && this.#heirOf(parent) === UNMATCHED; levels++) parent = before.parents[parent] ?? -1;
    const scope = parent < 0 ? UNMATCHED : this.#heirOf(parent);
    const deepest = (after.depths[after.opens[scope] ?? -1] ?? -1) + levels + 1;
    const near: number[] = [];
    for (let index = scope + 1; (after.opens[index] as number) < (after.closes[scope] ?? Infinity); index++) {
      const shallow = (after.depths[after.opens[index] as number] as number) <= deepest;
      if (shallow && this.isUnclaimed(index) && !this.#holdsOnlyOthers(index, element)) near.push(index);
    }
    if (near.length === 0) return near;
    const marks = before.marksOf(element, parent);
    const isMarked = (now: number): boolean => after.contentOf(now).some((at) => marks.has(after.hashes[at] as number));
    const hasMoved = (now: number): boolean => levels === 1 && this.#isUntouched(element, now);
    return near.filter((now) => this.#inSameGap(element, now) || isMarked(now) || hasMoved(now));
  }

  /** Where an ancestor is now. It is searched for only if its tag was not paired. */
  #heirOf(ancestor: number): number {
    if (this.#aligned(ancestor) !== UNMATCHED) return this.#aligned(ancestor);
    const answer = this.find(ancestor);
    return answer.state === 'found' ? answer.index : UNMATCHED;
  }

  /** Do both follow the same piece, or come before the same one? */
  #inSameGap(element: number, now: number): boolean {
    const nextPaired = (pairs: Int32Array, from: number, step: number): number => {
      let piece = from + step;
      while (pairs[piece] === UNMATCHED) piece += step;
      return piece;
    };
    return (['opens', 'closes'] as const).some((edge) => {
      const step = edge === 'opens' ? -1 : 1;
      const old = nextPaired(this.moved, this.before[edge][element] as number, step);
      return this.#origin[nextPaired(this.#origin, this.after[edge][now] as number, step)] === old;
    });
  }

  /** A neighbour or parent whose own tag was not paired is no newcomer. */
  #holdsOnlyOthers(now: number, element: number): boolean {
    const { before, after } = this;
    const origins = after.contentOf(now).flatMap((piece) => before.owners[this.#origin[piece] as number] ?? []);
    return origins.length > 0 && !origins.some((owner) => before.contains(element, owner));
  }

  /** The share of pieces that two elements have in common. A bare tag in common counts, but never for enough. */
  #likeness(element: number, now: number): number {
    const { before, after } = this;
    const olds = before.contentOf(element).map((piece) => before.hashes[piece]);
    const nows = after.contentOf(now).map((piece) => after.hashes[piece]);
    const has = new Set(nows);
    const shared = olds.filter((hash) => has.has(hash)).length;
    const share = olds.length + nows.length === 0 ? 1 : Math.min(1, (2 * shared) / (olds.length + nows.length));
    // A new wrapper holds all of the target's content too, and is not the target.
    return before.tagOf(element) === after.tagOf(now) ? Math.max(share, 0.01) : share * 0.7;
  }

  /** Of two look-alikes one is left, and nobody can say which. */
  #hasLostTwin(element: number): boolean {
    const { before } = this;
    const [head, body] = [before.head(element), before.body(element)];
    const isLost = (other: number): boolean => other !== element && this.#aligned(other) === UNMATCHED;
    return before.opens.some((_, other) => isLost(other) && before.head(other) === head && before.body(other) === body);
  }
}
