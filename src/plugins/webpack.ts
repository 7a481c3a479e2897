import { stampingLoader, stampingRule } from './loader-rule.ts';
import type { DeixisOptions } from './options.ts';
import { Session } from './session.ts';
import { underTestRunner } from './setting.ts';

export type { DeixisOptions };

interface Hook {
  tap(name: string, run: () => void): void;
}

/** The parts that webpack's compiler and Rspack's have in common. */
interface Compiler {
  context: string;
  options: { module: { rules: unknown[] } };
  hooks: { watchRun: Hook; shutdown: Hook };
}

/** Each dev server sets one of these as it loads. A build, even a watching one, writes files that may be shipped. */
function isServing(): boolean {
  return !!(process.env.WEBPACK_SERVE ?? process.env.RSPACK_SERVE) && !underTestRunner();
}

/** Lets a person point at the app's pages while the dev server runs. It leaves a build alone. */
export default function deixis(options: DeixisOptions = {}): { apply(compiler: unknown): void } {
  return {
    apply(given) {
      const compiler = given as Compiler;
      let session: Session | undefined;
      // Rspack loads its dev server only after it has applied the plugins.
      compiler.hooks.watchRun.tap('deixis', () => {
        if (session || !isServing()) return;
        compiler.options.module.rules.push(
          stampingRule(stampingLoader({ folder: compiler.context, root: options.root })),
        );
        session = new Session(compiler.context, options);
        session.serve();
        session.start();
      });
      compiler.hooks.shutdown.tap('deixis', () => session?.close());
    },
  };
}

// So that a CommonJS config gets the function from `require`, with or without `.default`.
deixis.default = deixis;

export { deixis as 'module.exports' };
