// Runs `npm ci` when a package's dependencies are missing or older than its lockfile.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';

const folder = resolve(import.meta.dirname, '..', process.argv[2] ?? '.');
const modified = (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // Through the system's shell, which on Windows is the only way to run npm by name.
  execSync('npm ci --no-audit --no-fund', { cwd: folder, stdio: ['inherit', 2, 2] });
}
