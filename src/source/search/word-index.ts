import { isAscii } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { decode } from '../html-text.ts';
import { freshSince, type PageReader } from '../page-reader.ts';
import { type ProjectFiles, pacer } from '../project-files.ts';
import { signatureOf } from '../source-files.ts';
import { ANY_TAG } from './template-syntax.ts';

/** Larger files are bundles and data dumps. */
const MAX_INDEXED_BYTES = 2 * 1024 * 1024;
const BITS_PER_WORD = 12;
const LESS_THAN = 60;

interface Entry {
  signature: string;
  checkedAt: number;
  /** A Bloom filter of the file's words; one character holds eight bits, which costs less memory than a typed array. */
  bits: string;
}

function isLetter(code: number): boolean {
  if (code < 128) return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);
  return code >= 0xc0 && (code < 0x2000 || code > 0x303f);
}

/** Hashes of a text's words, whatever their case. A tag's name counts both as a word and, with its `<`, as a tag. */
function wordsOf(text: string): Set<number> {
  const words = new Set<number>();
  let hash = 0;
  let start = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (isLetter(code)) {
      hash = Math.imul(hash ^ (code | 32), 0x01000193) + 0x9e37;
      continue;
    }
    if (at > start) words.add(hash >>> 2);
    if (at > start && text.charCodeAt(start - 1) === LESS_THAN) words.add(~hash >>> 2);
    hash = 0;
    start = at + 1;
  }
  return words;
}

function bitOf(word: number, probe: number, size: number): number {
  return ((Math.imul(word, 0x9e3779b1 + 0x632be5aa * probe) >>> 0) / 2 ** 32) * size * 8;
}

const PROBES = [0, 1, 2, 3];

function filterOf(words: Set<number>): string {
  const bytes = Buffer.alloc(Math.ceil((words.size * BITS_PER_WORD) / 8) + 1);
  for (const word of words) {
    for (const probe of PROBES) {
      const bit = bitOf(word, probe, bytes.length);
      bytes[bit >> 3] = (bytes[bit >> 3] as number) | (1 << (bit & 7));
    }
  }
  return bytes.toString('latin1');
}

function mayHold(bits: string, word: number): boolean {
  for (const probe of PROBES) {
    const bit = bitOf(word, probe, bits.length);
    if (!(bits.charCodeAt(bit >> 3) & (1 << (bit & 7)))) return false;
  }
  return true;
}

/** Which files are worth reading for some words. It keeps a few hundred bytes a file, and none of the text. */
export class WordIndex {
  readonly #project: ProjectFiles;
  readonly #entries = new Map<string, Entry>();
  readonly #buffer = Buffer.allocUnsafe(MAX_INDEXED_BYTES + 1);

  constructor(project: ProjectFiles) {
    this.#project = project;
  }

  /** The wanted files that have a tag named in `tags` (any file, if none is), those with the most of the query's rare words first. */
  async rank(
    page: PageReader,
    wanted: (file: string) => boolean,
    query: string,
    tags: string[] = [],
  ): Promise<string[]> {
    const notBefore = freshSince(page);
    const pace = pacer();
    const needed = tags.flatMap((tag) => [...wordsOf(`<${tag}`)].slice(1, 2));
    const files: { file: string; bits: string; score: number }[] = [];
    for (const file of (await this.#project.list(notBefore)).filter(wanted)) {
      let entry = this.#entries.get(file);
      if (!entry || entry.checkedAt <= notBefore) {
        await pace();
        entry = this.#refresh(file);
      }
      const { bits } = entry;
      if (needed.length === 0 || needed.some((word) => mayHold(bits, word))) files.push({ file, bits, score: 0 });
    }
    for (const word of wordsOf(query)) {
      const holders = files.filter(({ bits }) => mayHold(bits, word));
      for (const holder of holders) holder.score += Math.log(1 + files.length / holders.length);
    }
    // Of two files with the same words, the smaller is the likelier to be about them.
    return files.sort((a, b) => b.score - a.score || a.bits.length - b.bits.length).map(({ file }) => file);
  }

  #refresh(file: string): Entry {
    const path = `${this.#project.root}/${file}`;
    const known = this.#entries.get(file);
    const entry = { signature: signatureOf(path), checkedAt: Date.now(), bits: known?.bits ?? '' };
    if (entry.signature !== known?.signature) {
      try {
        entry.bits = filterOf(wordsOf(this.#textOf(path).replace(/<h?[{<$]/g, `<${ANY_TAG} `)));
      } catch {
        // Removed since it was listed, or not ours to read.
        entry.bits = '';
      }
    }
    this.#entries.set(file, entry);
    return entry;
  }

  /** Empty if it is too large. One read into one buffer: with 20,000 files, each call and allocation counts. */
  #textOf(path: string): string {
    const descriptor = openSync(path, 'r');
    try {
      const bytes = this.#buffer.subarray(0, readSync(descriptor, this.#buffer));
      if (bytes.length > MAX_INDEXED_BYTES) return '';
      return isAscii(bytes) ? bytes.toString('latin1') : decode(bytes);
    } finally {
      closeSync(descriptor);
    }
  }
}
