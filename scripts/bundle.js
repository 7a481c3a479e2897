// The esbuild settings that every bundle shares.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, transform } from 'esbuild';
import { minify } from 'terser';

export const root = resolve(import.meta.dirname, '..');

const common = { absWorkingDir: root, bundle: true, minify: true, metafile: true, logLevel: 'warning', format: 'esm' };

/** A style sheet is imported as minified text, to be adopted by a shadow root: no CSP applies to that. */
const cssAsText = {
  name: 'css-as-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), { loader: 'css', minify: true });
      return { contents: code.trim(), loader: 'text' };
    });
  },
};

/** Every file that has put a byte into a bundle that ships. */
export const shippedInputs = new Set();

async function bundle({ ships = true, ...options }) {
  const result = await build(options);
  for (const { inputs } of ships ? Object.values(result.metafile.outputs) : [])
    for (const [input, { bytesInOutput }] of Object.entries(inputs)) if (bytesInOutput > 0) shippedInputs.add(input);
  return result;
}

export function bundleForBrowser(options) {
  return bundle({ ...common, target: 'es2022', tsconfig: 'tsconfig.browser.json', plugins: [cssAsText], ...options });
}

/** Chromium then compiles the whole file as it arrives, off the main thread, and not each function at its first call. */
export const COMPILE_AHEAD = '//# allFunctionsCalledOnLoad\n';

/** A second minifier, which inlines what esbuild leaves: 3% less to gzip. It is slow, so only the eager code gets it. */
export async function squeeze(files, heading = '') {
  for (const file of files) {
    const { code } = await minify(await readFile(resolve(root, file), 'utf8'), {
      module: true,
      ecma: 2022,
      compress: { passes: 3, hoist_funs: true, sequences: false, lhs_constants: false },
    });
    await writeFile(resolve(root, file), heading + code);
  }
}

export function bundleForNode(options) {
  return bundle({
    ...common,
    platform: 'node',
    target: 'node20.19',
    tsconfig: 'tsconfig.node.json',
    mainFields: ['module', 'main'],
    external: ['bufferutil', 'utf-8-validate', 'oxc-parser'],
    // Bundled CommonJS libraries expect these two.
    banner: {
      js: "import{createRequire as $createRequire}from'node:module';const require=$createRequire(import.meta.url),__filename=import.meta.filename;",
    },
    ...options,
  });
}

/** Runs a module of src at build time, and gives its exports. */
export async function evaluate(entry, options) {
  const outfile = resolve(root, 'dist/node/evaluated.tmp.js');
  await bundleForNode({ entryPoints: [entry], outfile, ships: false, ...options });
  return import(`${pathToFileURL(outfile)}?${entry}`).finally(() => rm(outfile));
}
