import { join } from 'node:path';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { STAMPED_FILE } from './stamping/original.ts';

/** What the project is found from. Plain data, since a loader may run in another process. */
export interface LoaderOptions {
  folder: string;
  root?: string;
}

export interface LoaderUse {
  loader: string;
  options: LoaderOptions;
}

export function stampingLoader(options: LoaderOptions): LoaderUse {
  return { loader: join(PACKAGE_DIR, 'dist', 'node', 'plugin-loader.js'), options };
}

/** Goes last among webpack's rules, and so runs first. */
export function stampingRule(use: LoaderUse): object {
  return { test: STAMPED_FILE, exclude: /[\\/]node_modules[\\/]/, enforce: 'pre', use: [use] };
}
