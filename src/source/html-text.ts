import { isUtf8 } from 'node:buffer';
import sniffEncoding from 'html-encoding-sniffer';

/** The encoding that a browser would read this file in. One that declares none is UTF-8 if it can be. */
export function encodingOf(bytes: Buffer): string {
  return sniffEncoding(bytes, { defaultEncoding: isUtf8(bytes) ? 'UTF-8' : 'windows-1252' }).toLowerCase();
}

export function decode(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
