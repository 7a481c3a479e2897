// What `npm install` puts on disk, for the packed package and for each peer that does the same job.

import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { inScratch, REPO } from '../scratch.js';

const { dependencies } = JSON.parse(readFileSync(join(REPO, 'bench/package.json'), 'utf8'));
const PEERS = { agentation: ['agentation', 'agentation-mcp'], 'code-inspector': ['code-inspector-plugin'] };

function npm(cwd, ...args) {
  const { status, stdout, stderr } = spawn.sync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return stdout.trim();
}

/** Peer dependencies are left out: the app has its own React and its own bundler. */
function install(folder, specs) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', '--ignore-scripts', '--legacy-peer-deps', '--no-audit', ...specs);
  const modules = join(folder, 'node_modules');
  const files = readdirSync(modules, { recursive: true }).map((name) => lstatSync(join(modules, name)));
  const { packages } = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8'));
  return {
    megabytes: files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / 1e6,
    packages: Object.keys(packages).length,
  };
}

export function measure() {
  return inScratch(({ root }) => {
    const ours = install(join(root, 'deixis'), [join(root, npm(root, 'pack', REPO, '--foreground-scripts=false'))]);
    const peers = Object.entries(PEERS).map(([name, packages]) => [
      name,
      install(
        join(root, name),
        packages.map((each) => `${each}@${dependencies[each]}`),
      ),
    ]);
    const row = (measure, field, unit, quoted, limit) => ({
      measure,
      unit,
      deixis: ours[field],
      peers: Object.fromEntries(peers.map(([name, size]) => [name, size[field]])),
      quoted: { 'ai-annotator': quoted },
      target: `≤ ${limit}`,
      met: ({ deixis }) => deixis <= limit,
    });
    return [row('Installed size', 'megabytes', 'MB', 25, 12), row('Installed packages', 'packages', '', 108, 15)];
  });
}
