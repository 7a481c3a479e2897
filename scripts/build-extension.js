// The extension's own files. `deixis extension` adds the page client, and the user's key.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleForBrowser, root } from './bundle.js';

const from = (name) => join(root, 'src/extension', name);
const to = (name) => join(root, 'dist/extension', name);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export async function buildExtension() {
  const entryPoints = ['worker.ts', 'bridge.ts', 'loader.ts', 'popup.tsx'].map(from);
  await bundleForBrowser({ entryPoints, outdir: 'dist/extension', format: 'iife' });
  for (const name of ['popup.html', 'icon.png']) copyFileSync(from(name), to(name));
  const { version } = readJson(join(root, 'package.json'));
  // A manifest's version is numbers alone.
  const versions = { version: version.split('-')[0], version_name: version };
  writeFileSync(to('manifest.json'), JSON.stringify({ ...readJson(from('manifest.json')), ...versions }, null, 2));
}
