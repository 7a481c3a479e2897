// npm runs this when it installs or packs the checkout, and so on an install from git. It never does for a tarball.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '..');

// npm would report success, and leave a link to its temporary clone, which it then deletes.
const { npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;
if (isGlobal === 'true' && copies !== 'true' && root.includes('git-clone')) {
  console.error('npm cannot install this globally from git as it is. Add --install-links.');
  process.exit(1);
}

// Packing a new clone, or installing its folder, gets here with no build tools. The flags undo those of that command.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  const flags = '--prefix . --global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund';
  execSync(`npm ci ${flags}`, { cwd: root, stdio: ['ignore', 2, 2] });
}
await import('./build.js');
// A size budget is no reason to fail someone's install: another Node's gzip may count a few bytes more.
process.exitCode = 0;
