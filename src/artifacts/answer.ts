import * as z from 'zod';
import type { Problem } from '../protocol/artifact.ts';
import { errorBody } from '../protocol/errors.ts';
import { validate } from '../protocol/validate.ts';

const MAX_MUTATIONS = 24;
const MAX_MUTATION_BYTES = 128 * 1024;

const target_ref = z.string();
const attributeName = z.string().regex(/^[a-zA-Z_][\w:.-]*$/, 'not an attribute name');
const mutation = z.discriminatedUnion('op', [
  z.object({
    op: z.enum(['append', 'prepend', 'before', 'after', 'replace_inner', 'replace_outer']),
    target_ref,
    html: z.string(),
  }),
  z.object({ op: z.literal('set_attributes'), target_ref, attributes: z.record(attributeName, z.string().nullable()) }),
  z.object({ op: z.literal('remove'), target_ref }),
]);
export type Mutation = z.infer<typeof mutation>;

const intent = z.string().default('');
const answer = z.discriminatedUnion('decision', [
  z.object({ decision: z.literal('no_change'), intent }),
  z.object({ decision: z.literal('mutate'), intent, mutations: z.array(mutation).min(1).max(MAX_MUTATIONS) }),
]);
export type Answer = z.infer<typeof answer>;

/** An answer that cannot be applied. Its problems go back to the agent. */
export class Refusal extends Error {
  readonly problems: Problem[];

  constructor(...problems: Problem[]) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}

/** Takes the JSON itself, or what a headless agent printed: `interrupt`, a code fence or a remark may be around it. */
export function readAnswer(given: unknown): Answer {
  let read: Answer;
  try {
    const json = typeof given === 'string' && given.slice(given.indexOf('{'), given.lastIndexOf('}') + 1);
    read = validate(answer, json === false ? given : JSON.parse(json));
  } catch (thrown) {
    const { code, error } = errorBody(thrown);
    if (thrown instanceof SyntaxError)
      throw new Refusal({ code: 'bad_json', message: `The answer is not JSON (${error}). Send one JSON object.` });
    throw new Refusal({ code: code === 'too_large' ? code : 'bad_answer', message: error });
  }
  if (read.decision === 'mutate' && Buffer.byteLength(JSON.stringify(read.mutations)) > MAX_MUTATION_BYTES) {
    const message = `The mutations are over ${MAX_MUTATION_BYTES >> 10} KiB. Build less now, and leave hints for the rest.`;
    throw new Refusal({ code: 'too_large', message });
  }
  return read;
}
