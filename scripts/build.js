import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkBudgets, withImports } from './budgets.js';
import { buildExtension } from './build-extension.js';
import { bundleForBrowser, bundleForNode, COMPILE_AHEAD, root, shippedInputs, squeeze } from './bundle.js';
import { declarePlugins } from './declarations.js';
import { fingerprint, isBuiltFrom, recordBuild } from './fingerprint.js';
import { leanBuiltins } from './lean-builtins.js';
import { writeLicenses } from './licenses.js';
import { toolsModule } from './tools-module.js';

const inputs = fingerprint();
if (isBuiltFrom(inputs)) process.exit();
rmSync(join(root, 'dist'), { recursive: true, force: true });

const tools = await toolsModule();

// Each program is bundled apart, so that none loads what only another needs.
const node = { outdir: 'dist/node', splitting: true };
const [page] = await Promise.all([
  bundleForBrowser({
    entryPoints: { main: 'src/overlay/main.ts' },
    outdir: 'dist/page',
    splitting: true,
    // What loads on demand then depends on all of the eager code, which so stays in one chunk. Otherwise it is cut up
    // by who else uses what, and each piece costs a request and compresses worse.
    inject: ['src/overlay/main.ts'],
  }),
  bundleForBrowser({ entryPoints: { loader: 'src/page/loader.ts' }, outdir: 'dist/page', format: 'iife' }),
  buildExtension(),
  bundleForBrowser({
    entryPoints: { viewer: 'src/viewer/host/main.tsx', dashboard: 'src/viewer/dashboard/main.tsx' },
    outdir: 'dist/viewer',
    splitting: true,
  }),
  // An artifact's frame can load nothing, so this one holds the whole page client.
  bundleForBrowser({
    entryPoints: { bridge: 'src/viewer/bridge/main.ts' },
    outdir: 'dist/viewer',
    format: 'iife',
    define: { 'import.meta.url': 'location.href' },
  }),
  bundleForNode({
    ...node,
    entryPoints: { hub: 'src/hub/main.ts' },
    chunkNames: 'hub-[name]-[hash]',
    plugins: [leanBuiltins],
  }),
  bundleForNode({
    ...node,
    entryPoints: { cli: 'src/cli/main.ts' },
    chunkNames: 'cli-[name]-[hash]',
    plugins: [tools, leanBuiltins],
    alias: { '@modelcontextprotocol/server/_shims': './src/mcp/sdk-shims.ts' },
  }),
  bundleForNode({
    ...node,
    entryPoints: ['vite', 'webpack', 'next', 'loader'].map((name) => ({
      in: `src/plugins/${name}.ts`,
      out: `plugin-${name}`,
    })),
    chunkNames: 'plugin-[name]-[hash]',
  }),
  declarePlugins(),
]);

writeFileSync(join(root, 'dist/page/blank.html'), '<!doctype html><title>Deixis</title>');

// The entry itself is one import.
await squeeze([...withImports(page.metafile.outputs, 'dist/page/main.js')].slice(1), COMPILE_AHEAD);
await squeeze(['dist/page/loader.js']);
checkBudgets(page.metafile.outputs);
writeLicenses(root, [...shippedInputs]);
if (!process.exitCode) recordBuild(inputs);
