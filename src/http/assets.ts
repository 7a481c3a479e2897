import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { lookup } from 'mrmime';
import { DeixisError } from '../protocol/errors.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { send } from './respond.ts';

export async function readAsset(bundle: string, name: string): Promise<Buffer> {
  const content =
    /^[\w-]+\.\w+$/.test(name) && (await readFile(join(PACKAGE_DIR, 'dist', bundle, name)).catch(() => undefined));
  if (!content) throw new DeixisError('not_found', 'Deixis has no such file.', 'Reload the page.');
  return content;
}

/** Sends one of our own built files. Those with a hash in their name never change. */
export async function sendAsset(response: ServerResponse, bundle: string, name: string): Promise<void> {
  const caching = /-[A-Z\d]{8}\./.test(name) ? 'max-age=31536000, immutable' : 'no-store';
  send(response, 200, `${lookup(name)}; charset=utf-8`, await readAsset(bundle, name), { 'cache-control': caching });
}
