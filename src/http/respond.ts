import { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { DeixisError, errorBody, httpStatus } from '../protocol/errors.ts';
import { hostOf } from './guards.ts';

/** The site's origin, as the browser names it. */
export function ownUrl(request: IncomingMessage): URL {
  return new URL(`http://${hostOf(request)}`);
}

export function urlOf(request: IncomingMessage): URL {
  // Joined as text: as a base, the origin would be lost to a path that starts with `//`.
  if (request.url?.startsWith('/')) return new URL(`http://localhost${request.url}`);
  throw new DeixisError('bad_input', 'The request has no path.', 'Ask for a path that starts with "/".');
}

export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw new DeixisError('bad_input', 'The path is not valid percent-encoding.', 'Write a literal % as %25.');
  }
}

export function send(
  response: ServerResponse,
  status: number,
  type: string,
  body: string | Buffer,
  headers?: OutgoingHttpHeaders,
): void {
  response.writeHead(status, {
    'content-type': type,
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...headers,
  });
  response.end(body);
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  send(response, status, 'application/json; charset=utf-8', JSON.stringify(value ?? null));
}

export function sendError(response: ServerResponse, thrown: unknown): void {
  const body = errorBody(thrown);
  if (body.code === 'internal') console.error(thrown);
  if (response.headersSent) response.destroy();
  else sendJson(response, httpStatus(body.code), body);
}

export function refuseUpgrade(socket: Duplex, thrown: unknown): void {
  const body = errorBody(thrown);
  const status = httpStatus(body.code);
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-type: application/json`;
  socket.end(`${head}\r\n\r\n${JSON.stringify(body)}`, () => socket.destroy());
}
