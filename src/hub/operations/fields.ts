import * as z from 'zod';
import { MAX_COMMENT_CHARS } from '../../protocol/constants.ts';

/** Input fields that several operations share. */
export const none = z.object({});
export const selector = z.string().min(1).max(4000);
export const message = z.string().max(MAX_COMMENT_CHARS);
/** Models and shell scripts pass ids as text as often as numbers. */
export const noteId = z.coerce.number().int().positive();
export const waitMs = z
  .number()
  .min(0)
  .max(24 * 3600_000);

/** What an agent's client shows in full. */
export const TEXT_BUDGET_BYTES = 7800;

/** The first lines of a list that fit, with room for the text beside it and for a line that says how many are left. */
export function linesThatFit(lines: string[], beside = ''): string[] {
  let bytes = 100 + Buffer.byteLength(beside);
  return lines.filter((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes <= TEXT_BUDGET_BYTES;
  });
}

/** A text that describes targets, cut between lines if it is too long. */
export function withinBudget(text: string, beside = ''): string {
  const lines = text.split('\n');
  const fitting = linesThatFit(lines, beside);
  if (fitting.length === lines.length) return text;
  return [...fitting, 'The rest is left out; inspect a selector to see some of it.'].join('\n');
}
