import diffModule from 'diff-sequences';
import { clip } from '../core/text.ts';
import type { ChangedLine } from '../protocol/artifact.ts';
import { linesOf } from '../source/source-files.ts';
import { textOf } from './document.ts';

// The package is CommonJS with a `default` export, which bundlers and test runners unwrap differently.
const diffSequences: typeof diffModule = (diffModule as { default?: typeof diffModule }).default ?? diffModule;

const MAX_LINES = 300;
/** Two unrelated files cost the product of their lengths. Past this, what is not yet matched counts as changed. */
const MAX_COMPARISONS = 5_000_000;

/** The lines that differ between two versions, and how many more there are. */
export function changesBetween(before: Buffer | undefined, after: Buffer): { lines: ChangedLine[]; more: number } {
  const [a = [], b = []] = [before, after].map((bytes) => (bytes ? linesOf(textOf(bytes)) : []));
  const lines: ChangedLine[] = [];
  let [atA, atB, comparisons, more] = [0, 0, 0, 0];
  const add = (sign: ChangedLine['sign'], line: number, text = ''): void => {
    if (lines.length < MAX_LINES) lines.push({ sign, line, text: clip(text, 400) });
    else more++;
  };
  const skipTo = (toA: number, toB: number): void => {
    for (; atA < toA; atA++) add('-', atA + 1, a[atA]);
    for (; atB < toB; atB++) add('+', atB + 1, b[atB]);
  };
  const tooCostly = new Error('too costly');
  const isCommon = (i: number, j: number): boolean => {
    if (++comparisons > MAX_COMPARISONS) throw tooCostly;
    return a[i] === b[j];
  };
  try {
    diffSequences(a.length, b.length, isCommon, (count, fromA, fromB) => {
      skipTo(fromA, fromB);
      atA += count;
      atB += count;
    });
  } catch (thrown) {
    if (thrown !== tooCostly) throw thrown;
  }
  skipTo(a.length, b.length);
  return { lines, more };
}
