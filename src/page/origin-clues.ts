// The clues that take more code than a click can wait for. `captureOf` loads this at first use.
import type { Clues } from '../protocol/target.ts';
import { styleCluesOf } from './styles/style-clues.ts';
import { surroundingsOf, wordingOf } from './surroundings.ts';

export async function originCluesOf(element: Element, known: Clues): Promise<Partial<Clues>> {
  return {
    wording: wordingOf(element),
    surroundings: known.stamp || known.ancestor || known.private ? undefined : surroundingsOf(element),
    styles: await styleCluesOf(element),
  };
}
