// The clues that take more code than a click can wait for. `captureOf` loads this at first use.
import type { Clues } from '../protocol/target.ts';
import { styleCluesOf } from './styles/style-clues.ts';

export async function originCluesOf(element: Element): Promise<Partial<Clues>> {
  return { styles: await styleCluesOf(element) };
}
