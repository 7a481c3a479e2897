import type * as z from 'zod';
import type { Claimant } from '../core/lifecycle.ts';
import type { Rendered } from '../protocol/link-calls.ts';
import type { Hub } from './hub.ts';
import type { Tab } from './tab.ts';

/** Who is calling, and for how long. */
export interface Context {
  hub: Hub;
  agent: Claimant;
  /** The result will be read as text, so it has to stay short. */
  asText: boolean;
  /** Aborts when the caller cancels or goes away. For `watch` that counts even just after the answer. */
  signal: AbortSignal;
  /** Aborts when the caller's link closes. REST callers have none. */
  link?: AbortSignal;
  /** The tab that a page operation acts on. */
  tab(): Promise<Tab>;
}

/** One thing that the hub can do. REST, MCP, the CLI and the reference are all maps of these. */
export interface Operation<Schema extends z.ZodObject = z.ZodObject, Result = unknown> {
  summary: string;
  input: Schema;
  readOnly: boolean;
  /** `METHOD /path`; a `:name` in the path is an input field. */
  rest?: `${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`;
  /** It acts on a tab: it takes `tab`, and its route is also under `/sessions/:id`. */
  page?: boolean;
  /** It is an MCP tool, and a CLI command unless it says otherwise. */
  tool?: { positional?: string; cli?: false; destructive?: boolean };
  run(context: Context, input: z.output<Schema>): Result | Promise<Result>;
  text?(result: Result, context: Context): string | Rendered | Promise<string | Rendered>;
}

export function operation<Schema extends z.ZodObject, Result>(
  definition: Operation<Schema, Result>,
): Operation<Schema, Result> {
  return definition;
}

/** A result that REST sends as it is, and not as JSON. */
export class Bytes {
  readonly type: string;
  readonly body: Buffer;

  constructor(type: string, body: Buffer) {
    this.type = type;
    this.body = body;
  }
}
