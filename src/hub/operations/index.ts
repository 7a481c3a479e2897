import { hubOperations } from './hub-operations.ts';
import { inspectOperations } from './inspect.ts';
import { noteOperations } from './notes.ts';
import { replyOperations } from './reply.ts';
import { siteOperations } from './sites.ts';
import { watchOperations } from './watch.ts';

/** Everything that an agent can ask of the hub. */
export const operations = {
  ...watchOperations,
  ...noteOperations,
  ...replyOperations,
  ...inspectOperations,
  ...siteOperations,
  ...hubOperations,
};

export type Operations = typeof operations;
