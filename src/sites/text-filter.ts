import { Transform } from 'node:stream';

/**
 * Edits a document as it streams: takes the next piece, and gives what may be sent so far. The text is bytes read as
 * latin1, so whatever a filter leaves alone keeps its encoding.
 */
export type TextFilter = (text: string, last: boolean) => string;

export function filterBytes(filters: TextFilter[], bytes: Buffer, last = true): Buffer {
  return Buffer.from(
    filters.reduce((text, filter) => filter(text, last), bytes.toString('latin1')),
    'latin1',
  );
}

export function filterStream(filters: TextFilter[]): Transform {
  return new Transform({
    transform: (chunk, _encoding, done) => done(null, filterBytes(filters, chunk, false)),
    flush: (done) => done(null, filterBytes(filters, Buffer.alloc(0))),
  });
}
