import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PICTURE_KINDS, type PictureKind } from '../protocol/drive-calls.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { Picture } from '../protocol/link-calls.ts';
import { ensureFolder, FILE_MODE, storing, writeDurably } from './files.ts';

const KEPT_SCREENSHOTS = 200;

/** Safari cannot encode WebP, and gives PNG in its place. */
function typeOf(bytes: Buffer): 'webp' | 'png' {
  if (bytes.toString('latin1', 8, 12) === 'WEBP') return 'webp';
  if (bytes.toString('latin1', 1, 4) === 'PNG') return 'png';
  throw new DeixisError('bad_input', 'That is not a WebP or PNG picture.', 'Take it again.');
}

export function decodePicture(base64: string): Buffer {
  const bytes = Buffer.from(base64, 'base64');
  typeOf(bytes);
  return bytes;
}

/** Notes' pictures, and agents' latest screenshots. */
export class PictureStore {
  readonly #folder: string;
  /** Oldest first. */
  readonly #screenshots: string[];

  constructor(stateDir: string) {
    this.#folder = join(stateDir, 'pictures');
    ensureFolder(this.#folder);
    this.#screenshots = readdirSync(this.#folder)
      .filter((name) => name.startsWith('shot-'))
      .sort();
  }

  static nameOf(note: number, which: PictureKind): string {
    return `note-${note}-${which}.webp`;
  }

  saveForNote(note: number, which: PictureKind, bytes: Buffer): void {
    writeDurably(this.pathOf(PictureStore.nameOf(note, which)), bytes);
  }

  removeForNote(note: number): void {
    for (const which of PICTURE_KINDS) rmSync(this.pathOf(PictureStore.nameOf(note, which)), { force: true });
  }

  /** Gives its name. A screenshot can be taken again, so it is not synced. */
  saveScreenshot(base64: string): string {
    const bytes = Buffer.from(base64, 'base64');
    const name = `shot-${Date.now()}-${randomBytes(3).toString('hex')}.${typeOf(bytes)}`;
    storing(this.#folder, () => writeFileSync(this.pathOf(name), bytes, { mode: FILE_MODE }));
    if (this.#screenshots.push(name) > KEPT_SCREENSHOTS)
      rmSync(this.pathOf(this.#screenshots.shift() ?? ''), { force: true });
    return name;
  }

  removeScreenshotsBefore(time: number): void {
    while (Number(this.#screenshots[0]?.split('-')[1]) < time)
      rmSync(this.pathOf(this.#screenshots.shift() ?? ''), { force: true });
  }

  pathOf(name: string): string {
    return join(this.#folder, name);
  }

  read(name: string): Picture | undefined {
    if (!/^[\w-]+\.(webp|png)$/.test(name) || !existsSync(this.pathOf(name))) return undefined;
    const bytes = readFileSync(this.pathOf(name));
    return { data: bytes.toString('base64'), mimeType: `image/${typeOf(bytes)}` };
  }
}
