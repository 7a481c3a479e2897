import { KEPT_CONSOLE_LINES } from '../protocol/limits.ts';
import type { Boot, RawFailure, RawLog } from './boot.ts';

/** Listens in on the console, uncaught errors and failed requests, and changes none of them. */
export function tapReports(boot: Boot): void {
  const report = (entry: RawLog | RawFailure): void => {
    // Trimmed in bulk, so that a flood costs the same for each line.
    if (boot.reports.push(entry) > KEPT_CONSOLE_LINES * 2) boot.reports.splice(0, KEPT_CONSOLE_LINES);
    boot.onReport?.();
  };
  const log = (type: string, args: unknown[]): void => report({ type, args, timestamp: Date.now() });
  const fail = (method: string, url: unknown, status: number): void =>
    report({ method, url: String(url), status, timestamp: Date.now() });

  for (const type of ['log', 'info', 'warn', 'error', 'debug'] as const) {
    const original = console[type];
    console[type] = (...args: unknown[]) => {
      log(type, args);
      original.apply(console, args);
    };
  }
  addEventListener('unhandledrejection', (event) => log('error', ['Uncaught (in promise)', event.reason]));
  addEventListener(
    'error',
    (event) => {
      const { src, href } = event.target as HTMLImageElement & HTMLLinkElement;
      if (event.target === window) log('error', ['Uncaught', event.error ?? event.message]);
      else if (src || href) fail('GET', src || href, 0);
    },
    true,
  );

  const pageFetch = fetch;
  window.fetch = (input, init) => {
    const { url = input, method = 'GET' } = (input ?? {}) as Partial<Request>;
    return pageFetch(input, init).then(
      (response) => {
        if (response.status >= 400) fail(init?.method ?? method, url, response.status);
        return response;
      },
      (thrown) => {
        if (thrown?.name !== 'AbortError') fail(init?.method ?? method, url, 0);
        throw thrown;
      },
    );
  };

  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (this: XMLHttpRequest, ...args: Parameters<typeof open>) {
    const done = new AbortController();
    for (const type of ['load', 'error', 'timeout', 'abort']) {
      const onEnd = (): void => {
        if (type === 'load' ? this.status >= 400 : type !== 'abort') fail(args[0], args[1], this.status);
        done.abort();
      };
      this.addEventListener(type, onEnd, { signal: done.signal });
    }
    open.apply(this, args);
  } as typeof open;
}
