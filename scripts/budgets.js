// Size budgets. The build fails when one is passed.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from './bundle.js';

const gzipped = (files) => [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join(root, file))).length, 0);

/** A bundle and all that it imports before it can run. */
export function withImports(outputs, file, found = new Set()) {
  found.add(file);
  for (const { path, kind } of outputs[file].imports)
    if (kind === 'import-statement') withImports(outputs, path, found);
  return found;
}

/** What the built server really answers. */
function toolListBytes() {
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'budget', version: '0' } };
  const requests = [
    { id: 1, method: 'initialize', params },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/list' },
  ];
  const input = requests.map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`).join('');
  const output = execFileSync(process.execPath, [join(root, 'dist/node/cli.js'), 'mcp'], { input, encoding: 'utf8' });
  const { tools } = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .find(({ id }) => id === 2).result;
  return Buffer.byteLength(JSON.stringify({ tools: tools.filter(({ name }) => name !== 'artifact') }));
}

export function checkBudgets(pageOutputs) {
  const loader = 'dist/page/loader.js';
  const rows = [
    ["JS that blocks the page's load, gzip", gzipped([loader]), 2000],
    [
      'All JS up to an open comment box, gzip',
      gzipped([loader, ...withImports(pageOutputs, 'dist/page/main.js')]),
      22_000,
    ],
    ['tools/list for notes and page driving', toolListBytes(), 5000],
  ];
  for (const [name, bytes, budget] of rows) {
    // Not on stdout, which `npm run sbom` needs for itself.
    console.error(`${name}: ${bytes} of ${budget} bytes${bytes > budget ? ' — OVER BUDGET' : ''}`);
    if (bytes > budget) process.exitCode = 1;
  }
}
