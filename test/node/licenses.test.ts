import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeLicenses } from '../../scripts/licenses.js';
import { REPO, TestProject } from '../support/project.ts';

function build({ bundled = 'MIT', installed = 'MIT', code = '' }) {
  const project = new TestProject();
  onTestFinished(() => project.close());
  project.write({
    'dist/main.js': '',
    'package-lock.json': JSON.stringify({ packages: { 'node_modules/beside': { license: installed } } }),
    'node_modules/inside/package.json': JSON.stringify({ name: 'inside', version: '1.0.0', license: bundled }),
    'node_modules/inside/index.js': code,
    'node_modules/inside/LICENSE': 'Its own words',
  });
  writeLicenses(project.root, ['src/main.ts', 'node_modules/inside/index.js']);
  return project.read('dist/THIRD-PARTY-LICENSES.txt');
}

test('a bundled licence ships in its own words', () => {
  expect(build({ bundled: '(MIT OR GPL-3.0)' })).toContain('inside 1.0.0 ((MIT OR GPL-3.0))\n\nIts own words');
});

test.each(['GPL-3.0-only', 'LGPL-2.1+', 'AGPL-3.0', 'GPLv2', '(MIT AND GPL-2.0)', 'SEE LICENSE IN x', ''])(
  'the build refuses "%s", bundled or installed',
  (license) => {
    expect(() => build({ bundled: license })).toThrow('inside would ship under');
    expect(() => build({ installed: license })).toThrow('beside would ship under');
  },
);

test('the build refuses a library inside a library until its licence is at hand', () => {
  const code = '//#region ../node_modules/.pnpm/deep@1.0.0/node_modules/deep/index.js';
  expect(() => build({ code })).toThrow('holds deep');
});

test('the SBOM names what ships, and no tool', () => {
  const { bomFormat, components, dependencies } = JSON.parse(
    execFileSync(process.execPath, [join(REPO, 'scripts/sbom.js')]),
  );
  const named = components.map(({ name, version }) => `${name} ${version}`);
  const notices = readFileSync(join(REPO, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8').match(/(?<=^={80}\n)\S+ \S+/gm);
  expect(bomFormat).toBe('CycloneDX');
  expect(named).toEqual(expect.arrayContaining([...notices, expect.stringMatching(/^oxc-parser /)]));
  expect(named.filter((name) => /^(esbuild|typescript|vitest|@playwright\/test) /.test(name))).toEqual([]);
  expect(dependencies).toHaveLength(components.length + 1);
});
