import type { WebSocket } from 'ws';
import { DeixisError } from '../protocol/errors.ts';
import type { PageInfo } from '../protocol/note.ts';
import type { FromPage, PageCalls } from '../protocol/page-calls.ts';
import type { Input, Output, Rpc } from '../protocol/rpc.ts';
import type { Site } from '../sites/site.ts';
import type { PageReader } from '../source/page-reader.ts';

const CALL_TIMEOUT_MS = 10_000;
const TAB_LEFT = 'The tab navigated or closed before it answered. Look at the page, then try again.';

/** A note waits for these reads, so a tab that is busy or reloading gets little time. */
const READ_TIMEOUT_MS = 3000;

async function textOf(answer: Promise<unknown>): Promise<string | undefined> {
  const text = await answer.catch(() => undefined);
  return typeof text === 'string' ? text : undefined;
}

/** A connected page, for one load. A reload makes a new Tab with the same id. */
export class Tab implements PageReader {
  readonly id: string;
  readonly site: Site;
  readonly userAgent: string;
  readonly connectedAt = Date.now();
  readonly closed: Promise<void>;
  page: PageInfo;
  picking = false;
  lastActivity = Date.now();
  lastHumanAt = 0;
  readonly #rpc: Rpc<PageCalls>;
  readonly #socket: WebSocket;

  constructor(hello: FromPage['hello'], site: Site, socket: WebSocket, rpc: Rpc<PageCalls>) {
    this.id = hello.tab;
    this.page = hello.page;
    this.userAgent = hello.userAgent;
    this.site = site;
    this.#rpc = rpc;
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.once('close', () => rpc.close(TAB_LEFT));
  }

  call<Name extends keyof PageCalls>(
    name: Name,
    input: Input<PageCalls[Name]>,
    timeoutMs = CALL_TIMEOUT_MS,
  ): Promise<Output<PageCalls[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== this.#socket.OPEN) throw new DeixisError('disconnected', TAB_LEFT);
      const timer = setTimeout(() => {
        const cause = `Tab ${this.id} did not answer within ${timeoutMs} ms.`;
        reject(
          new DeixisError('timeout', cause, 'It may be busy, paused or showing a dialog; look at it, then try again.'),
        );
      }, timeoutMs);
      this.#rpc
        .call(name, input)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  tell<Name extends keyof PageCalls>(name: Name, input: Input<PageCalls[Name]>): void {
    this.#rpc.tell(name, input);
  }

  async read(url: string, copy: 'loaded' | 'current'): Promise<string | undefined> {
    const own = this.#onOwnSite(url);
    const fromSite = async (): Promise<string | undefined> =>
      own && this.site.content?.read?.(own.pathname + own.search);
    const fromTab = (): Promise<string | undefined> => textOf(this.call('read', { url, copy }, READ_TIMEOUT_MS));
    // Only the browser still has the copy that it loaded; the site is quicker, and no policy of the page stops it.
    if (own && this.site.content?.fileAt) return fromSite();
    return copy === 'loaded' ? ((await fromTab()) ?? fromSite()) : ((await fromSite()) ?? fromTab());
  }

  fileAt(url: string): string | undefined {
    const own = this.#onOwnSite(url);
    return own && this.site.content?.fileAt?.(own.pathname);
  }

  inlineSheet(id: string): Promise<string | undefined> {
    return textOf(this.call('inlineSheet', { id }, READ_TIMEOUT_MS));
  }

  scripts(): Promise<string[]> {
    return this.call('scripts', null).catch(() => []);
  }

  #onOwnSite(url: string): URL | undefined {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    return parsed && this.page.url.startsWith(`${parsed.origin}/`) ? parsed : undefined;
  }

  disconnect(): void {
    this.#socket.terminate();
  }
}
