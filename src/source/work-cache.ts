import { LRUCache } from 'lru-cache';

const KEPT_MS = 60_000;

/**
 * For what is worked out from one version of a file. Every edit makes another, and a file may be of any size, so
 * entries count by their weight, and go when unused. At least 4 fit, and at most 100.
 */
export function workCache<Value extends object>(
  budget: number,
  weigh: (value: Value) => number,
): LRUCache<string, Value> {
  return new LRUCache({
    maxSize: budget,
    sizeCalculation: (value) => Math.floor(Math.min(Math.max(weigh(value), budget / 100), budget / 4)),
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });
}
