/** A document as a row of hashed pieces: tags, attributes, runs of text. */
export interface Pieces {
  hashes: ArrayLike<number>;
  /** How deeply nested the document is just before each piece. */
  depths: ArrayLike<number>;
}

export const UNMATCHED = -1;
const CONTESTED = -2;
/** Each round looks inside the gaps that the last one left, so the whole takes a few passes over the document. */
const MAX_ROUNDS = 5;

interface Span {
  from: number;
  to: number;
}

type Pair = [before: number, after: number];

function positionsByHash(hashes: ArrayLike<number>, { from, to }: Span): Map<number, number[]> {
  const positions = new Map<number, number[]>();
  for (let at = from; at < to; at++) {
    const known = positions.get(hashes[at] as number);
    if (known) known.push(at);
    else positions.set(hashes[at] as number, [at]);
  }
  return positions;
}

/**
 * For each piece of `before`, where it is in `after`, or UNMATCHED.
 *
 * A plain diff pairs an element's opening with that of a look-alike inserted before it, and loses what has moved.
 * So this starts from pieces that are unique on both sides, and grows each outwards only as far as whole elements
 * agree. What could be paired in two ways is left unmatched.
 */
export function align(before: Pieces, after: Pick<Pieces, 'hashes'>): Int32Array {
  const moved = new Int32Array(before.hashes.length).fill(UNMATCHED);
  const origin = new Int32Array(after.hashes.length).fill(UNMATCHED);
  const depthAt = (boundary: number): number => before.depths[boundary] ?? Number.NEGATIVE_INFINITY;

  function pair(a: number, b: number): void {
    const [otherB, otherA] = [moved[a] as number, origin[b] as number];
    if (otherB === b) return;
    const free = otherA === UNMATCHED && otherB === UNMATCHED;
    if (otherA >= 0) moved[otherA] = CONTESTED;
    if (otherB >= 0) origin[otherB] = CONTESTED;
    moved[a] = free ? b : CONTESTED;
    origin[b] = free ? a : CONTESTED;
  }

  /** Pieces that are unique on both sides; failing that, those that occur equally often, in order. */
  function seeds(old: Span, now: Span): Pair[] {
    const nowAt = positionsByHash(after.hashes, now);
    const groups = [...positionsByHash(before.hashes, old)].flatMap(([hash, olds]) => {
      const nows = nowAt.get(hash);
      return nows?.length === olds.length ? [olds.map((a, index): Pair => [a, nows[index] as number])] : [];
    });
    const unique = groups.filter((group) => group.length === 1);
    return (unique.length > 0 ? unique : groups).flat();
  }

  /** How far a seed's run goes in one direction: to the next seed, or else to its shallowest point. */
  function reach([a, b]: Pair, step: 1 | -1, old: Span, now: Span): number {
    const boundaryAfter = (length: number): number => a + step * length + (step > 0 ? 1 : 0);
    let kept = 0;
    for (let length = 1; ; length++) {
      const [x, y] = [a + step * length, b + step * length];
      const inside = x >= old.from && x < old.to && y >= now.from && y < now.to;
      if (inside ? moved[x] === y : (x < old.from || x >= old.to) && (y < now.from || y >= now.to)) return length - 1;
      if (!inside || moved[x] !== UNMATCHED || origin[y] !== UNMATCHED || before.hashes[x] !== after.hashes[y])
        return kept;
      if (depthAt(boundaryAfter(length)) <= depthAt(boundaryAfter(kept))) kept = length;
    }
  }

  /** The unmatched stretch of `after` that lies where an unmatched stretch of `before` would. */
  function counterpart({ from, to }: Span, now: Span, old: Span): Span {
    const free = (b: number): boolean => b >= now.from && b < now.to && origin[b] === UNMATCHED;
    const start = from > old.from ? (moved[from - 1] as number) + 1 : now.from;
    const span = free(start)
      ? { from: start, to: start }
      : { from: 0, to: to < old.to ? (moved[to] as number) : now.to };
    if (free(start)) while (free(span.to)) span.to++;
    else for (span.from = span.to; free(span.from - 1); ) span.from--;
    return span;
  }

  function match(old: Span, now: Span, round: number): void {
    const found = seeds(old, now);
    if (found.length === 0) return;
    for (const [a, b] of found) pair(a, b);
    const runs = found.map((seed) => [seed, reach(seed, -1, old, now), reach(seed, 1, old, now)] as const);
    for (const [[a, b], back, forth] of runs)
      for (let offset = -back; offset <= forth; offset++) pair(a + offset, b + offset);
    for (let a = old.from; a < old.to; a++) if (moved[a] === CONTESTED) moved[a] = UNMATCHED;
    for (let b = now.from; b < now.to; b++) if (origin[b] === CONTESTED) origin[b] = UNMATCHED;
    for (let from = old.from; round < MAX_ROUNDS && from < old.to; from++) {
      if (moved[from] !== UNMATCHED) continue;
      const gap = { from, to: from };
      while (gap.to < old.to && moved[gap.to] === UNMATCHED) gap.to++;
      match(gap, counterpart(gap, now, old), round + 1);
      from = gap.to;
    }
  }

  match({ from: 0, to: moved.length }, { from: 0, to: origin.length }, 1);
  return moved;
}
