import * as z from 'zod';
import { MAX_TEXT_CHARS } from './constants.ts';

// Cut, not refused: the person cannot help what their page holds, and their note has to be taken.
export const shortText = z.string().overwrite((text) => text.slice(0, MAX_TEXT_CHARS));
export const longText = z.string().overwrite((text) => text.slice(0, 4000));
/** Half a selector could name another element. This is room for the deepest tree that a browser builds. */
export const selectorText = z.string().max(100_000);
