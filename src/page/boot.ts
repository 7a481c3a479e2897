import type { PageConfig } from '../protocol/page-calls.ts';

/** A console call or an uncaught error, as it happened. It is masked when it is read. */
export interface RawLog {
  type: string;
  args: unknown[];
  timestamp: number;
}

export interface RawFailure {
  method: string;
  url: string;
  /** 0 when there was no response, or none that a page may see. */
  status: number;
  timestamp: number;
}

/** The part of a WebSocket that the client uses. */
export interface PageSocket {
  readonly readyState: number;
  onopen: ((event: Event) => unknown) | null;
  onmessage: ((event: MessageEvent) => unknown) | null;
  onclose: ((event: CloseEvent) => unknown) | null;
  send(text: string): void;
  close(): void;
}

/** What the loader sets up before the page's first script, for the rest of the client. */
export interface Boot {
  config: PageConfig;
  servedAt: number;
  /** Taken before the page can wrap or fake them. */
  setTimeout(callback: () => void, ms?: number): number;
  clearTimeout(timer: number | undefined): void;
  requestFrame(callback: () => void): number;
  fetch: typeof fetch;
  openSocket(): PageSocket;
  /** Where the client keeps things, if not in the page's own storage. */
  storage?: Pick<Window, 'localStorage' | 'sessionStorage'>;
  /** In an artifact: its viewer's id as a tab, which outlasts every frame, and the version that it shows. */
  tab?: string;
  version?: string;
  /** Loads an image whatever the page's CSP says, where the way in can. */
  loadImage?(image: HTMLImageElement, url: string): void;
  /** The extension's, until the page has had its chance to bring a client of its own. */
  standIn?: boolean;
  /** Astro's source attributes, which its toolbar takes off. */
  removed: WeakMap<Node, Record<string, string | null>>;
  /** Gets every input event before any listener of the page does. */
  onEvent?(event: Event): void;
  /** Those that the hub has not been told of. */
  reports: (RawLog | RawFailure)[];
  onReport?(): void;
}

export const BOOT_KEY = Symbol.for('deixis');

export function bootOf(view: Window): Boot | undefined {
  return (view as unknown as Record<symbol, Boot>)[BOOT_KEY];
}
