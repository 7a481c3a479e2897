import { errorBody } from '../../protocol/errors.ts';
import type { Input, Output } from '../../protocol/rpc.ts';
import type { DashboardCalls, DashboardHubCalls, Overview } from '../../protocol/surface-calls.ts';
import { HubSocket } from '../hub-socket.ts';

/** In this origin's storage, and not in a cookie, which every other port of this host would be sent. */
const KEY_ITEM = 'deixis:dashboard-key';
const NOTES_A_PAGE = 100;

/** The dashboard's state, kept up to date with the hub. */
export class Session {
  overview: Overview | undefined;
  online = true;
  /** Why the hub would not let it in. */
  refusal: string | undefined;
  trouble: string | undefined;
  readonly #hub: HubSocket<DashboardHubCalls, DashboardCalls>;
  readonly #onChange: () => void;
  #ticket = location.hash.slice(1) || undefined;
  #limit = NOTES_A_PAGE;
  #refreshing: 'no' | 'yes' | 'again' = 'no';

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    history.replaceState(null, '', location.pathname);
    // A new link opened in this very tab changes only the fragment.
    addEventListener('hashchange', () => location.reload());
    this.#hub = new HubSocket('/dashboard/socket', { changed: () => void this.#refresh() }, (online) => {
      this.online = online;
      if (online) this.#enter();
      else onChange();
    });
  }

  /** A failure is shown to the person, and gives undefined. */
  ask<Name extends keyof DashboardHubCalls>(
    name: Name,
    input: Input<DashboardHubCalls[Name]>,
  ): Promise<Output<DashboardHubCalls[Name]> | undefined> {
    return this.#hub.call(name, input).catch((thrown) => void this.report(errorBody(thrown).error));
  }

  report(trouble: string | undefined): void {
    this.trouble = trouble;
    this.#onChange();
  }

  showOlderNotes(): void {
    this.#limit += NOTES_A_PAGE;
    this.#refresh();
  }

  async #enter(): Promise<void> {
    try {
      const proof = { key: localStorage.getItem(KEY_ITEM) ?? undefined, ticket: this.#ticket };
      const { key } = await this.#hub.call('hello', proof);
      localStorage.setItem(KEY_ITEM, key);
      this.#ticket = this.refusal = undefined;
      await this.#refresh();
    } catch (thrown) {
      if (errorBody(thrown).code !== 'disconnected') this.refusal = errorBody(thrown).error;
      this.#onChange();
    }
  }

  /** One request at a time, however many changes there are. */
  async #refresh(): Promise<void> {
    const busy = this.#refreshing !== 'no';
    this.#refreshing = busy ? 'again' : 'yes';
    if (busy) return;
    this.overview = await this.#hub.call('overview', { limit: this.#limit }).catch(() => this.overview);
    this.#onChange();
    const again = this.#refreshing === 'again';
    this.#refreshing = 'no';
    if (again) await this.#refresh();
  }
}
