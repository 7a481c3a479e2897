import { hash } from 'node:crypto';
import { isBuiltin } from 'node:module';
import { relative } from 'node:path';
import { root } from './bundle.js';

/**
 * An `import` of one of Node's own modules reads every export of it, and so loads all that they would load at first
 * use, such as Web Crypto. This reads only the exports that are used, which saves memory and start-up time.
 */
export const leanBuiltins = {
  name: 'lean-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind, importer }) => {
      if (kind !== 'import-statement' || !isBuiltin(path)) return undefined;
      // A copy for each importer: a shared one would become a chunk of its own.
      return { path, suffix: `?${hash('sha256', relative(root, importer))}`, namespace: 'builtin', sideEffects: false };
    });
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path));
      const exports = names.map(
        (name) => `const $${name} = /* @__PURE__ */ read('${name}'); export { $${name} as ${name} };`,
      );
      const contents = `const read = (name) => process.getBuiltinModule('${path}')[name];
        export default /* @__PURE__ */ process.getBuiltinModule('${path}');
        ${exports.join('\n')}`;
      return { contents };
    });
  },
};
