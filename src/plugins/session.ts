import type { EventEmitter } from 'node:events';
import { oneLine } from '../core/text.ts';
import { KEY_PARAMETER } from '../protocol/constants.ts';
import { errorBody } from '../protocol/errors.ts';
import type { Project } from '../store/project.ts';
import type { HubLink } from './hub-link.ts';
import { type Interceptor, intercept, interceptUnclaimed } from './intercept.ts';
import type { DeixisOptions } from './options.ts';
import { projectOf } from './setting.ts';

interface Running {
  link: HubLink;
  carrier: Interceptor;
}

/** What every plugin does for one run of a dev server. However that fails, it costs one warning and nothing else. */
export class Session {
  /** Undefined if there can be none here. */
  readonly project: Promise<Project | undefined>;
  readonly #folder: string;
  readonly #options: DeixisOptions;
  readonly #closed = new AbortController();
  #running: Promise<Running | undefined> | undefined;
  #warned = false;

  constructor(folder: string, options: DeixisOptions) {
    this.#folder = folder;
    this.#options = options;
    this.project = projectOf(folder, options).catch((thrown) => this.#warn(thrown));
  }

  /** Takes `server`'s requests first; with none given, those of any server in this process that no plugin has. */
  serve(server?: EventEmitter | null): void {
    const withCarrier = (use: (carrier: Interceptor) => void, pass: () => void): void =>
      void this.start().then((running) => (running ? use(running.carrier) : pass()));
    const interceptor: Interceptor = {
      request: (request, response, pass) => withCarrier((carrier) => carrier.request(request, response, pass), pass),
      upgrade: (request, socket, head, pass) =>
        withCarrier((carrier) => carrier.upgrade(request, socket, head, pass), pass),
    };
    if (server) intercept(server, interceptor, this.#closed.signal);
    else interceptUnclaimed(interceptor, this.#closed.signal);
  }

  /** Starts the hub, unless the first request already has. Nothing waits for it. */
  start(): Promise<Running | undefined> {
    this.#running ??= this.#start().catch((thrown) => this.#warn(thrown));
    return this.#running;
  }

  close(): void {
    this.#closed.abort();
    this.#running?.then((running) => running?.link.close());
  }

  async #start(): Promise<Running | undefined> {
    const [project, { HubLink }, { Carrier }] = await Promise.all([
      this.project,
      import('./hub-link.ts'),
      import('./carrier.ts'),
    ]);
    if (!project || this.#closed.signal.aborted) return undefined;
    const link = new HubLink(project, this.#folder, this.#options, (thrown) => this.#warn(thrown));
    if (link.remoteKey)
      console.warn(`[deixis] Other machines can use Deixis by adding ?${KEY_PARAMETER}=${link.remoteKey} to the URL.`);
    return { link, carrier: new Carrier(link, { project: project.id, isApp: true, hotkey: this.#options.hotkey }) };
  }

  #warn(thrown: unknown): undefined {
    if (!this.#warned && !this.#closed.signal.aborted)
      console.warn(`[deixis] Not running: ${oneLine(errorBody(thrown).error, 500)}`);
    this.#warned = true;
  }
}
