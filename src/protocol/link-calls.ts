import * as z from 'zod';

export const agentName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._:@/-]{0,63}$/u, 'use 1-64 letters, digits, spaces or . _ : @ / -');

/** Every message that a hub client (MCP server, CLI, runner, plugin) may send over its link. */
export const fromLink = {
  hello: z.object({
    agent: agentName.optional(),
    /** Its claims end when this link closes. */
    bound: z.boolean().default(false),
    /** It counts as listening even between its calls of `watch`. */
    listening: z.boolean().default(false),
    /** It keeps the hub from exiting when idle. */
    keepAlive: z.boolean().default(false),
    /** It wants the hub for its own sake, so the hub outlasts its last site. */
    standalone: z.boolean().default(false),
    /** It wants `waiting` messages. */
    subscribe: z.boolean().default(false),
  }),
  run: z.object({
    /** Chosen by the caller, to cancel with. */
    ticket: z.number(),
    operation: z.string(),
    input: z.unknown(),
    as: z.enum(['json', 'text']),
  }),
  /** Stops a call, or gives back what it claimed if its answer has already left. */
  cancel: z.object({ ticket: z.number() }),
};

export type LinkOptions = z.input<typeof fromLink.hello>;

export interface Picture {
  /** Base64. */
  data: string;
  mimeType: string;
}

/** A result as a model or a person reads it. */
export interface Rendered {
  text: string;
  pictures?: Picture[];
  /** The operation ran, and what it reports is a failure (a script that threw, an invalid document). */
  failed?: boolean;
}

export interface LinkHubCalls {
  hello(options: LinkOptions): { protocol: number; root: string; pid: number };
  run(call: z.input<typeof fromLink.run>): unknown;
  cancel(call: z.input<typeof fromLink.cancel>): void;
}

export interface WaitingNote {
  id: number;
  tab: string;
  url: string;
}

export interface LinkClientCalls {
  /**
   * Sent on subscribing, and whenever notes open. `opened` have opened since the last message, and may be claimed
   * already; `notes` still wait; `watched` says that some agent has a `watch` pending.
   */
  waiting(queue: { opened: WaitingNote[]; notes: WaitingNote[]; watched: boolean }): void;
}
