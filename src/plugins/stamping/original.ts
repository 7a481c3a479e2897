import { readFileSync, realpathSync } from 'node:fs';
import { versionOf } from '../../source/source-files.ts';
import { projectPath } from '../../store/project.ts';
import type { Original } from './stamp-module.ts';

/** Above this a module is generated data, not something that a person edits. */
const MAX_MODULE_CHARS = 2 * 1024 * 1024;

export const STAMPED_FILE = /\.([cm]?js|[jt]sx|vue|svelte)$/;

/** A quick look, so that the parser is neither loaded nor run for a module that can hold no tag of the app's. */
export function mayHoldTags(path: string, code: string): boolean {
  return (
    STAMPED_FILE.test(path) &&
    !/[\\/](node_modules|\.nuxt|\.svelte-kit)[\\/]/.test(path) &&
    code.length <= MAX_MODULE_CHARS &&
    /<\/|\/\s*>/.test(code)
  );
}

/** Undefined for a module that is not a file. */
export function readOriginal(root: string, path: string): Original | undefined {
  try {
    const bytes = readFileSync(path);
    const file = projectPath(root, realpathSync.native(path));
    return { path, file, text: bytes.toString(), version: versionOf(bytes) };
  } catch {
    return undefined;
  }
}
