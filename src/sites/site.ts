import type { IncomingMessage, ServerResponse } from 'node:http';
import { hostname } from 'node:os';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { Ring } from '../core/ring.ts';
import { sendAsset, sendLoader } from '../http/assets.ts';
import { admit, assertOwnOrigin } from '../http/guards.ts';
import { acceptSocket, type Listener, listen } from '../http/listener.ts';
import { send, urlOf } from '../http/respond.ts';
import { CHANNEL_PATH, KEY_PARAMETER, LOADER_PATH, SOCKET_PATH } from '../protocol/constants.ts';
import type { ScriptRun } from '../protocol/drive-calls.ts';
import { DeixisError } from '../protocol/errors.ts';
import { reachableHost } from '../store/address.ts';
import { type Project, shortHash } from '../store/project.ts';
import type { SiteRecord } from '../store/site-store.ts';
import type { SiteContent } from './content.ts';
import { OneUseScripts } from './one-use.ts';

const KEPT_SCRIPTS = 200;

export interface SiteHost {
  project: Project;
  connect(site: Site, socket: WebSocket): void;
}

/** Each kind's code loads when the first such site opens. */
async function createContent({ kind, target, appUrl }: SiteRecord, project: Project): Promise<SiteContent> {
  if (appUrl) return new (await import('./plugin-site.ts')).PluginSite(appUrl);
  if (kind === 'proxy') return new (await import('./proxy-site.ts')).ProxySite(target);
  const { StaticSite } = await import('./static-site.ts');
  return new StaticSite(target, project.root);
}

/** One port: the guards, then our own path, then the site's content. */
export class Site {
  /** Sites with the same target share their notes. */
  readonly id: string;
  readonly record: SiteRecord;
  content: SiteContent | undefined;
  /** Why it is not listening, if it is not. */
  down: string | undefined;
  lastUsedAt = Date.now();
  readonly oneUse = new OneUseScripts();
  /** What agents have run in its pages, for the person to see. */
  readonly scripts = new Ring<ScriptRun>(KEPT_SCRIPTS);
  readonly #host: SiteHost;
  #listener: Listener | undefined;
  readonly #guests = new Set<WebSocket>();

  constructor(record: SiteRecord, host: SiteHost) {
    this.id = shortHash(record.target, 8);
    this.record = record;
    this.#host = host;
  }

  get url(): string {
    if (this.record.kind === 'extension') return `${this.record.target}/`;
    const { host, port, remoteKey, firstPage = '/', appUrl } = this.record;
    if (appUrl) return appUrl;
    const everywhere = remoteKey && (host === '0.0.0.0' || host === '::');
    // The app may expect its own name: webpack's dev server sends hot updates to no other.
    const sameName = host === '127.0.0.1' && URL.parse(this.record.target)?.hostname === 'localhost';
    const url = new URL(
      `http://${everywhere ? hostname() : sameName ? 'localhost' : reachableHost(host)}:${port}${firstPage}`,
    );
    if (remoteKey) url.searchParams.set(KEY_PARAMETER, remoteKey);
    return url.href;
  }

  async start(port: number): Promise<void> {
    // Its pages come from their own server, and its tabs through the hub's port.
    if (this.record.kind === 'extension') return;
    this.content ??= await createContent(this.record, this.#host.project);
    this.#listener = await listen(this.record.host, port, {
      request: (request, response) => this.#request(request, response),
      upgrade: (request, socket, head) => this.#upgrade(request, socket, head),
    });
    this.record.port = this.#listener.port;
    this.down = undefined;
  }

  /** For a tab's socket that did not come through the site's own port. */
  closeWith(socket: WebSocket): void {
    this.#guests.add(socket);
    socket.once('close', () => this.#guests.delete(socket));
  }

  close(): void {
    for (const socket of this.#guests) socket.terminate();
    this.#listener?.close();
    this.content?.close?.();
  }

  async #request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    admit(request, this.record, response);
    this.lastUsedAt = Date.now();
    const { pathname } = urlOf(request);
    if (!pathname.startsWith(CHANNEL_PATH)) return this.content?.request?.(request, response);
    assertOwnOrigin(request, { required: false });
    const script = this.oneUse.take(pathname.slice(CHANNEL_PATH.length));
    if (script) return send(response, 200, 'text/javascript; charset=utf-8', script);
    if (pathname !== LOADER_PATH) return sendAsset(response, 'page', pathname.slice(CHANNEL_PATH.length));
    await sendLoader(response, { project: this.#host.project.id, isApp: this.record.kind !== 'static' });
  }

  async #upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    admit(request, this.record);
    if (urlOf(request).pathname === SOCKET_PATH) {
      assertOwnOrigin(request, { required: true });
      return acceptSocket(request, socket, head, (webSocket) => this.#host.connect(this, webSocket));
    }
    if (!this.content?.upgrade) throw new DeixisError('not_found', 'This site has no such WebSocket.');
    await this.content.upgrade(request, socket, head);
  }
}
