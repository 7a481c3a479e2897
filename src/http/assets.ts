import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { lookup } from 'mrmime';
import { DeixisError } from '../protocol/errors.ts';
import type { PageConfig } from '../protocol/page-calls.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { send } from './respond.ts';

export function isAsset(bundle: string, name: string): boolean {
  return /^[\w-]+\.\w+$/.test(name) && existsSync(join(PACKAGE_DIR, 'dist', bundle, name));
}

export async function readAsset(bundle: string, name: string): Promise<Buffer> {
  if (!isAsset(bundle, name)) throw new DeixisError('not_found', 'Deixis has no such file.', 'Reload the page.');
  return readFile(join(PACKAGE_DIR, 'dist', bundle, name));
}

/** Sends one of our own built files. Those with a hash in their name never change. */
export async function sendAsset(response: ServerResponse, bundle: string, name: string): Promise<void> {
  const caching = /-[A-Z\d]{8}\./.test(name) ? 'max-age=31536000, immutable' : 'no-store';
  send(response, 200, `${lookup(name)}; charset=utf-8`, await readAsset(bundle, name), { 'cache-control': caching });
}

export async function sendLoader(response: ServerResponse, config: PageConfig): Promise<void> {
  const loader = `(deixisConfig=>{${await readAsset('page', 'loader.js')}})(${JSON.stringify(config)})`;
  send(response, 200, 'text/javascript; charset=utf-8', loader);
}
