import { DeixisError, errorBody } from '../protocol/errors.ts';
import type { HubCalls, Welcome } from '../protocol/page-calls.ts';
import { type Input, type Output, Rpc, withinLimit } from '../protocol/rpc.ts';
import type { PageSocket } from './boot.ts';
import { pageInfo } from './location.ts';
import { boot, ignore } from './runtime.ts';
import { Shelf } from './storage.ts';
import { takeTabId } from './tab-id.ts';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;

export interface ChannelListener {
  call(name: string, input: unknown): unknown;
  connected(welcome: Welcome): void;
  /** `refusal` is the hub's reason, if one answered and said no. */
  disconnected(refusal?: string): void;
}

/** The tab's one socket to the hub. It comes back by itself. */
export class Channel {
  readonly #tab = boot.tab ?? takeTabId(new Shelf('sessionStorage', 'tab'));
  readonly #listener: ChannelListener;
  #rpc: Rpc<HubCalls> | undefined;
  #socket: PageSocket | undefined;
  #retryMs = FIRST_RETRY_MS;
  #retry: number | undefined;
  #onTried = ignore;
  /** Settles when the first attempt to connect has, either way. */
  readonly tried = new Promise<void>((resolve) => {
    this.#onTried = resolve;
  });

  constructor(listener: ChannelListener) {
    this.#listener = listener;
    this.#open();
    // An open socket would keep the page out of the back/forward cache.
    addEventListener('pagehide', () => this.#socket?.close());
    addEventListener('pageshow', (event) => event.persisted && this.#open());
  }

  get connected(): boolean {
    return this.#rpc !== undefined;
  }

  call<Name extends keyof HubCalls>(name: Name, input: Input<HubCalls[Name]>): Promise<Output<HubCalls[Name]>> {
    return this.#rpc?.call(name, input) ?? Promise.reject(new DeixisError('disconnected', 'Deixis is not running.'));
  }

  /** Dropped while the hub is away. */
  tell<Name extends keyof HubCalls>(name: Name, input: Input<HubCalls[Name]>): void {
    this.#rpc?.tell(name, input);
  }

  #open(): void {
    boot.clearTimeout(this.#retry);
    const socket = boot.openSocket();
    const rpc = new Rpc<HubCalls>(
      (text) => socket.readyState === 1 && socket.send(withinLimit(text)),
      this.#listener.call,
    );
    let refusal: string | undefined;
    this.#socket = socket;
    socket.onmessage = ({ data }) => rpc.receive(data);
    socket.onopen = () =>
      rpc
        .call('hello', {
          tab: this.#tab,
          project: boot.config.project,
          page: pageInfo(),
          userAgent: navigator.userAgent.slice(0, 300),
        })
        .then(
          (welcome) => {
            this.#rpc = rpc;
            this.#retryMs = FIRST_RETRY_MS;
            this.#onTried();
            this.#listener.connected(welcome);
          },
          (thrown) => {
            refusal = errorBody(thrown).error;
            socket.close();
          },
        );
    socket.onclose = ({ reason }) => {
      rpc.close('Deixis went away.');
      if (this.#socket !== socket) return;
      this.#rpc = undefined;
      this.#onTried();
      this.#listener.disconnected(refusal ?? (reason || undefined));
      this.#retry = boot.setTimeout(() => this.#open(), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 1.5, LAST_RETRY_MS);
    };
  }
}
