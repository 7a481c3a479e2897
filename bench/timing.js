export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** How many milliseconds `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median of what each contestant returns, by name. They take turns, and each round starts with the next, so that
 * the machine's load and the order fall on all alike.
 */
export async function inTurn(contestants, { rounds = 21, warmUp = 2 } = {}) {
  const names = Object.keys(contestants);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const offset of names.keys()) {
      const name = names[(round + offset) % names.length];
      const sample = await contestants[name](round);
      if (round >= warmUp) samples[name].push(sample);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples[name])]));
}
