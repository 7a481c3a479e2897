import { acceptFor } from '../core/css-text.ts';
import { MAX_MESSAGE_BYTES } from '../protocol/constants.ts';
import { boot } from './runtime.ts';

const READ_TIMEOUT_MS = 5000;

/** Null for no text, and for one too large for a message, which would cost the tab its socket. */
export function sendable(text: string): string | null {
  return text && new Blob([JSON.stringify(text)]).size < MAX_MESSAGE_BYTES - 1000 ? text : null;
}

/** Fetches a style sheet, script or source map for the hub: from the page's own origin, or a dev server beside it. */
export async function read({ url, copy }: { url: string; copy: 'loaded' | 'current' }): Promise<string | null> {
  try {
    const { origin, hostname } = new URL(url);
    if (origin !== location.origin && !/^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname)) return null;
    const cache = copy === 'loaded' ? 'force-cache' : 'no-cache';
    const response = await boot.fetch(url, {
      cache,
      headers: { accept: acceptFor(url) },
      signal: AbortSignal.timeout(READ_TIMEOUT_MS),
    });
    // A dev server answers an unknown path with the app's page, which is not ours to send.
    if (!response.ok || response.headers.get('content-type')?.includes('html')) return null;
    return sendable(await response.text());
  } catch {
    return null;
  }
}

export function scripts(): string[] {
  const loaded = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const urls = [...document.scripts].map(({ src }) => src);
  urls.push(...loaded.filter(({ initiatorType }) => initiatorType === 'script').map(({ name }) => name));
  return [...new Set(urls)].filter(Boolean);
}
