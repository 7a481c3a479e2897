import { randomBytes } from 'node:crypto';
import { isLoopbackName } from '../http/guards.ts';
import { DeixisError, errorBody, hasCode } from '../protocol/errors.ts';
import { readSites, type SiteRecord, type SiteSpec, writeSites } from '../store/site-store.ts';
import { Site, type SiteHost } from './site.ts';

const MAX_SITES = 50;
const REMEMBERED_SITES = 50;

export interface SiteRequest extends SiteSpec {
  port?: number;
  allowRemote: boolean;
  /** Aborts when the command that asked goes away. Without it, the site stays in the background. */
  heldUntil?: AbortSignal;
}

function sameSpec(a: SiteSpec, b: SiteSpec): boolean {
  return (['kind', 'target', 'appUrl', 'host', 'allowEval', 'idleTimeoutMs', 'ownerPid'] as const).every(
    (key) => a[key] === b[key],
  );
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 is only a question; nothing is delivered.
    return process.kill(pid, 0);
  } catch (thrown) {
    return hasCode(thrown, 'EPERM');
  }
}

/** The project's sites: opens, shares, restores and ends them. */
export class Sites {
  /** Oldest first, each with the number of foreground commands that hold it. */
  readonly #open = new Map<Site, number>();
  #ended: SiteRecord[] = [];
  #lastOpening: Promise<unknown> = Promise.resolve();
  readonly #host: SiteHost;
  #lapsed = false;

  constructor(host: SiteHost) {
    this.#host = host;
  }

  list(): Site[] {
    return [...this.#open.keys()];
  }

  /** None is left, and the last ended by itself: with its command, its owner or its idle time. */
  get lastLapsed(): boolean {
    return this.#lapsed && this.#open.size === 0;
  }

  /** Folders that count as inside the project. Ended sites count too, for the notes that they left. */
  roots(): string[] {
    return this.#records().flatMap(({ kind, target }) => (kind === 'static' || kind === 'plugin' ? target : []));
  }

  async restore(): Promise<void> {
    for (const record of readSites(this.#host.project.stateDir)) {
      if (!record.background) {
        this.#ended.push(record);
        continue;
      }
      const site = new Site(record, this.#host);
      this.#open.set(site, 0);
      await site.start(record.port).catch((thrown) => {
        site.down = hasCode(thrown, 'port_taken') ? `port ${record.port} is taken` : errorBody(thrown).error;
      });
    }
  }

  /** One at a time, so that racing requests for the same site get the same site. */
  open(request: SiteRequest): Promise<Site> {
    const opening = this.#lastOpening.then(() => this.#openNow(request));
    this.#lastOpening = opening.catch(() => {});
    return opening;
  }

  close(site: Site, lapsed = false): void {
    if (!this.#open.delete(site)) return;
    this.#lapsed = lapsed;
    site.close();
    this.#ended = [...this.#ended, { ...site.record, background: false }].slice(-REMEMBERED_SITES);
    this.#save();
  }

  /** False if the latest site of that target, open or ended, had eval off. */
  allowedEval(target: string): boolean {
    return this.#records().findLast((record) => record.target === target)?.allowEval ?? true;
  }

  forbidEval(site: Site): void {
    site.record.allowEval = false;
    this.#save();
  }

  /** Ends sites whose owner has exited or whose idle time is up. */
  sweep(hasTabs: (site: Site) => boolean): void {
    const now = Date.now();
    const over = this.list().filter((site) => {
      const { ownerPid, idleTimeoutMs } = site.record;
      if (hasTabs(site)) site.lastUsedAt = now;
      return (ownerPid && !isRunning(ownerPid)) || (idleTimeoutMs && now - site.lastUsedAt > idleTimeoutMs);
    });
    for (const site of over) this.close(site, true);
  }

  async #openNow({ port, allowRemote, heldUntil, ...spec }: SiteRequest): Promise<Site> {
    if (!allowRemote && !isLoopbackName(spec.host)) {
      throw new DeixisError(
        'bad_input',
        `${spec.host} can be reached from other machines.`,
        'Add --allow-remote if you mean that.',
      );
    }
    if (spec.ownerPid && !isRunning(spec.ownerPid)) {
      throw new DeixisError(
        'bad_input',
        `No process has the id ${spec.ownerPid}.`,
        'Give --owner-pid a running process.',
      );
    }
    const matches = (record: SiteRecord): boolean =>
      sameSpec(record, spec) && !!record.remoteKey === allowRemote && (!port || record.port === port);
    let site = this.list().find(({ record }) => matches(record));
    if (site?.down) this.close(site);
    if (!site || site.down) site = await this.#start(spec, port, allowRemote);
    site.lastUsedAt = Date.now();
    if (heldUntil) this.#hold(site, heldUntil);
    else site.record.background = true;
    this.#save();
    return site;
  }

  async #start(spec: SiteSpec, port: number | undefined, allowRemote: boolean): Promise<Site> {
    if (this.#open.size >= MAX_SITES) {
      throw new DeixisError(
        'too_many',
        `This project has ${MAX_SITES} sites open.`,
        'End one with: deixis stop <site>',
      );
    }
    if (spec.kind === 'proxy') this.#assertNoLoop(new URL(spec.target), port);
    const earlier = this.#ended.findLast(({ kind, target }) => kind === spec.kind && target === spec.target);
    const remoteKey = allowRemote ? (earlier?.remoteKey ?? randomBytes(18).toString('hex')) : undefined;
    const site = new Site({ ...spec, port: 0, remoteKey, background: false }, this.#host);
    await site.start(port || (earlier?.port ?? 0)).catch((thrown) => {
      if (port || !hasCode(thrown, 'port_taken')) throw thrown;
      return site.start(0);
    });
    this.#ended = this.#ended.filter((record) => record !== earlier);
    this.#open.set(site, 0);
    return site;
  }

  #assertNoLoop(upstream: URL, port: number | undefined): void {
    const ours = [port, ...this.list().map(({ record, down }) => (down ? undefined : record.port))];
    if (!upstream.port || !ours.includes(Number(upstream.port))) return;
    throw new DeixisError(
      'bad_input',
      `Port ${upstream.port} cannot be both a Deixis site and the dev server behind one.`,
      "Give the dev server's own URL, and another --port or none.",
    );
  }

  #hold(site: Site, until: AbortSignal): void {
    const letGo = (): void => {
      const holders = this.#open.get(site);
      if (holders === undefined) return;
      this.#open.set(site, holders - 1);
      if (holders === 1 && !site.record.background) this.close(site, true);
    };
    this.#open.set(site, (this.#open.get(site) ?? 0) + 1);
    if (until.aborted) letGo();
    else until.addEventListener('abort', letGo);
  }

  #save(): void {
    writeSites(this.#host.project.stateDir, this.#records());
  }

  #records(): SiteRecord[] {
    return [...this.#ended, ...this.list().map((site) => site.record)];
  }
}
