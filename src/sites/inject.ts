import type { IncomingMessage } from 'node:http';
import { LOADER_PATH } from '../protocol/constants.ts';
import { htmlTokenizer } from '../source/html-tokens.ts';

/** A browser is loading a page: by itself, through a service worker, or over plain HTTP, where it names no destination. */
export function isNavigation({ headers }: IncomingMessage): boolean {
  const destination = headers['sec-fetch-dest'] ?? 'empty';
  if (destination === 'empty') return 'upgrade-insecure-requests' in headers;
  return ['document', 'iframe', 'frame'].includes(destination);
}

/** A page is what a browser navigates to. HTML that a script fetches is data, and gets no client. */
export function wantsPage(request: IncomingMessage): boolean {
  const { 'sec-fetch-dest': destination, 'user-agent': agent = '', accept = '' } = request.headers;
  // A tool such as curl is shown what a person would get.
  return isNavigation(request) || (!destination && (!agent.startsWith('Mozilla/') || accept.startsWith('text/html')));
}

export function loaderTag(nonce?: string): string {
  return `<script src="${LOADER_PATH}" data-served="${Date.now()}"${nonce ? ` nonce="${nonce}"` : ''}></script>`;
}

/**
 * Finds where the client goes: after the doctype, `<html>` and `<head>`, and before all else, so the document's mode
 * stays and the page's first script comes after ours. Takes the document in chunks, as it streams.
 */
export class InjectionFinder {
  /** The byte offset, once it is known. */
  offset: number | undefined;
  #seen = '';
  #tag = '';
  readonly #tokenizer = htmlTokenizer({
    onopentagname: (start, end) => {
      this.#tag = this.#seen.slice(start, end).toLowerCase();
      if (this.#tag !== 'html' && this.#tag !== 'head') this.#found(start - 1);
    },
    onopentagend: (end) => {
      if (this.#tag === 'head') this.#found(end + 1);
    },
    ontext: (start, end) => {
      // A byte order mark, which may arrive in pieces.
      const from = this.#seen.startsWith('\xef\xbb\xbf'.slice(0, this.#seen.length)) ? Math.max(start, 3) : start;
      const text = this.#seen.slice(from, end).search(/[^\t\n\f\r ]/);
      if (text >= 0) this.#found(from + text);
    },
  });

  /** A string is bytes read as latin1. */
  write(chunk: Buffer | string): void {
    const text = chunk.toString('latin1');
    this.#seen += text;
    this.#tokenizer.write(text);
  }

  #found(offset: number): void {
    this.offset ??= offset;
    this.#tokenizer.pause();
  }
}

const SCAN_BYTES = 16 * 1024;

export function inject(html: Buffer, tag: string): Buffer {
  const finder = new InjectionFinder();
  for (let at = 0; at < html.length && finder.offset === undefined; at += SCAN_BYTES) {
    finder.write(html.subarray(at, at + SCAN_BYTES));
  }
  const offset = finder.offset ?? html.length;
  return Buffer.concat([html.subarray(0, offset), Buffer.from(tag), html.subarray(offset)]);
}
