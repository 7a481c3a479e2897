import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { isAsset, sendAsset, sendLoader } from '../http/assets.ts';
import { admit, assertOwnOrigin } from '../http/guards.ts';
import { ownUrl, refuseUpgrade, sendError, urlOf } from '../http/respond.ts';
import { CHANNEL_PATH, LOADER_PATH } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { PageConfig } from '../protocol/page-calls.ts';
import { assertNotArtifact } from '../sites/hidden-folder.ts';
import { wantsPage } from '../sites/inject.ts';
import { endToEnd } from '../sites/proxy-addresses.ts';
import type { HubLink } from './hub-link.ts';
import type { Interceptor } from './intercept.ts';
import { addClient, setRequestHeader } from './page-response.ts';

/** Marks a request that already gets the client, should the dev server pass it to another server in its process. */
const HANDLED_HEADER = 'x-deixis-page';

function ignore(): void {}

/** Carries `/__deixis/` on the app's own origin, and gets the client into its pages. */
export class Carrier implements Interceptor {
  readonly #link: HubLink;
  readonly #config: PageConfig;

  constructor(link: HubLink, config: PageConfig) {
    this.#link = link;
    this.#config = config;
  }

  request(request: IncomingMessage, response: ServerResponse, pass: () => void): void {
    if (request.url?.startsWith(CHANNEL_PATH))
      return void this.#serve(request, response).catch((thrown) => sendError(response, thrown));
    try {
      assertNotArtifact(request);
    } catch (thrown) {
      return sendError(response, thrown);
    }
    if (!wantsPage(request) || request.headers[HANDLED_HEADER] || !this.#admits(request, response)) return void pass();
    setRequestHeader(request, HANDLED_HEADER, '1');
    const { origin } = ownUrl(request);
    const appUrl = 'encrypted' in request.socket ? origin.replace('http:', 'https:') : origin;
    this.#link.isUsable().then((usable) => {
      if (usable) addClient(request, response, () => this.#link.announce(appUrl));
      pass();
    });
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, pass: () => void): void {
    if (!request.url?.startsWith(CHANNEL_PATH)) return pass();
    socket.on('error', () => socket.destroy());
    this.#tunnel(request, socket, head).catch((thrown) => refuseUpgrade(socket, thrown));
  }

  #admit(request: IncomingMessage, response?: ServerResponse): void {
    admit(request, { remoteKey: this.#link.remoteKey, port: request.socket.localPort ?? 0 }, response);
  }

  /** Someone who may not use Deixis still gets the app, as it is without us. */
  #admits(request: IncomingMessage, response: ServerResponse): boolean {
    try {
      this.#admit(request, response);
      return URL.canParse(ownUrl(request).origin);
    } catch {
      return false;
    }
  }

  /** The client's own files come from here, so that a note can be written while the hub is away. */
  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.#admit(request, response);
    assertOwnOrigin(request, { required: false });
    const { pathname } = urlOf(request);
    const name = pathname.slice(CHANNEL_PATH.length);
    if (pathname === LOADER_PATH) return sendLoader(response, this.#config);
    if (isAsset('page', name)) return sendAsset(response, 'page', name);
    const { port, headers } = await this.#toSite(request);
    const outgoing = httpRequest({ host: '127.0.0.1', port, method: request.method, path: request.url, headers });
    outgoing.on('response', (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)), ignore);
    });
    request.pipe(outgoing.on('error', () => response.destroy()));
  }

  async #tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    this.#admit(request);
    assertOwnOrigin(request, { required: true });
    const { port, headers } = await this.#toSite(request);
    const lines = Object.entries({ ...headers, connection: 'Upgrade', upgrade: 'websocket' }).map(
      ([name, value]) => `${name}: ${value}\r\n`,
    );
    const site = connect({ host: '127.0.0.1', port, noDelay: true });
    site.write(`GET ${request.url} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
    site.write(head);
    pipeline(socket, site, socket, ignore);
  }

  /** The request has passed the guards here, so it goes on as the site's own, and without the app's cookies. */
  async #toSite(request: IncomingMessage): Promise<{ port: number; headers: OutgoingHttpHeaders }> {
    const { origin } = request.headers;
    if (origin) this.#link.announce(origin);
    const port = await this.#link.sitePort();
    if (!port) throw new DeixisError('not_found', 'Deixis has no such file.', 'Reload the page.');
    const host = `127.0.0.1:${port}`;
    const kept = Object.entries(request.headers).filter(([name]) => /^(sec-|content-|accept$)/.test(name));
    return { port, headers: { ...Object.fromEntries(kept), host, origin: `http://${host}` } };
  }
}
