import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../client/connection.ts';
import { HubClient } from '../client/hub-client.ts';
import { allowsRemote } from '../http/guards.ts';
import type { Project } from '../store/project.ts';
import type { DeixisOptions } from './options.ts';
import type { Original } from './stamping/stamp-module.ts';

/** How long the first page waits to learn whether the hub starts. */
const START_WAIT_MS = 3000;

/** A dev server's place in its project's hub. It lasts through a crash of the hub, and a stop and start. */
export class HubLink {
  /** What a browser on another machine must show, where that is allowed. */
  readonly remoteKey = allowsRemote() ? randomBytes(18).toString('hex') : undefined;
  /** Settles when the hub first runs, or has failed to. */
  readonly #started: Promise<boolean>;
  readonly #client: HubClient;
  readonly #folder: string;
  readonly #options: DeixisOptions;
  readonly #ports = new WeakMap<Connection, Promise<number>>();
  #appUrl: string | undefined;

  constructor(project: Project, folder: string, options: DeixisOptions, onFailure: (thrown: unknown) => void) {
    this.#client = new HubClient(project, { keepAlive: true, unref: true });
    this.#folder = folder;
    this.#options = options;
    this.#started = new Promise((resolve) => {
      const setUp = async (): Promise<void> => {
        resolve(true);
        await this.sitePort();
      };
      this.#client
        .stay(setUp)
        .catch(onFailure)
        .finally(() => resolve(false));
    });
  }

  /** False if the hub could not start and nobody has started it since. Pages are then left as they are. */
  async isUsable(): Promise<boolean> {
    if (await Promise.race([this.#started, sleep(START_WAIT_MS, true, { ref: false })])) return true;
    return !!(await this.#client.connect('never').catch(() => undefined));
  }

  /** The site is registered once its URL is known: some dev servers tell it only by being asked for a page. */
  announce(appUrl: string): void {
    this.#appUrl ??= appUrl;
    this.sitePort().catch(() => {});
  }

  /** The loopback port on which the hub answers for this site. Fails while the hub is away. */
  async sitePort(): Promise<number | undefined> {
    await this.#started;
    const connection = await this.#client.connect('never');
    const appUrl = this.#appUrl;
    if (!appUrl) return undefined;
    const input = { folder: this.#folder, appUrl, allowEval: this.#options.eval ?? true };
    // Once a connection, so that `deixis stop <site>` is not undone.
    const port = this.#ports.get(connection) ?? this.#client.run('attachPlugin', input).then((site) => site.port);
    this.#ports.set(connection, port);
    return port;
  }

  /** Lets the hub follow stamps that name a version of a file which is no longer on disk. */
  remember({ version, text }: Original): void {
    if (this.#client.connected) this.#client.run('rememberVersion', { version, text }).catch(() => {});
  }

  close(): void {
    this.#client.close();
  }
}
