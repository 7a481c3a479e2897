import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  type Stats,
} from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { DeixisError, errorBody, hasCode } from '../protocol/errors.ts';

export const FILE_MODE = 0o600;

export function ensureFolder(folder: string): void {
  storing(folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
}

/** None if there is no such folder. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Changes when a file does; for a folder, when an entry is added or removed. */
export function signatureFrom({ ino, size, ctimeMs }: Stats): string {
  return `${ino}:${size}:${ctimeMs}`;
}

/** Runs a write, and turns its failure (a full disk, a read-only folder) into an error that says what to do. */
export function storing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (thrown) {
    const cause = `Could not write ${path} (${errorBody(thrown).error}).`;
    throw new DeixisError('storage', cause, 'Free some disk space or make the folder writable, then try again.');
  }
}

/** Returns once the content and its name are on disk. A crash leaves the old content or the new, never a mix. */
export function writeDurably(path: string, content: string | Buffer, mode = FILE_MODE): void {
  storing(path, () => {
    writeFileAtomic.sync(path, content, { mode });
    // Windows cannot open a folder, and journals the rename itself.
    if (process.platform === 'win32') return;
    const folder = openSync(dirname(path), 'r');
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  });
}

/** One kind of JSON file, with its format version. */
export class JsonFormat<T extends object> {
  readonly #version: number;
  readonly #isWhole: (value: T) => boolean;

  constructor(version: number, isWhole: (value: T) => boolean) {
    this.#version = version;
    this.#isWhole = isWhole;
  }

  encode(value: T): string {
    return JSON.stringify({ format: this.#version, ...value });
  }

  write(path: string, value: T): void {
    writeDurably(path, this.encode(value));
  }

  /** Writes nothing if the file already says so, which lets a hub start on a full disk. */
  update(path: string, value: T): void {
    if (!existsSync(path) || readFileSync(path, 'utf8') !== this.encode(value)) this.write(path, value);
  }

  /** Undefined if the file is missing, or damaged (it is then set aside). A newer format is refused untouched. */
  read(path: string): T | undefined {
    let stored: ({ format: number } & T) | undefined;
    try {
      stored = JSON.parse(readFileSync(path, 'utf8'));
    } catch (thrown) {
      if (hasCode(thrown, 'ENOENT', 'ENOTDIR')) return undefined;
      if (!(thrown instanceof SyntaxError)) {
        throw new DeixisError(
          'storage',
          `Could not read ${path} (${errorBody(thrown).error}).`,
          'Check its permissions.',
        );
      }
    }
    if (stored && stored.format > this.#version) {
      throw new DeixisError(
        'storage',
        `${path} was written by a newer Deixis.`,
        'Upgrade with: npm install deixis@latest',
      );
    }
    if (stored?.format === this.#version && this.#isWhole(stored)) {
      const { format: _format, ...value } = stored;
      return value as T;
    }
    const aside = `${path}.${Date.now()}.damaged`;
    storing(path, () => {
      try {
        renameSync(path, aside);
      } catch (thrown) {
        // Another command has just done so.
        if (!hasCode(thrown, 'ENOENT')) throw thrown;
      }
    });
    console.error(`${path} was damaged, and is set aside as ${aside}.`);
    return undefined;
  }
}
