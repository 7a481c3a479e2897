import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HUBS_FILE, KEY_FILE, type StoredHubs, type StoredKey } from '../protocol/extension-calls.ts';
import { allAddresses, reachableHost } from './address.ts';
import { JsonFormat } from './files.ts';
import { deixisHome, projectAt } from './project.ts';

const keyFormat = new JsonFormat<StoredKey>(1, ({ key }) => typeof key === 'string' && key.length >= 32);
const hubsFormat = new JsonFormat<StoredHubs>(1, ({ hubs }) => Array.isArray(hubs));

export function extensionDir(): string {
  return join(deixisHome(), 'extension');
}

export function readExtensionKey(): string | undefined {
  return keyFormat.read(join(extensionDir(), KEY_FILE))?.key;
}

export function writeExtensionKey(key: string): void {
  keyFormat.write(join(extensionDir(), KEY_FILE), { key });
}

/**
 * Tells the extension, if this user has one, where the hubs are. An unpacked extension reads its folder afresh each
 * time, so it finds a hub on any port, and never knocks on a port that was not ours.
 */
export function publishHubs(): void {
  if (!existsSync(extensionDir())) return;
  // Until it is current: another hub may have recorded its address between our read and our write.
  for (let written = ''; ; ) {
    const hubs = allAddresses().map(({ root, host, port }) => {
      const { id, name } = projectAt(root);
      return { project: id, name, root, host: reachableHost(host), port };
    });
    if (JSON.stringify(hubs) === written) return;
    hubsFormat.update(join(extensionDir(), HUBS_FILE), { hubs });
    written = JSON.stringify(hubs);
  }
}
