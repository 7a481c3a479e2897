import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse as parseCookies } from 'cookie';
import { KEY_PARAMETER } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';

export function isLoopbackName(hostname: string): boolean {
  return /^(([\w-]+\.)*localhost\.?|(::ffff:)?127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);
}

export function hostOf(request: IncomingMessage): string {
  return String(request.headers.host ?? request.headers[':authority'] ?? '');
}

/** The Host check stops DNS rebinding: a remote page whose own name has been pointed at 127.0.0.1. */
export function isLocal(request: IncomingMessage): boolean {
  return isLoopbackName(hostOf(request).replace(/:\d+$/, '')) && isLoopbackName(request.socket.remoteAddress ?? '');
}

export function remoteError(): DeixisError {
  return new DeixisError(
    'forbidden',
    'Deixis answers only on loopback.',
    'Use localhost or 127.0.0.1, or start it with --allow-remote and use the URL that it prints.',
  );
}

export function allowsRemote(): boolean {
  return !/^(|0|false)$/.test(process.env.DEIXIS_ALLOW_REMOTE ?? '');
}

/** Lets in loopback, and others who have the key. It comes once in the URL; a cookie then carries it. */
export function admit(
  request: IncomingMessage,
  { remoteKey, port }: { remoteKey?: string; port: number },
  response?: ServerResponse,
): void {
  if (isLocal(request)) return;
  const cookie = `${KEY_PARAMETER}_${port}`;
  if (!remoteKey) throw remoteError();
  if (sameSecret(parseCookies(request.headers.cookie ?? '')[cookie], remoteKey)) return;
  const shown = new URLSearchParams(request.url?.replace(/^[^?]*/, '')).get(KEY_PARAMETER);
  if (!sameSecret(shown ?? undefined, remoteKey)) throw remoteError();
  response?.setHeader('set-cookie', `${cookie}=${remoteKey}; Path=/; HttpOnly; SameSite=Lax`);
}

/** Stops cross-site requests and WebSocket hijacking. A missing Origin proves nothing, so it is never enough alone. */
export function assertOwnOrigin(request: IncomingMessage, { required }: { required: boolean }): void {
  const { origin } = request.headers;
  if (origin === undefined ? !required : origin.replace(/^https?:\/\//, '') === hostOf(request)) return;
  throw new DeixisError(
    'forbidden',
    'This request does not come from this origin.',
    'Call from the page itself, or from a script with the token.',
  );
}

/** In constant time, whatever the lengths. */
export function sameSecret(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(expected));
}
