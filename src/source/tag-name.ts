import type { Point } from '../protocol/artifact.ts';
import type { SourceFile } from './source-files.ts';

/** The name of the start tag that begins exactly here. */
export function tagNameAt({ lines }: SourceFile, { line, column }: Point): string | undefined {
  return /^<([^\s/<>{]+)/.exec(lines[line - 1]?.slice(column - 1, column + 200) ?? '')?.[1];
}

/** Whether a tag written as `written` can have made an element: by its name, or by choosing one as it runs. */
export function canMake(written: string, tag: string): boolean {
  return written.toLowerCase() === tag.toLowerCase() || written === 'svelte:element';
}
