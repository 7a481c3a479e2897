import { formatUse, type UseStamp } from '../../protocol/use-stamp.ts';

const COMPILED_USE = /['"]component['"],\s*[\w$]+,\s*(\d+),\s*(\d+),\s*\{\s*componentTag: ['"]([^'"]+)['"]/g;

/**
 * Svelte notes where each component is used, but in the stamped text, and with no version. This adds our use stamps
 * to those notes in the compiled code. Each is last on its line, so the compiler's source map still holds.
 */
export function addSvelteUses(compiled: string, uses: UseStamp[]): string {
  const noted = [...compiled.matchAll(COMPILED_USE)].sort(
    (a, b) => Number(a[1]) - Number(b[1]) || Number(a[2]) - Number(b[2]),
  );
  if (noted.length !== uses.length || noted.some((note, index) => note[3] !== uses[index]?.name)) return compiled;
  const byOffset = new Map(noted.map((note, index) => [note.index, uses[index] as UseStamp]));
  return compiled.replace(
    COMPILED_USE,
    (note, _line, _column, _name, offset: number) =>
      `${note}, deixis: "${formatUse(byOffset.get(offset) as UseStamp)}"`,
  );
}
