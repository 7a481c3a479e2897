import { PROTOCOL } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import {
  EXTENSION_PATH,
  type ExtensionCalls,
  HUBS_FILE,
  isLocalOrigin,
  KEY_FILE,
  type KnownHub,
  proofText,
  type StoredHubs,
  type StoredKey,
} from '../protocol/extension-calls.ts';
import { Rpc } from '../protocol/rpc.ts';

const HANDSHAKE_MS = 8000;

/** A socket to a hub that has proved this user's key. */
export interface HubSocket {
  socket: WebSocket;
  rpc: Rpc<ExtensionCalls>;
}

async function readOwn<T>(file: string): Promise<T> {
  return (await fetch(chrome.runtime.getURL(file), { cache: 'no-store' })).json();
}

export async function knownHubs(): Promise<KnownHub[]> {
  return (await readOwn<StoredHubs>(HUBS_FILE)).hubs.filter(({ host }) => isLocalOrigin(`http://${host}`));
}

async function sign(text: string): Promise<string> {
  const encoder = new TextEncoder();
  const secret = encoder.encode((await readOwn<StoredKey>(KEY_FILE)).key);
  const key = await crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign('HMAC', key, encoder.encode(text)))));
}

export function notRunning(name: string): DeixisError {
  return new DeixisError('no_hub', `Deixis is not running for ${name}.`);
}

/** Nothing but a nonce is sent until the other end has proved the key. */
export async function reachHub(hub: KnownHub): Promise<HubSocket> {
  const socket = new WebSocket(`ws://${hub.host}:${hub.port}${EXTENSION_PATH}`);
  const rpc = new Rpc<ExtensionCalls>(
    (text) => socket.send(text),
    () => socket.close(),
  );
  const deadline = setTimeout(() => socket.close(), HANDSHAKE_MS);
  socket.onmessage = ({ data }) => rpc.receive(data);
  socket.addEventListener('close', () => rpc.close('The hub went away.'));
  let protocol: number;
  try {
    await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onclose: reject }));
    const nonce = crypto.randomUUID();
    const answer = await rpc.call('challenge', { nonce });
    const nonces = [nonce, answer.nonce];
    if (answer.proof !== (await sign(proofText('hub', hub, nonces)))) throw new Error('No proof');
    const proof = await sign(proofText('extension', hub, nonces));
    if (socket.readyState !== WebSocket.OPEN) throw new Error('Closed');
    ({ protocol } = await rpc.call('prove', { proof }));
  } catch {
    // Whatever a stranger said is dropped here, so its words are never shown.
    socket.close();
    throw notRunning(hub.name);
  } finally {
    clearTimeout(deadline);
  }
  if (protocol === PROTOCOL) return { socket, rpc };
  socket.close();
  const step = 'Run `deixis extension` there, then reload the extension.';
  throw new DeixisError('conflict', `${hub.name} uses another release of Deixis.`, step);
}

/** One exchange with a hub. */
export async function askHub<T>(hub: KnownHub, ask: (rpc: Rpc<ExtensionCalls>) => Promise<T>): Promise<T> {
  const { socket, rpc } = await reachHub(hub);
  return ask(rpc).finally(() => socket.close());
}
