// The hub's own pages: the dashboard, an artifact's viewer, and the frame inside it. Host has been checked.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { sendAsset } from '../http/assets.ts';
import { assertOwnOrigin, hostOf, sameSecret } from '../http/guards.ts';
import { acceptSocket } from '../http/listener.ts';
import { send, urlOf } from '../http/respond.ts';
import { DeixisError } from '../protocol/errors.ts';
import { sendFrame } from './artifact-frame.ts';
import type { Hub } from './hub.ts';
import { connectPage } from './page-socket.ts';
import { surfaceKey, surfacePath } from './surface-keys.ts';
import { connectDashboard, connectViewer } from './surface-sockets.ts';

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath d='M2 2l12 4.5-5.5 2L6.5 14z' fill='%235b50e8'/%3E%3C/svg%3E";

/** `frameSource` is the one address that a frame in the page may show, whoever navigates it. */
function sendShell(response: ServerResponse, script: string, frameSource = "'none'"): void {
  const html = `<!doctype html><html lang="en" class="theme"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark"><title>Deixis</title><link rel="icon" href="${ICON}"><script type="module" src="/assets/${script}.js"></script></head><body></body></html>`;
  send(response, 200, 'text/html; charset=utf-8', html, {
    'content-security-policy': `default-src 'none'; script-src 'self'; connect-src 'self'; img-src data: blob:; frame-src ${frameSource}; frame-ancestors 'none'; base-uri 'none'; form-action 'none'`,
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
  });
}

/** Reads `/<purpose>/<id>/<key>/<rest>`, and checks the key. */
function admitLink(hub: Hub, request: IncomingMessage): { purpose: string; id: string; rest?: string } {
  const [, purpose, id = '', key, rest] = urlOf(request).pathname.split('/');
  if ((purpose === 'view' || purpose === 'artifact') && sameSecret(key, surfaceKey(hub, purpose, id)))
    return { purpose, id, rest };
  throw new DeixisError(
    'no_token',
    "This link's key is missing or wrong.",
    'Get one with `deixis artifact open <id>`.',
  );
}

export async function serveSurface(hub: Hub, request: IncomingMessage, response: ServerResponse): Promise<void> {
  assertOwnOrigin(request, { required: false });
  if (request.method !== 'GET' && request.method !== 'HEAD')
    throw new DeixisError('not_found', 'This page is only read.');
  const [, first, name = ''] = urlOf(request).pathname.split('/');
  const host = new URL(`http://${hostOf(request)}`).host;
  if (first === 'assets') return sendAsset(response, 'viewer', name);
  if (first === 'dashboard') return sendShell(response, 'dashboard');
  const { purpose, id } = admitLink(hub, request);
  if (purpose === 'artifact') return sendFrame(hub, id, response);
  // A policy cannot name an IPv6 address, only any host on that port.
  sendShell(response, 'viewer', host.replace(/^\[.*\]/, '*') + surfacePath(hub, 'artifact', id));
}

export async function upgradeSurface(hub: Hub, request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
  assertOwnOrigin(request, { required: true });
  const artifacts = await hub.artifacts();
  if (urlOf(request).pathname === '/dashboard/socket')
    return acceptSocket(request, socket, head, (webSocket) => connectDashboard(hub, artifacts, webSocket));
  const { purpose, id, rest } = admitLink(hub, request);
  if (purpose !== 'view') throw new DeixisError('forbidden', 'An artifact may not connect.');
  acceptSocket(request, socket, head, (webSocket) => {
    // The viewer carries the page client's channel too, since the frame can reach nothing.
    if (rest === 'page') connectPage(hub, artifacts.site(id), webSocket);
    else connectViewer(hub, artifacts, id, webSocket);
  });
}
