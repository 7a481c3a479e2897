import type { IncomingMessage } from 'node:http';
import { LOADER_PATH } from '../protocol/constants.ts';
import { htmlTokenizer } from '../source/html-tokens.ts';

/** A page is what a browser navigates to. HTML that a script fetches is data, and gets no client. */
export function wantsPage(request: IncomingMessage): boolean {
  const destination = request.headers['sec-fetch-dest'];
  return destination === undefined || ['document', 'iframe', 'frame'].includes(destination);
}

export function loaderTag(): string {
  return `<script src="${LOADER_PATH}" data-served="${Date.now()}"></script>`;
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
      const from = start === 0 && this.#seen.startsWith('\xef\xbb\xbf') ? 3 : start;
      const text = this.#seen.slice(from, end).search(/[^\t\n\f\r ]/);
      if (text >= 0) this.#found(from + text);
    },
  });

  write(chunk: Buffer): void {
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
