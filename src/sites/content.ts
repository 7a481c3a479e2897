import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Tab } from '../hub/tab.ts';
import type { Pulse } from '../protocol/survey-calls.ts';

/** What a kind of site does with everything outside our own path. */
export interface SiteContent {
  request?(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
  tabJoined?(tab: Tab): Promise<void>;
  /** Refreshes tabs without the usual wait. Gives the test of whether this one, last seen as `before`, has caught up. */
  refreshNow?(tab: Tab, before?: Pulse): (pulse: Pulse) => boolean;
  /** The file behind a URL path, if the site serves files. */
  fileAt?(path: string): string | undefined;
  /** What is served at a path and query, had without the tab's help. */
  read?(path: string): Promise<string | undefined>;
  close?(): void;
}
