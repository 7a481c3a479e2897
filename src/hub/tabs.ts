import { EventEmitter, once } from 'node:events';
import { DeixisError } from '../protocol/errors.ts';
import type { Tab } from './tab.ts';

/** How long a tab that has left counts as reloading, and is waited for. */
const RELOAD_GRACE_MS = 3000;
const MAX_TABS = 200;

export class Tabs extends EventEmitter<{ joined: [Tab]; left: [Tab] }> {
  readonly #connected = new Map<string, Tab>();
  readonly #reloading = new Map<string, { tab: Tab; until: number }>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  /** The one with the latest human input first. */
  list(): Tab[] {
    return [...this.#connected.values()].sort(byAttention);
  }

  get(id: string): Tab | undefined {
    return this.#connected.get(id);
  }

  add(tab: Tab): void {
    const earlier = this.#connected.get(tab.id) ?? this.#reloading.get(tab.id)?.tab;
    if (!earlier && this.#connected.size >= MAX_TABS) {
      throw new DeixisError('too_many', `${MAX_TABS} tabs are connected.`, 'Close some of them.');
    }
    tab.lastHumanAt = earlier?.lastHumanAt ?? 0;
    this.#reloading.delete(tab.id);
    this.#connected.set(tab.id, tab);
    earlier?.disconnect();
    tab.closed.then(() => this.#remove(tab));
    this.emit('joined', tab);
  }

  /** The tab named; else the preferred one; else the one with the latest human input. Waits out a reload. */
  async choose(named?: string, preferred?: string): Promise<Tab> {
    const leaving = [...this.#reloading.values()].map(({ tab }) => tab);
    const known = [...this.#connected.values(), ...leaving].sort(byAttention);
    const id = named ?? (known.find((tab) => tab.id === preferred) ?? known[0])?.id;
    const tab = id && (await this.#whenConnected(id));
    if (tab) return tab;
    if (named)
      throw new DeixisError('not_found', `There is no tab ${named}.`, 'List the tabs with inspect, or GET /sessions.');
    const other = this.list()[0];
    if (other) return other;
    throw new DeixisError(
      'no_tab',
      'No tab is connected.',
      'Open the site in a browser; `deixis status` shows its URL.',
    );
  }

  async #whenConnected(id: string): Promise<Tab | undefined> {
    const signal = AbortSignal.timeout(Math.max(0, (this.#reloading.get(id)?.until ?? 0) - Date.now()));
    while (this.#reloading.has(id) && !signal.aborted) await once(this, 'joined', { signal }).catch(() => {});
    return this.#connected.get(id);
  }

  #remove(tab: Tab): void {
    if (this.#connected.get(tab.id) !== tab) return;
    this.#connected.delete(tab.id);
    this.#reloading.set(tab.id, { tab, until: Date.now() + RELOAD_GRACE_MS });
    setTimeout(() => {
      if (this.#reloading.get(tab.id)?.tab === tab) this.#reloading.delete(tab.id);
    }, RELOAD_GRACE_MS);
    this.emit('left', tab);
  }
}

function byAttention(a: Tab, b: Tab): number {
  return b.lastHumanAt - a.lastHumanAt || b.connectedAt - a.connectedAt;
}
