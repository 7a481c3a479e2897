import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import type { Operations } from '../hub/operations/index.ts';
import { PROTOCOL } from '../protocol/constants.ts';
import { DeixisError, hasCode } from '../protocol/errors.ts';
import type { LinkOptions, Rendered } from '../protocol/link-calls.ts';
import { apiBase, clearStopped, readAddress, wasStopped } from '../store/address.ts';
import type { Project } from '../store/project.ts';
import { type Connection, connect, type OnWaiting } from './connection.ts';

const START_TRIES = 5;
const RECONNECT_MS = 100;
const REPLACE_HUB = 'Replace the hub: run `deixis start` of this release where it runs.';

/** What to do when no hub answers: nothing; start one unless `stop` ended the last; or start one regardless. */
export type Start = 'never' | 'unless-stopped' | 'always';

export type InputOf<Name extends keyof Operations> = z.input<Operations[Name]['input']> & { tab?: string };
export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]['run']>>;

export interface ClientOptions extends LinkOptions {
  onWaiting?: OnWaiting;
  /** The link alone does not keep the process running. */
  unref?: boolean;
}

/** How the CLI, the MCP server, the runner and the plugins reach their project's hub. */
export class HubClient {
  readonly project: Project;
  readonly #options: ClientOptions;
  #connection: Connection | undefined;
  #lastConnecting: Promise<unknown> = Promise.resolve();
  #ticket = 0;
  #closed = false;

  constructor(project: Project, options: ClientOptions = {}) {
    this.project = project;
    this.#options = options;
  }

  get connected(): boolean {
    return this.#connection !== undefined;
  }

  /** One attempt at a time, so that calls made together share a socket. */
  connect(start: Start): Promise<Connection> {
    const connecting = this.#lastConnecting.then(() => this.#connection ?? this.#open(start));
    this.#lastConnecting = connecting.catch(() => {});
    return connecting;
  }

  run<Name extends keyof Operations>(name: Name, input: InputOf<Name>, signal?: AbortSignal): Promise<ResultOf<Name>> {
    return this.call(name, input, 'json', signal) as Promise<ResultOf<Name>>;
  }

  text(name: string, input: unknown, signal?: AbortSignal): Promise<Rendered> {
    return this.call(name, input, 'text', signal) as Promise<Rendered>;
  }

  /** A `watch` carries on through a hub's crash. Any other call may have taken effect, so it is not repeated. */
  async call(operation: string, input: unknown, as: 'json' | 'text', signal?: AbortSignal): Promise<unknown> {
    for (;;) {
      const { rpc } = await this.connect(operation === 'open' ? 'always' : 'unless-stopped');
      if (signal?.aborted) throw new DeixisError('cancelled', 'The call was cancelled.');
      const ticket = ++this.#ticket;
      signal?.addEventListener('abort', () => rpc.tell('cancel', { ticket }));
      try {
        return await rpc.call('run', { ticket, operation, input, as });
      } catch (thrown) {
        if (!operation.startsWith('watch') || this.#closed || !hasCode(thrown, 'disconnected')) throw thrown;
      }
    }
  }

  /** Runs `setUp` now, and again whenever a crashed hub has been restarted. Resolves when the hub is stopped. */
  async stay(setUp: () => Promise<void>): Promise<void> {
    let connection = await this.connect('always');
    for (;;) {
      await setUp().catch((thrown) => {
        if (!hasCode(thrown, 'disconnected')) throw thrown;
      });
      await connection.closed;
      for (;;) {
        await sleep(RECONNECT_MS);
        if (this.#closed || wasStopped(this.project.stateDir)) return;
        const next = await this.connect('unless-stopped').catch((thrown) => {
          if (!hasCode(thrown, 'no_hub', 'disconnected')) throw thrown;
        });
        if (!next) continue;
        connection = next;
        break;
      }
    }
  }

  close(): void {
    this.#closed = true;
    this.#connection?.close();
  }

  async #open(start: Start): Promise<Connection> {
    const { stateDir, root } = this.project;
    const elsewhere = process.env.DEIXIS_URL;
    for (let tries = 0; tries < START_TRIES && !this.#closed; tries++) {
      const address = elsewhere ? undefined : readAddress(stateDir);
      const base = elsewhere || (address && apiBase(address));
      const connection = base && (await connect(base, this.#options.onWaiting));
      if (connection && (await this.#greet(connection, !elsewhere && start !== 'never'))) return connection;
      if (elsewhere)
        throw new DeixisError(
          'no_hub',
          'No hub answers at DEIXIS_URL.',
          'Start it there, and check the URL against its `deixis status`.',
        );
      if (start === 'never') break;
      if (start === 'always') clearStopped(stateDir);
      if (wasStopped(stateDir))
        throw new DeixisError(
          'no_hub',
          `Deixis was stopped in ${root}.`,
          'Start it with `deixis start` or `deixis serve`, or call the open tool.',
        );
      const { launchHub } = await import('./launch.ts');
      await launchHub(this.project).catch((thrown) => {
        if (tries === START_TRIES - 1 || !hasCode(thrown, 'disconnected')) throw thrown;
      });
    }
    throw new DeixisError(
      'no_hub',
      `No hub is running for ${root}.`,
      'Start one with `deixis start` or `deixis serve`.',
    );
  }

  /** False if that hub is gone, or was an older one and has been told to go. */
  async #greet(connection: Connection, mayReplace: boolean): Promise<boolean> {
    const { onWaiting, unref, ...options } = this.#options;
    const hub = await connection.rpc.call('hello', { ...options, subscribe: !!onWaiting }).catch((thrown) => {
      if (hasCode(thrown, 'disconnected')) return undefined;
      connection.close();
      throw thrown;
    });
    if (!hub) return false;
    if (hub.protocol < PROTOCOL && mayReplace) {
      connection.rpc.tell('run', { ticket: 0, operation: 'stopHub', input: {}, as: 'json' });
      await connection.closed;
      clearStopped(this.project.stateDir);
      return false;
    }
    if (hub.protocol !== PROTOCOL || this.#closed) {
      connection.close();
      const step = hub.protocol > PROTOCOL ? 'Upgrade this command: npm install deixis@latest' : REPLACE_HUB;
      throw new DeixisError('conflict', 'The hub and this command are different releases of Deixis.', step);
    }
    if (unref) connection.unref();
    this.#connection = connection;
    connection.closed.then(() => {
      this.#connection = undefined;
    });
    return true;
  }
}
