import { LRUCache } from 'lru-cache';
import { Ring } from '../core/ring.ts';
import type { Activity, ConsoleLine, FailedRequest } from '../protocol/activity.ts';
import { KEPT_EVENTS } from '../protocol/constants.ts';
import { KEPT_CONSOLE_LINES } from '../protocol/limits.ts';
import type { Tab } from './tab.ts';

/** How far a reader has got in each of a journal's lists. */
export interface Bookmark {
  events: number;
  console: number;
  network: number;
}

/** What has happened in one tab, across its reloads. In memory only. */
export class Journal {
  readonly events = new Ring<Activity['events'][number]>(KEPT_EVENTS);
  readonly console = new Ring<ConsoleLine>(KEPT_CONSOLE_LINES);
  readonly network = new Ring<FailedRequest>(KEPT_CONSOLE_LINES);
  /** By agent. */
  readonly bookmarks = new LRUCache<string, Bookmark>({ max: 100 });

  add(activity: Activity): void {
    this.events.add(activity.events);
    this.console.add(activity.console);
    this.network.add(activity.network);
  }

  end(): Bookmark {
    return { events: this.events.nextSeq, console: this.console.nextSeq, network: this.network.nextSeq };
  }
}

export class Journals {
  readonly #byTab = new LRUCache<string, Journal>({ max: 50 });

  of(tab: Tab): Journal {
    const journal = this.#byTab.get(tab.id) ?? new Journal();
    this.#byTab.set(tab.id, journal);
    return journal;
  }

  /** With whatever the page had not sent yet. */
  async current(tab: Tab): Promise<Journal> {
    // A tab that is just leaving has already sent it.
    await tab.call('flush', null).catch(() => {});
    return this.of(tab);
  }
}
