import * as z from 'zod';
import type { Claimant } from '../core/lifecycle.ts';
import { clip, printable } from '../core/text.ts';
import { DeixisError } from '../protocol/errors.ts';
import { agentName, type Rendered } from '../protocol/link-calls.ts';
import { validate } from '../protocol/validate.ts';
import type { Context, Operation } from './operation.ts';
import { operations } from './operations/index.ts';
import type { Tab } from './tab.ts';

/** Fields that every operation takes. */
const common = z.object({ agent: agentName.optional(), tab: z.string().max(64).optional() });

export type Caller = Pick<Context, 'hub' | 'asText' | 'signal' | 'link'> & { agent?: Claimant };

export function findOperation(name: string): Operation {
  if (Object.hasOwn(operations, name)) return operations[name as keyof typeof operations] as Operation;
  throw new DeixisError(
    'not_found',
    `This hub has no operation ${clip(name, 40)}.`,
    'Restart it with `deixis stop`, then `deixis start`.',
  );
}

/** The one way into an operation: validate, renew the caller's claims, run, and render if text was asked for. */
export async function dispatch(caller: Caller, operation: Operation, raw: unknown): Promise<unknown> {
  const { hub } = caller;
  const help = `It takes: ${Object.keys(operation.input.shape).join(', ') || 'no fields'}.`;
  const named = validate(common, raw ?? {}, help);
  const input = validate(operation.input, raw ?? {}, help);
  const agent = caller.agent ?? { name: named.agent ?? '', bound: false };
  let chosen: Promise<Tab> | undefined;
  const tab = (): Promise<Tab> => {
    chosen ??= hub.tabs.choose(named.tab, hub.notes.held(agent.name).at(-1)?.tab);
    return chosen;
  };
  const context: Context = { ...caller, agent, tab };
  // Other projects' commands and hubs ask whether this one is there, which must not keep it there.
  if (operation !== operations.health) hub.lastCallAt = Date.now();
  hub.notes.renew(agent.name);
  const result = await operation.run(context, input);
  if (!caller.asText) return result;
  const text = (await operation.text?.(result, context)) ?? JSON.stringify(result ?? null);
  const rendered: Rendered = typeof text === 'string' ? { text } : text;
  return { ...rendered, text: printable(rendered.text) };
}
