// The type declarations of the package's exports. These four files name no type from anywhere else.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root } from './bundle.js';

export function declarePlugins() {
  const files = ['options', 'vite', 'webpack', 'next'].map((name) => `src/plugins/${name}.ts`);
  const flags = '--ignoreConfig --declaration --emitDeclarationOnly --noCheck --noResolve --outDir dist/types'.split(
    ' ',
  );
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  return promisify(execFile)(process.execPath, [tsc, ...files, ...flags, '--rootDir', 'src/plugins'], { cwd: root });
}
