import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { extensionDir, publishHubs, readExtensionKey, writeExtensionKey } from '../store/extension-store.ts';
import { ensureFolder, storing } from '../store/files.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';

/** Writes the unpacked extension, and gives its folder. The key stays, so a loaded copy goes on working. */
export function writeExtension(): string {
  const folder = extensionDir();
  ensureFolder(folder);
  storing(folder, () => {
    rmSync(join(folder, 'page'), { recursive: true, force: true });
    cpSync(join(PACKAGE_DIR, 'dist', 'extension'), folder, { recursive: true });
    cpSync(join(PACKAGE_DIR, 'dist', 'page'), join(folder, 'page'), { recursive: true });
  });
  if (!readExtensionKey()) writeExtensionKey(randomBytes(32).toString('hex'));
  publishHubs();
  return folder;
}

/** The release that the written extension came from, if there is one. */
export function extensionVersion(): string | undefined {
  const manifest = join(extensionDir(), 'manifest.json');
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version_name : undefined;
}
