import { STAMP_ATTRIBUTE } from '../protocol/stamp.ts';
import { encodeStampFile } from '../protocol/stamp-file.ts';
import { htmlTokenizer } from './html-tokens.ts';

const LF = 10;
const CR = 13;

/**
 * Adds to each start tag the place where it is written; every other byte stays. Lines and columns are an editor's:
 * a column counts UTF-16 units, and a byte order mark counts for nothing.
 */
export function stampHtml(bytes: Buffer, encoding: string, file: string, version: string): Buffer {
  const text = bytes.toString('latin1');
  const decoder = new TextDecoder(encoding);
  const opening = ` ${STAMP_ATTRIBUTE}="${encodeStampFile(file)}:`;
  let stamped = '';
  let copied = 0;
  let counted = 0;
  let line = 1;
  let column = 1;

  function countTo(offset: number): void {
    let from = counted;
    let ascii = true;
    for (let i = counted; i < offset; i++) {
      const byte = bytes[i] as number;
      if (byte > 127) ascii = false;
      else if (byte === LF || (byte === CR && bytes[i + 1] !== LF)) {
        line++;
        column = 1;
        from = i + 1;
        ascii = true;
      }
    }
    column += ascii ? offset - from : decoder.decode(bytes.subarray(from, offset)).length;
    counted = offset;
  }

  const tokenizer = htmlTokenizer({
    onopentagname(start, end) {
      countTo(start - 1);
      stamped += `${text.slice(copied, end)}${opening}${line}:${column}@${version}"`;
      copied = end;
    },
  });
  tokenizer.write(text);
  tokenizer.end();
  return Buffer.from(stamped + text.slice(copied), 'latin1');
}
