/** Follows from the public key in the manifest. */
export const EXTENSION_ID = 'jefiigljjpfpaknkjecicobijaiigbdl';
export const EXTENSION_PATH = '/extension';

/** Files in the extension's folder. Neither is open to pages. */
export const KEY_FILE = 'key.json';
export const HUBS_FILE = 'hubs.json';

export interface StoredKey {
  key: string;
}

/** Where one of this user's projects has its hub, running or not. */
export interface KnownHub {
  project: string;
  name: string;
  root: string;
  host: string;
  port: number;
}

export interface StoredHubs {
  hubs: KnownHub[];
}

/** Extension to hub, in this order. The hub proves the key first, so a stranger on its port learns only a nonce. */
export interface ExtensionCalls {
  challenge(input: { nonce: string }): { nonce: string; proof: string };
  prove(input: { proof: string }): { protocol: number };
  state(input: { origin: string }): { enabled: boolean; tabs: number; listeners: string[] };
  enable(input: { origin: string }): void;
  disable(input: { origin: string }): void;
  /** From its answer on, the socket is that of a page on this origin. */
  join(input: { origin: string }): void;
}

/**
 * What a side signs with the key. The side stops a proof from being played back; the project and port stop a
 * stranger from passing the handshake on to a real hub.
 */
export function proofText(
  side: 'hub' | 'extension',
  hub: Pick<KnownHub, 'project' | 'port'>,
  nonces: string[],
): string {
  return JSON.stringify(['deixis', side, hub.project, hub.port, ...nonces]);
}

/** By name only: a name that merely resolves to this machine may be anyone's. */
export function isLocalOrigin(origin: string): boolean {
  return /^https?:\/\/(([\w-]+\.)*localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(origin);
}
