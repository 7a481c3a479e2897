import type { Channel } from '../page/channel.ts';
import { queryAll } from '../page/find.ts';
import { boot, coalesce } from '../page/runtime.ts';
import type { PageNote } from './page-notes.ts';
import { clamp } from './placement.ts';

const SETTLE_MS = 150;
/** On a page that never rests, searching and placing each take at most one part in this many of the time. */
const SEARCH_SHARE = 30;
const MAX_PAUSE_MS = 3000;
const MAX_LAG_MS = 600;

const isLost = ({ card, element, text }: PageNote): boolean =>
  !!card && (!element?.isConnected || element.textContent !== text);

/** Keeps each pinned note on its element while the page changes. */
export class PinKeeper {
  readonly #channel: Channel;
  readonly #onMoved: () => void;
  #notes: PageNote[] = [];
  #nextSearchAt = 0;
  #lagMs = SETTLE_MS;
  readonly #searchSoon = coalesce(
    () => this.#search(),
    (run) => boot.setTimeout(run, this.#lagMs),
  );
  /** One change is enough to know, so the rest go unrecorded until the search. */
  readonly #observer = new MutationObserver(() => {
    this.#observer.disconnect();
    this.#searchSoon();
  });

  constructor(channel: Channel, onMoved: () => void) {
    this.#channel = channel;
    this.#onMoved = onMoved;
  }

  follow(notes: PageNote[]): void {
    this.#notes = notes;
    this.#watch();
    if (notes.some(({ card, element }) => card && !element?.isConnected)) this.#search();
  }

  #watch(): void {
    // With no pin to keep in place, the page's changes cost nothing.
    if (this.#notes.length === 0) this.#observer.disconnect();
    else this.#observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  async #search(): Promise<void> {
    this.#watch();
    const lost = this.#notes.filter(isLost);
    const started = Date.now();
    if (lost.length > 0 && started < this.#nextSearchAt) this.#searchSoon();
    else if (lost.length > 0) {
      this.#nextSearchAt = Number.POSITIVE_INFINITY;
      const found = await this.#channel.call('pins', { ids: lost.map(({ card }) => card?.id ?? 0) }).catch(() => []);
      this.#nextSearchAt = started + Math.min((Date.now() - started) * SEARCH_SHARE, MAX_PAUSE_MS);
      for (const [at, selector] of found.entries()) {
        const element = selector ? queryAll(selector)[0] : undefined;
        Object.assign(lost[at] as PageNote, { element, text: element?.textContent });
      }
    }
    const placingAt = Date.now();
    this.#onMoved();
    this.#lagMs = clamp((Date.now() - placingAt) * SEARCH_SHARE, SETTLE_MS, MAX_LAG_MS);
  }
}
