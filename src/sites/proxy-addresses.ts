// The app believes that it is on its own address, and the browser that it is on the site's. This translates.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { ownUrl } from '../http/respond.ts';
import { KEY_PARAMETER } from '../protocol/constants.ts';
import type { TextFilter } from './text-filter.ts';

const HOP_BY_HOP = ['connection', 'keep-alive', 'proxy-connection', 'te', 'trailer', 'transfer-encoding', 'upgrade'];
const URL_HEADER = /(^|-)(location|redirect|url)$|^(refresh|link|access-control-allow-origin)$/;
const OUR_COOKIE = new RegExp(`(^|; *)${KEY_PARAMETER}_\\d+=[^;]*`, 'g');
const OUR_PARAMETER = new RegExp(`[?&]${KEY_PARAMETER}=\\w*$|(?<=[?&])${KEY_PARAMETER}=\\w*&`);
const URL_ATTRIBUTE = String.raw`(?<=\s(?:href|src|srcset|action|formaction|poster|hx-[a-z]+)=["']?)`;
/** A tag's last attribute, while it may yet turn out to name the dev server. */
const UNFINISHED_ATTRIBUTE = /\s[a-z-]{0,12}(=["']?[\w:/.[\]-]{0,100})?$/i;

/** A remote site's key is no business of the app, whose log would keep it. */
export function withoutKey(path: string): string {
  return path.replace(OUR_PARAMETER, '');
}

export function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const kept = { ...headers };
  for (const name of HOP_BY_HOP) delete kept[name];
  return kept;
}

export class ProxyAddresses {
  #upstream: URL;
  readonly #inHeader: RegExp;
  readonly #inAttribute: RegExp;
  readonly #inPolicy: RegExp;

  constructor(upstream: URL) {
    this.#upstream = upstream;
    const name = upstream.hostname.replace(/[.[\]]/g, '\\$&');
    const port = upstream.port && `:${upstream.port}`;
    const host = String.raw`(?:${name}|localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])${port}(?![\w.:@-])`;
    this.#inHeader = new RegExp(`(?<=^|<|; *url=['"]?)(?:https?:)?//${host}`, 'gi');
    this.#inAttribute = new RegExp(`${URL_ATTRIBUTE}(?:https?:)?//${host}`, 'gi');
    this.#inPolicy = new RegExp(`^(?:(http|ws)s?(://))?${host}`, 'i');
  }

  /** Only the site's own Origin is translated: a foreign one must meet the app's checks as it is. */
  toUpstream(request: IncomingMessage): IncomingHttpHeaders {
    const { origin, host } = this.#upstream;
    const own = ownUrl(request).host;
    const headers = endToEnd(request.headers);
    headers.host = host;
    delete headers.expect;
    if (request.headers['transfer-encoding']) headers['transfer-encoding'] = 'chunked';
    for (const name of ['origin', 'referer'] as const) {
      const [, from, rest] = /^https?:\/\/([^/]+)(.*)/.exec(headers[name] ?? '') ?? [];
      if (from === own) headers[name] = origin + withoutKey(rest ?? '');
    }
    if (headers.cookie) headers.cookie = headers.cookie.replace(OUR_COOKIE, '').replace(/^; */, '');
    return headers;
  }

  toBrowser(request: IncomingMessage, answer: IncomingMessage): IncomingHttpHeaders {
    const { origin } = ownUrl(request);
    const headers = endToEnd(answer.headers);
    // On the site it leads to itself, which no browser must remember.
    if (this.#learnName(request, headers.location)) headers['cache-control'] = 'no-store';
    // These two describe the dev server's own port.
    delete headers['strict-transport-security'];
    delete headers['alt-svc'];
    for (const [name, value] of Object.entries(headers)) {
      if (URL_HEADER.test(name)) headers[name] = String(value).replace(this.#inHeader, origin);
    }
    const cookies = headers['set-cookie'];
    if (cookies) headers['set-cookie'] = cookies.map((cookie) => cookie.replace(/; *domain=[^;]*/gi, ''));
    return headers;
  }

  /** An app that sends 127.0.0.1 on to localhost would do so for ever, unless it is called by the name that it wants. */
  #learnName(request: IncomingMessage, location: string | undefined): boolean {
    const path = location?.replace(this.#inHeader, '');
    if (!location || path !== request.url || path === location) return false;
    this.#upstream = new URL(location, this.#upstream);
    return true;
  }

  /** A source of a Content Security Policy, as it must read on the site. */
  policySource(source: string, host: string): string {
    return source.replace(this.#inPolicy, `$1$2${host}`);
  }

  /** Keeps links, forms and scripts that spell out the dev server's address on the site. */
  linkFilter(request: IncomingMessage): TextFilter {
    const { origin } = ownUrl(request);
    const mark = this.#upstream.port ? `:${this.#upstream.port}` : '//';
    let held = '';
    return (piece, last) => {
      const text = held + piece;
      const tail = text.slice(-120);
      const inTag = !last && text.lastIndexOf('<') >= text.lastIndexOf('>');
      held = (inTag && UNFINISHED_ATTRIBUTE.exec(tail)?.[0]) || '';
      const ready = text.slice(0, text.length - held.length);
      return ready.includes(mark) ? ready.replace(this.#inAttribute, origin) : ready;
    };
  }
}
