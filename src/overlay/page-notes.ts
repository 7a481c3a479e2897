import { currentRoute } from '../page/location.ts';
import { boot, coalesce, ignore, newKey } from '../page/runtime.ts';
import { queryAll } from '../page/tree.ts';
import type { NoteCard, PersonAnswer } from '../protocol/note.ts';
import type { Draft } from '../protocol/page-calls.ts';
import type { Overlay } from './overlay.ts';
import { Pins } from './pins.ts';
import type { ThreadPopover } from './thread-popover.tsx';

const SETTLE_MS = 150;
/** On a page that never rests, searching takes at most one part in this many of the time. */
const SEARCH_SHARE = 30;

export interface PageNote {
  route: string;
  /** Missing until the hub has the note on disk. */
  card?: NoteCard;
  /** Where its first target is in this document, if it has been found. */
  element?: Element;
  /** What that element read when it was found: a framework may reuse it for another item. */
  text?: string;
}

/** This site's notes as the page knows them, by key, and where they belong on screen. */
export class PageNotes {
  readonly all = new Map<string, PageNote>();
  readonly pins: Pins;
  readonly #overlay: Overlay;
  #nextSearchAt = 0;
  #thread: Promise<ThreadPopover> | undefined;
  readonly #observer = new MutationObserver(() => this.pageChanged());
  /** The page moved, or changed its route or content. */
  readonly pageChanged = coalesce(
    () => this.#place(),
    (run) => boot.setTimeout(run, SETTLE_MS),
  );

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    this.pins = new Pins(overlay);
  }

  /** Those with a pin on this route. */
  here(): [string, PageNote][] {
    const route = currentRoute();
    return [...this.all].filter(([, note]) => note.route === route && !note.card?.accepted);
  }

  addUnsent({ key, page }: Draft, element: Element | undefined): void {
    this.all.set(key, { ...this.all.get(key), route: page.route, element, text: element?.textContent });
    this.#show();
  }

  update(cards: NoteCard[]): void {
    for (const card of cards) {
      const note = this.all.get(card.key) ?? { route: card.route };
      const known = { ...note };
      this.all.set(card.key, Object.assign(note, { card }));
      const last = card.thread.at(-1);
      if (known.card && last?.from === 'agent' && last.at !== known.card.thread.at(-1)?.at)
        this.openThread(card.key, false);
    }
    this.#show();
    if (cards.some((card) => !this.all.get(card.key)?.element)) this.#place();
  }

  answer(id: number, action: PersonAnswer['action'], message = ''): void {
    const { outbox, channel, toasts } = this.#overlay;
    outbox.post({ answer: { id, action, message, key: newKey() } });
    if (!channel.connected) toasts.show('Not sent yet: Deixis is offline. Your answer goes when it is back.', 'error');
  }

  /** `byPerson` opens it for certain; an agent's answer opens it only if that disturbs nothing. */
  openThread(key: string, byPerson: boolean): void {
    this.#loadThread().then((thread) => thread.open(key, byPerson), ignore);
  }

  /** Loaded with the first note, so that it is there even if the hub goes away later. */
  #loadThread(): Promise<ThreadPopover> {
    this.#thread ??= import('./thread-popover.tsx').then(({ ThreadPopover }) => new ThreadPopover(this.#overlay));
    return this.#thread;
  }

  #show(): void {
    const here = this.here();
    this.pins.show(here);
    this.#overlay.render();
    // With no pin to keep in place, the page's changes cost nothing.
    if (here.length === 0) this.#observer.disconnect();
    else this.#observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    if (this.all.size === 0 || !this.#overlay.channel.connected) return;
    this.#loadThread().catch(() => {
      this.#thread = undefined;
    });
  }

  async #place(): Promise<void> {
    const lost = this.here().flatMap(([, note]) =>
      note.card && (!note.element?.isConnected || note.element.textContent !== note.text) ? note : [],
    );
    const started = Date.now();
    if (lost.length > 0 && started < this.#nextSearchAt) this.pageChanged();
    else if (lost.length > 0) {
      this.#nextSearchAt = Number.POSITIVE_INFINITY;
      const found = await this.#overlay.channel
        .call('pins', { ids: lost.map(({ card }) => card?.id ?? 0) })
        .catch(() => []);
      this.#nextSearchAt = started + Math.min((Date.now() - started) * SEARCH_SHARE, 3000);
      for (const [at, selector] of found.entries()) {
        const element = selector ? queryAll(selector)[0] : undefined;
        Object.assign(lost[at] as PageNote, { element, text: element?.textContent });
      }
    }
    this.#show();
  }
}
