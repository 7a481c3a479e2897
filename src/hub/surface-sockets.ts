import type { WebSocket } from 'ws';
import * as z from 'zod';
import { sameSecret } from '../http/guards.ts';
import type { Arrival } from '../protocol/artifact.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { Rpc } from '../protocol/rpc.ts';
import type { DashboardCalls, ViewerCalls } from '../protocol/surface-calls.ts';
import { validate } from '../protocol/validate.ts';
import type { Artifacts } from './artifacts.ts';
import { dispatch, findOperation } from './dispatch.ts';
import type { Hub } from './hub.ts';
import { serveCalls } from './socket-calls.ts';
import { ACCESS, type Surface } from './surface-access.ts';
import { redeemTicket, surfaceKey } from './surface-keys.ts';

/** How often to look for what no event announces: a file edited by hand, a site that ended. */
const VIEWER_LOOK_MS = 200;
const DASHBOARD_LOOK_MS = 2000;
const HELLO_WITHIN_MS = 10_000;

const proof = z.object({ key: z.string().optional(), ticket: z.string().optional() });

function call(hub: Hub, surface: Surface, name: string, input: unknown): Promise<unknown> {
  if (!(ACCESS[surface] as readonly string[]).includes(name))
    throw new DeixisError('forbidden', `The ${surface} may not do that.`);
  const caller = { hub, agent: { name: '', bound: false }, asText: false, signal: new AbortController().signal };
  return dispatch(caller, findOperation(name), input);
}

/** An open page counts as use, so the hub stays for it. */
function lookEvery(ms: number, hub: Hub, socket: WebSocket, look: () => void): void {
  hub.standalone = true;
  const timer = setInterval(() => {
    hub.lastCallAt = Date.now();
    look();
  }, ms);
  socket.once('close', () => clearInterval(timer));
}

/** Serves one viewer, whose link has been checked. */
export function connectViewer(hub: Hub, artifacts: Artifacts, id: string, socket: WebSocket): void {
  const rpc = serveCalls<ViewerCalls>(socket, (name, input) => call(hub, 'viewer', name, { ...(input as object), id }));
  let lastSent = '';
  const push = (changed: string, arrival?: Arrival): void => {
    if (changed !== id) return;
    const view = artifacts.library.has(id) ? artifacts.view(id) : null;
    const text = JSON.stringify(view);
    if (text !== lastSent) rpc.tell('view', { view, arrival });
    lastSent = text;
  };
  const look = (): void => push(id);
  artifacts.on('changed', push);
  hub.queue.on('listeners', look);
  socket.once('close', () => {
    artifacts.off('changed', push);
    hub.queue.off('listeners', look);
  });
  lookEvery(VIEWER_LOOK_MS, hub, socket, look);
  look();
}

/** Serves one dashboard. Its key comes in its first message, so that it is never in a URL. */
export function connectDashboard(hub: Hub, artifacts: Artifacts, socket: WebSocket): void {
  const stranger = setTimeout(() => socket.terminate(), HELLO_WITHIN_MS);
  let admitted = false;

  function admit(input: unknown): { key: string } {
    const { key: given, ticket } = validate(proof, input);
    const key = surfaceKey(hub, 'dashboard');
    if (!(ticket && redeemTicket(ticket)) && !sameSecret(given, key))
      throw new DeixisError('no_token', 'This link has been used, or has expired.', 'Run `deixis dashboard` again.');
    clearTimeout(stranger);
    admitted = true;
    follow();
    return { key };
  }

  function follow(): void {
    const changed = (): void => rpc.tell('changed', null);
    const sources: [NodeJS.EventEmitter, string][] = [
      [hub.notes, 'changed'],
      [hub.tabs, 'joined'],
      [hub.tabs, 'left'],
      [hub.queue, 'listeners'],
      [artifacts.library, 'changed'],
    ];
    for (const [source, event] of sources) {
      source.on(event, changed);
      socket.once('close', () => source.off(event, changed));
    }
    lookEvery(DASHBOARD_LOOK_MS, hub, socket, changed);
  }

  const rpc: Rpc<DashboardCalls> = serveCalls<DashboardCalls>(socket, (name, input) => {
    if (admitted) return call(hub, 'dashboard', name, input);
    if (name === 'hello') return admit(input);
    throw new DeixisError('no_token', 'The dashboard has not shown its key.', 'Run `deixis dashboard`.');
  });
}
