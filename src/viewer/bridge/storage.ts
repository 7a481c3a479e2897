import type { Area, Seed } from '../frame-messages.ts';
import { post } from './host-link.ts';

const QUOTA_CHARS = 1_000_000;

/** A frame without an origin has no storage. This one acts the same, and the viewer keeps what is put in it. */
export function storageFor(area: Area, seed: Seed): Storage {
  const items = new Map(Object.entries(seed.storage[area]));
  const sizeOf = (key: string, value = items.get(key)): number => (value === undefined ? 0 : key.length + value.length);
  let used = [...items.keys()].reduce((sum, key) => sum + sizeOf(key), 0);

  function write(key: string, value: string | null): true {
    const next = used - sizeOf(key) + (value === null ? 0 : sizeOf(key, value));
    if (next > QUOTA_CHARS) throw new DOMException('An artifact may store a million characters.', 'QuotaExceededError');
    used = next;
    if (value === null) items.delete(key);
    else items.set(key, value);
    post({ type: 'store', area, key, value });
    return true;
  }

  const methods = {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown) => void write(String(key), String(value)),
    removeItem: (key: unknown) => void write(String(key), null),
    clear: () => {
      for (const key of [...items.keys()]) write(key, null);
    },
  };
  return new Proxy(Object.create(methods), {
    get: (target, key) => (key in target ? target[key] : items.get(key as string)),
    set: (_, key, value) => write(String(key), String(value)),
    deleteProperty: (_, key) => write(String(key), null),
    has: (target, key) => key in target || items.has(key as string),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(key as string)
        ? { value: items.get(key as string), enumerable: true, configurable: true, writable: true }
        : undefined,
  });
}
