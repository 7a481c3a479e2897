import { LRUCache } from 'lru-cache';
import type { FromPage } from '../protocol/page-calls.ts';
import type { Capture, KeptTarget } from '../protocol/target.ts';
import type { Resolver } from '../source/resolver.ts';
import type { Tab } from './tab.ts';

const HISTORY_LENGTH = 50;
const FLUSH_TIMEOUT_MS = 2000;

export interface Selection {
  single: Promise<KeptTarget> | null;
  multi: Promise<KeptTarget>[];
  /** Newest first. */
  history: { key: string; kept: Promise<KeptTarget> }[];
}

/** What "this" means: the multi-selection if there is one, else the selection. */
export function meantBy({ single, multi }: Selection): Promise<KeptTarget>[] {
  return multi.length > 0 || !single ? multi : [single];
}

/** What each tab has selected. It is kept by tab id, so it outlasts reloads. */
export class Selections {
  readonly #byTab = new LRUCache<string, Selection>({ max: 200 });
  readonly #resolved = new LRUCache<string, Promise<KeptTarget>>({ max: 200 });
  readonly #resolver: Resolver;

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  of(tab: Tab): Selection {
    const selection = this.#byTab.get(tab.id) ?? { single: null, multi: [], history: [] };
    this.#byTab.set(tab.id, selection);
    return selection;
  }

  /** With a click that the page is still describing. A tab that is stuck, as at a breakpoint, is not waited for. */
  async current(tab: Tab): Promise<Selection> {
    await tab.call('flushSelection', null, FLUSH_TIMEOUT_MS).catch(() => {});
    return this.of(tab);
  }

  update(tab: Tab, { single, multi }: FromPage['select']): void {
    const selection = this.of(tab);
    if (single !== undefined) selection.single = single && this.#resolveOnce(single, tab);
    if (multi) selection.multi = multi.map((capture) => this.#resolveOnce(capture, tab));
    const fresh = new Map([single ?? [], multi ?? []].flat().map((capture) => [capture.key, capture]));
    for (const { key } of selection.history) fresh.delete(key);
    const added = [...fresh].map(([key, capture]) => ({ key, kept: this.#resolveOnce(capture, tab) }));
    selection.history = [...added.reverse(), ...selection.history].slice(0, HISTORY_LENGTH);
  }

  /** Reuses the places found at the click. The snapshot is the sender's, since edits may have been added to it. */
  async resolve(capture: Capture, tab: Tab): Promise<KeptTarget> {
    const kept = await this.#resolveOnce(capture, tab);
    return { ...kept, target: { ...kept.target, ...capture.snapshot } };
  }

  forget(key: string): void {
    this.#resolved.delete(key);
  }

  #resolveOnce(capture: Capture, tab: Tab): Promise<KeptTarget> {
    const known = this.#resolved.get(capture.key);
    if (known) return known;
    const kept = this.#resolver.resolve(capture, tab);
    this.#resolved.set(capture.key, kept);
    kept.catch(() => this.#resolved.delete(capture.key));
    return kept;
  }
}
