// The import rule: which folder of src may use code from which. Types may also come from `typesFrom`.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

const portable = ['protocol', 'core'];
const RULES = {
  protocol: { runtime: 'any', uses: [] },
  core: { runtime: 'any', uses: ['protocol'] },

  page: { runtime: 'browser', uses: portable },
  ui: { runtime: 'browser', uses: portable },
  overlay: { runtime: 'browser', uses: [...portable, 'page', 'ui'] },
  viewer: { runtime: 'browser', uses: [...portable, 'page', 'ui', 'overlay'] },
  extension: { runtime: 'browser', uses: [...portable, 'page', 'ui'] },

  store: { uses: portable },
  http: { uses: [...portable, 'store'] },
  source: { uses: [...portable, 'store'] },
  artifacts: { uses: [...portable, 'store', 'source'] },
  client: { uses: [...portable, 'store'], typesFrom: ['hub'] },
  sites: { uses: [...portable, 'store', 'http', 'source', 'client'], typesFrom: ['hub'] },
  hub: { uses: [...portable, 'store', 'http', 'source', 'sites', 'artifacts', 'client'] },
  mcp: { uses: [...portable, 'store', 'client'] },
  runner: { uses: [...portable, 'store', 'client', 'artifacts'] },
  setup: { uses: [...portable, 'store', 'client'] },
  plugins: { uses: [...portable, 'store', 'http', 'source', 'sites', 'client'] },
  cli: { uses: [...portable, 'store', 'client', 'mcp', 'runner', 'setup', 'artifacts', 'source'] },
};

const src = resolve(import.meta.dirname, '../src');
const faults = [];
for (const file of readdirSync(src, { recursive: true }).filter((name) => /(?<!\.test)\.tsx?$/.test(name))) {
  const folder = file.split(sep)[0];
  const rule = RULES[folder];
  if (!rule) faults.push(`src/${file}: no import rule for its folder`);
  const imports = /^(?:import|export) (type )?[^;]*?['"]([^'"]+)['"](?: with .*)?;|\bimport\(['"]([^'"]+)['"]\)/gm;
  for (const [whole, typeOnly, stated, dynamic] of rule
    ? readFileSync(join(src, file), 'utf8').matchAll(imports)
    : []) {
    const name = stated ?? dynamic;
    if (stated && !/\bfrom ['"]|^import ['"]/.test(whole)) continue;
    if (name.startsWith('node:') && rule.runtime) faults.push(`src/${file}: ${name} does not run in a browser`);
    if (!name.startsWith('.') || name.endsWith('package.json')) continue;
    const used = relative(src, resolve(src, dirname(file), name)).split(sep)[0];
    const allowed = used === folder || rule.uses.includes(used) || (typeOnly && rule.typesFrom?.includes(used));
    if (!allowed) faults.push(`src/${file}: ${folder} may not import from ${used}`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
