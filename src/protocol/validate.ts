import type * as z from 'zod';
import { DeixisError } from './errors.ts';

/** Checks input where it arrives, and names each field that is wrong. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  nextStep?: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const causes = issues.slice(0, 5).map((issue) => `${issue.path.join('.') || 'input'}: ${issue.message}`);
  const overLimit = issues.some((issue) => issue.code === 'too_big' && issue.origin !== 'number');
  throw new DeixisError(overLimit ? 'too_large' : 'bad_input', `${causes.join('; ')}.`, nextStep);
}
