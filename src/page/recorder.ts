import type { PageEvent } from '../protocol/activity.ts';
import { KEPT_EVENTS } from '../protocol/constants.ts';
import type { Channel } from './channel.ts';
import { onNavigation, pageInfo } from './location.ts';
import { safeText } from './privacy.ts';
import { boot, coalesce } from './runtime.ts';
import { SelectorMaker } from './selector.ts';

const BATCH_MS = 200;

/** Tells the hub what happens in the page: interactions, console calls and failed requests, in batches. */
export class Recorder {
  readonly #channel: Channel;
  readonly #soon = coalesce(
    () => this.flush(),
    (run) => boot.setTimeout(run, BATCH_MS),
  );
  #events: Omit<PageEvent, 'seq'>[] = [];
  #last: [type: string, target?: Element] = [''];
  #masking: typeof import('./reports.ts') | undefined;

  constructor(channel: Channel) {
    this.#channel = channel;
    let url = '';
    const navigated = (): void => {
      if (url !== location.href) this.record('navigation');
      url = location.href;
    };
    navigated();
    onNavigation(navigated);
    addEventListener('scroll', () => this.record('scroll'), { passive: true });
    addEventListener('pagehide', () => this.flush(), true);
    boot.onReport = this.#soon;
  }

  /** A run of keystrokes in one field, or of scrolling, is one event. What was typed is never part of it. */
  record(type: string, target?: Element): void {
    const repeats = this.#last[0] === type && this.#last[1] === target;
    if (repeats && type === 'input') return;
    if (repeats && type === 'scroll' && this.#events.at(-1)?.type === type) this.#events.pop();
    this.#last = [type, target];
    const selector = target ? new SelectorMaker().make(target).css : '';
    const text = target ? safeText(target, 80) : '';
    const event = {
      type,
      timestamp: Date.now(),
      selector,
      tag: target?.localName ?? '',
      text,
      pageUrl: pageInfo().url,
      scrollY: Math.round(scrollY),
    };
    this.#events = [...this.#events.slice(1 - KEPT_EVENTS), event];
    // The page may be about to unload.
    if (type === 'click' || type === 'submit') this.flush();
    else this.#soon();
  }

  async flush(): Promise<void> {
    if (!this.#channel.connected) return;
    if (boot.reports.length > 0) this.#masking ??= await import('./reports.ts').catch(() => undefined);
    const events = this.#events.splice(0);
    const reports = this.#masking?.maskReports(boot.reports.splice(0));
    if (reports || events.length > 0) this.#channel.tell('activity', { events, console: [], network: [], ...reports });
  }
}
