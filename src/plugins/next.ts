import { createRequire } from 'node:module';
import { type LoaderUse, stampingLoader, stampingRule } from './loader-rule.ts';
import type { DeixisOptions } from './options.ts';
import { Session } from './session.ts';
import { underTestRunner } from './setting.ts';

export type { DeixisOptions };

type Rules = Record<string, unknown>;
type WebpackConfig = { module: { rules: unknown[] } };

interface Config {
  turbopack?: { rules?: Rules };
  experimental?: { turbo?: { rules?: Rules } };
  webpack?: ((config: WebpackConfig, context: unknown) => WebpackConfig) | null;
}

const DEVELOPMENT = 'phase-development-server';
/** Next loads its config, and this module with it, more than once. */
const SESSION = Symbol.for('deixis.next');
const GLOB = '*.{js,jsx,tsx}';

function nextVersion(): [major: number, minor: number] {
  const { version } = createRequire(process.argv[1] as string)('next/package.json');
  return version.split('.').map(Number);
}

function withStamping(config: Config, use: LoaderUse, [major, minor]: [number, number]): Config {
  if (!process.env.TURBOPACK) {
    return {
      ...config,
      webpack(given, context) {
        const own = config.webpack?.(given, context) ?? given;
        own.module.rules.push(stampingRule(use));
        return own;
      },
    };
  }
  // Next 15 fails the whole app if any loader applies to middleware.
  const rule =
    major >= 16
      ? { loaders: [use], condition: { all: [{ not: 'foreign' }, { content: /<\/|\/\s*>/ }] } }
      : { foreign: false, 'edge-light': false, default: { loaders: [use] } };
  if (major === 15 && minor < 3) {
    const { turbo } = config.experimental ?? {};
    return {
      ...config,
      experimental: { ...config.experimental, turbo: { ...turbo, rules: { [GLOB]: rule, ...turbo?.rules } } },
    };
  }
  return { ...config, turbopack: { ...config.turbopack, rules: { [GLOB]: rule, ...config.turbopack?.rules } } };
}

/** Lets a person point at the app's pages under `next dev`. In every other phase the config is the one given. */
export function withDeixis<Given extends object>(
  given: Given | Promise<Given> | ((phase: string, context: never) => Given | Promise<Given>) = {} as Given,
  options: DeixisOptions = {},
): (phase: string, context: unknown) => Promise<Given> {
  return async (phase, context) => {
    const config = (await (typeof given === 'function' ? given(phase, context as never) : given)) as Given;
    if (phase !== DEVELOPMENT || underTestRunner()) return config;
    const folder = process.cwd();
    const shared = globalThis as { [SESSION]?: Session };
    const session = shared[SESSION] ?? new Session(folder, options);
    shared[SESSION] = session;
    const project = await session.project;
    if (!project) return config;
    session.serve();
    // Next also reads its config in processes that serve nothing. A custom server starts the hub at its first request.
    if (process.env.NEXT_PRIVATE_WORKER && !process.env.JEST_WORKER_ID) session.start();
    return withStamping(config, stampingLoader({ folder, root: project.root }), nextVersion()) as Given;
  };
}
