import WebSocket from 'ws';
import { DeixisError } from '../protocol/errors.ts';
import type { LinkClientCalls, LinkHubCalls } from '../protocol/link-calls.ts';
import { type Input, Rpc, withinLimit } from '../protocol/rpc.ts';

const HANDSHAKE_TIMEOUT_MS = 10_000;

export type OnWaiting = (queue: Input<LinkClientCalls['waiting']>) => void;

export interface Connection {
  rpc: Rpc<LinkHubCalls>;
  closed: Promise<void>;
  close(): void;
  /** It no longer keeps the process running. */
  unref(): void;
}

/** One socket to a hub, or undefined if none answers there for this token. */
export function connect(apiBase: string, onWaiting?: OnWaiting): Promise<Connection | undefined> {
  if (!/^https?:\/\//.test(apiBase) || !URL.canParse(apiBase)) {
    throw new DeixisError(
      'bad_input',
      'DEIXIS_URL is not an HTTP URL.',
      'Set it to the apiBase that `deixis status --json` prints.',
    );
  }
  const socket = new WebSocket(`${apiBase.replace(/^http/, 'ws').replace(/\/$/, '')}/link`, {
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    perMessageDeflate: false,
    maxPayload: 0,
  });
  const rpc = new Rpc<LinkHubCalls>(
    (text) => socket.send(withinLimit(text)),
    (name, input) => name === 'waiting' && onWaiting?.(input as Input<OnWaiting>),
  );
  socket.on('message', (data) => rpc.receive(data.toString()));
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  closed.then(() => rpc.close('The hub went away during the call. Check whether it took effect, then try again.'));
  return new Promise((resolve) => {
    socket.on('error', () => resolve(undefined));
    socket.once('upgrade', ({ socket: raw }) => {
      socket.once('open', () => resolve({ rpc, closed, close: () => socket.close(), unref: () => raw.unref() }));
    });
  });
}
