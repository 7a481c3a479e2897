import type { IncomingMessage, OutgoingHttpHeader, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { admissionFor, BODY_HEADERS, clientFilters, isHtml, POLICY_HEADERS } from '../sites/client-filters.ts';
import { admitClient } from '../sites/policy.ts';
import { filterBytes, type TextFilter } from '../sites/text-filter.ts';

type Headers = OutgoingHttpHeaders | OutgoingHttpHeader[];

/** Frameworks read a request's headers from either list. */
export function setRequestHeader(request: IncomingMessage, name: string, value?: string): void {
  const { headers, rawHeaders } = request;
  for (let at = rawHeaders.length - 2; at >= 0; at -= 2)
    if (rawHeaders[at]?.toLowerCase() === name) rawHeaders.splice(at, 2);
  delete headers[name];
  if (value === undefined) return;
  headers[name] = value;
  rawHeaders.push(name, value);
}

/** Sets what was given to `writeHead`: an object, a list of pairs, or a flat list in which a name may repeat. */
function setHeaders(response: ServerResponse, headers: Headers = {}): void {
  const pairs = !Array.isArray(headers)
    ? Object.entries(headers)
    : Array.isArray(headers[0])
      ? (headers as string[][])
      : headers.flatMap((name, at) => (at % 2 ? [] : [[name, headers[at + 1]]]));
  for (const [name] of pairs) response.removeHeader(String(name));
  for (const [name, value] of pairs) if (value !== undefined) response.appendHeader(String(name), value as string);
}

/** Adds the client to whatever page the dev server answers this request with, as it streams. */
export function addClient(request: IncomingMessage, response: ServerResponse, onPage: () => void): void {
  setRequestHeader(request, 'accept-encoding', 'identity');
  for (const name of ['if-none-match', 'if-modified-since']) setRequestHeader(request, name);
  const { writeHead, write, end } = response as unknown as Record<string, (...args: unknown[]) => never>;
  let filters: TextFilter[] | undefined;

  response.writeHead = (statusCode: number, ...rest: unknown[]) => {
    setHeaders(response, rest.find((each) => each && typeof each === 'object') as Headers);
    const headers = response.getHeaders() as IncomingMessage['headers'];
    filters = [];
    if (isHtml({ headers, statusCode }) && (headers['content-encoding'] ?? 'identity') === 'identity') {
      const admission = admissionFor(request);
      for (const name of POLICY_HEADERS)
        if (headers[name]) response.setHeader(name, admitClient(String(headers[name]), admission));
      // With a validator, the browser would keep this page after the plugin is taken out.
      for (const name of [...BODY_HEADERS, 'etag', 'last-modified']) response.removeHeader(name);
      filters = clientFilters(admission);
      onPage();
    }
    return writeHead?.call(response, statusCode, ...rest.filter((each) => typeof each === 'string')) as never;
  };

  const filtered = (args: unknown[], last: boolean): unknown[] => {
    const isPage = /html/i.test(String(response.getHeader('content-type')));
    if (!response.headersSent && isPage) response.writeHead(response.statusCode);
    if (!filters?.length || response.writableEnded) return args;
    const [chunk, encoding] = args.filter((each) => typeof each !== 'function');
    const bytes = Buffer.from((chunk ?? '') as string, (encoding ?? undefined) as BufferEncoding);
    return [filterBytes(filters, bytes, last), ...args.filter((each) => typeof each === 'function')];
  };
  response.write = (...args: unknown[]) => write?.apply(response, filtered(args, false)) as never;
  response.end = (...args: unknown[]) => end?.apply(response, filtered(args, true)) as never;
}
