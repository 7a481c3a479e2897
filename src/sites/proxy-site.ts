import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { type Duplex, pipeline, type Transform } from 'node:stream';
import { hasCode } from '../protocol/errors.ts';
import { admissionFor, BODY_HEADERS, clientFilters, isHtml, POLICY_HEADERS } from './client-filters.ts';
import type { SiteContent } from './content.ts';
import { sendDownPage } from './down-page.ts';
import { assertNotArtifact } from './hidden-folder.ts';
import { isNavigation, wantsPage } from './inject.ts';
import { admitClient } from './policy.ts';
import { ProxyAddresses, withoutKey } from './proxy-addresses.ts';
import { filterStream } from './text-filter.ts';
import { decoders, Upstream } from './upstream.ts';

/** A broken pipe has already destroyed both ends, which is all that either can be told. */
function ignore(): void {}

/** An answer's first line and headers, for a socket that the HTTP server has let go of. */
function rawHead({ statusCode, statusMessage }: IncomingMessage, headers: IncomingHttpHeaders): string {
  const lines = Object.entries(headers).flatMap(([name, value]) => [value].flat().map((each) => `${name}: ${each}`));
  return [`HTTP/1.1 ${statusCode} ${statusMessage}`, ...lines, '', ''].join('\r\n');
}

/** Streams a local dev server's answers through, and adds the client to its pages. */
export class ProxySite implements SiteContent {
  readonly #upstream: Upstream;
  readonly #addresses: ProxyAddresses;

  constructor(origin: string) {
    this.#upstream = new Upstream(origin);
    this.#addresses = new ProxyAddresses(this.#upstream.url);
  }

  async request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers = this.#headersFor(request);
    if (isNavigation(request)) {
      headers['accept-encoding'] = 'identity';
      // The browser's copy may be one that a script fetched, which has no client in it.
      delete headers['if-none-match'];
      delete headers['if-modified-since'];
    }
    const hasBody = 'transfer-encoding' in headers || Number(headers['content-length']) > 0;
    const repeatable = !hasBody && (request.method === 'GET' || request.method === 'HEAD');
    const forward = (): void => {
      const outgoing = this.#upstream.request(request.method, withoutKey(request.url ?? '/'), headers);
      response.once('close', () => response.writableFinished || outgoing.destroy());
      outgoing.on('response', (answer) => {
        try {
          this.#relay(request, answer, response);
        } catch {
          // An answer that Node can read but not write, such as one with a status under 100.
          response.destroy();
        }
      });
      outgoing.on('error', (error) => {
        request.resume();
        if (response.headersSent || response.destroyed) return;
        // The dev server closed a kept connection just as it was used again.
        if (repeatable && outgoing.reusedSocket && hasCode(error, 'ECONNRESET', 'EPIPE')) forward();
        else sendDownPage(request, response, this.#upstream.url.origin, error);
      });
      if (hasBody) request.pipe(outgoing);
      else outgoing.end();
    };
    forward();
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const headers = { ...this.#headersFor(request), connection: 'Upgrade', upgrade: request.headers.upgrade };
    const outgoing = this.#upstream.request(request.method, request.url, headers);
    socket.once('close', () => outgoing.destroy());
    outgoing.on('error', () => socket.destroy());
    outgoing.on('response', (answer) => {
      socket.write(rawHead(answer, { ...this.#addresses.toBrowser(request, answer), connection: 'close' }), 'latin1');
      pipeline(answer, socket, () => socket.destroy());
    });
    outgoing.on('upgrade', (answer, far, farHead) => {
      const { connection, upgrade } = answer.headers;
      socket.write(rawHead(answer, { ...this.#addresses.toBrowser(request, answer), connection, upgrade }), 'latin1');
      socket.write(farHead);
      far.setNoDelay().write(head);
      pipeline(socket, far, ignore);
      pipeline(far, socket, ignore);
    });
    outgoing.end();
  }

  read(path: string): Promise<string | undefined> {
    return this.#upstream.read(path);
  }

  close(): void {
    this.#upstream.close();
  }

  #headersFor(request: IncomingMessage): IncomingHttpHeaders {
    assertNotArtifact(request);
    return this.#addresses.toUpstream(request);
  }

  #relay(request: IncomingMessage, answer: IncomingMessage, response: ServerResponse): void {
    const headers = this.#addresses.toBrowser(request, answer);
    const stages = isHtml(answer) ? this.#editHtml(request, answer, headers) : [];
    // Appended, since the site may have set the cookie for its key.
    for (const [name, value] of Object.entries(headers)) response.appendHeader(name, value ?? '');
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage);
    // An event stream may say nothing for a long time, and its reader waits for the headers.
    if (!headers['content-length'] && stages.length === 0) response.flushHeaders();
    if (stages.length > 0) return void pipeline([answer, ...stages, response], ignore);
    // `pipeline` makes an abort signal and an error for each call, and a page may load a thousand small modules.
    answer.on('error', () => response.destroy()).pipe(response);
  }

  /** Changes `headers` to suit the streams that it gives. */
  #editHtml(request: IncomingMessage, answer: IncomingMessage, headers: IncomingHttpHeaders): Transform[] {
    headers.vary = [headers.vary ?? [], 'Sec-Fetch-Dest'].flat().join(', ');
    const decoding = wantsPage(request) && decoders(answer);
    if (!decoding) return [];
    const admission = admissionFor(request);
    admission.translate = (source) => this.#addresses.policySource(source, admission.host);
    for (const name of POLICY_HEADERS) if (headers[name]) headers[name] = admitClient(String(headers[name]), admission);
    for (const name of BODY_HEADERS) delete headers[name];
    if (!headers['cache-control']?.includes('no-store')) headers['cache-control'] = 'no-cache';
    return [...decoding, filterStream([this.#addresses.linkFilter(request), ...clientFilters(admission)])];
  }
}
