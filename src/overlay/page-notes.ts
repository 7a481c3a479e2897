import { currentRoute } from '../page/location.ts';
import { ignore, later } from '../page/runtime.ts';
import type { NoteCard } from '../protocol/note.ts';
import type { Draft } from '../protocol/page-calls.ts';
import type { Overlay } from './overlay.ts';
import { Pins } from './pins.ts';
import type { ThreadPopover } from './thread-popover.tsx';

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
  #thread: Promise<ThreadPopover> | undefined;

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
    // The note leaves first: placing the pins takes longer the more there are.
    later().then(() => this.show());
  }

  update(cards: NoteCard[]): void {
    for (const card of cards) {
      const note = this.all.get(card.key) ?? { route: card.route };
      const known = note.card;
      this.all.set(card.key, Object.assign(note, { card }));
      const last = card.thread.at(-1);
      if (known && last?.from === 'agent' && last.at !== known.thread.at(-1)?.at) this.openThread(card.key, false);
    }
    this.show();
  }

  /** `byPerson` opens it for certain; an agent's answer opens it only if that disturbs nothing. */
  openThread(key: string, byPerson: boolean): void {
    this.loadThread().then((thread) => thread.open(key, byPerson), ignore);
  }

  /** Loaded with the first note, so that it is there even if the hub goes away later. */
  loadThread(): Promise<ThreadPopover> {
    this.#thread ??= import('./thread-popover.tsx').then(({ ThreadPopover }) => new ThreadPopover(this.#overlay));
    return this.#thread;
  }

  show(): void {
    this.pins.show(this.here());
    this.#overlay.render();
    if (this.all.size === 0 || !this.#overlay.channel.connected) return;
    this.loadThread().catch(() => {
      this.#thread = undefined;
    });
  }
}
