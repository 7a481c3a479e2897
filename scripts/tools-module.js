import { evaluate } from './bundle.js';

/** An esbuild plugin for `deixis:tools`: the MCP tools as plain data, so that no handler loads to list them. */
export async function toolsModule() {
  const { catalog } = await evaluate('src/hub/operations/catalog.ts');
  const contents = JSON.stringify({ tools: catalog().filter(({ tool }) => tool) });
  return {
    name: 'tools',
    setup(bundler) {
      bundler.onResolve({ filter: /^deixis:tools$/ }, ({ path }) => ({ path, namespace: 'tools' }));
      bundler.onLoad({ filter: /./, namespace: 'tools' }, () => ({ contents, loader: 'json' }));
    },
  };
}
