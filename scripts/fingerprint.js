// npm builds when it installs or packs the checkout, and so do the tests. This makes all but the first of those free.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './bundle.js';

const RECORD = join(root, 'dist/.fingerprint');

/** A hash of all that the build reads. */
export function fingerprint() {
  const settings = readdirSync(root, { withFileTypes: true }).filter(({ name }) => name.endsWith('.json'));
  const code = ['src', 'scripts'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true }),
  );
  const hash = createHash('sha256');
  for (const entry of [...settings, ...code].filter((each) => each.isFile()))
    hash.update(entry.name).update(readFileSync(join(entry.parentPath, entry.name)));
  return hash.digest('hex');
}

export function isBuiltFrom(inputs) {
  return existsSync(RECORD) && readFileSync(RECORD, 'utf8') === inputs;
}

export function recordBuild(inputs) {
  writeFileSync(RECORD, inputs);
}
