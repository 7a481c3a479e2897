// The keys of the hub's own pages. Each is derived from the token, so it outlasts a restart and gives no other away.
import { createHmac, randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { apiBase } from '../store/address.ts';
import type { Hub } from './hub.ts';

export const SURFACE_PATH = /^\/(view|artifact|dashboard|assets)(\/|$)/;
const TICKET_MS = 10 * 60_000;

/** `artifact` is the frame's own address. An artifact can read that, so it opens nothing else. */
type Purpose = 'view' | 'artifact' | 'dashboard';

export function surfaceKey({ address }: Hub, purpose: Purpose, id = ''): string {
  return createHmac('sha256', address.token).update(`${purpose}/${id}`).digest('hex').slice(0, 32);
}

export function surfacePath(hub: Hub, purpose: 'view' | 'artifact', id: string): string {
  return `/${purpose}/${id}/${surfaceKey(hub, purpose, id)}`;
}

/** A link for the person to open. The hub then stays for it. */
export function surfaceUrl(hub: Hub, path: string): string {
  hub.standalone = true;
  return new URL(path, apiBase(hub.address)).href;
}

const tickets = new LRUCache<string, true>({ max: 100, ttl: TICKET_MS });

/** For a one-time link: what stays in a browser's history or a terminal's scrollback is then worth nothing. */
export function issueTicket(): string {
  const ticket = randomBytes(16).toString('hex');
  tickets.set(ticket, true);
  return ticket;
}

export function redeemTicket(ticket: string): boolean {
  return tickets.has(ticket) && tickets.delete(ticket);
}
