import { newKey } from './runtime.ts';

/** The id is in storage only between two loads, so a duplicated tab, which copies storage, gets its own. */
export function takeTabId(shelf: { get(): string | undefined; set(id: string | undefined): void }): string {
  const id = shelf.get() ?? `t${newKey().slice(-5)}`;
  shelf.set(undefined);
  addEventListener('pagehide', () => shelf.set(id));
  addEventListener('pageshow', () => shelf.set(undefined));
  return id;
}
