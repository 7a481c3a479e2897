import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../protocol/errors.ts';
import { ensureFolder, JsonFormat, namesIn, storing, writeDurably } from './files.ts';
import { allStateDirs } from './project.ts';

/** Where a project's hub listens. It outlives the process, so saved URLs keep working after a restart. */
export interface Address {
  root: string;
  host: string;
  port: number;
  token: string;
  /** Counts the moves. The highest on disk is the current address. */
  generation: number;
}

const format = new JsonFormat<Address>(
  1,
  ({ root, host, port, token, generation }) =>
    [port, generation].every(Number.isInteger) && [root, host, token].every((text) => typeof text === 'string'),
);

function fileOf(stateDir: string, generation: number): string {
  return join(stateDir, `hub.${generation}.json`);
}

export function lastGeneration(stateDir: string): number {
  const names = namesIn(stateDir);
  return Math.max(0, ...names.map((name) => Number(/^hub\.(\d+)\.json(\.\d+\.damaged)?$/.exec(name)?.[1] ?? 0)));
}

export function readAddress(stateDir: string): Address | undefined {
  return format.read(fileOf(stateDir, lastGeneration(stateDir)));
}

/** Another hub has taken the place of the one at this address. Cheap enough to ask before every write. */
export function isSuperseded(stateDir: string, { generation }: Address): boolean {
  return existsSync(fileOf(stateDir, generation + 1));
}

/** The address of every project that this user has used Deixis in, running or not. */
export function allAddresses(): Address[] {
  return allStateDirs().flatMap((stateDir) => {
    try {
      return readAddress(stateDir) ?? [];
    } catch {
      // Another project's unreadable state is that project's problem.
      return [];
    }
  });
}

/**
 * Of racing starters, exactly one gets `true`: a link fails if its name exists. The port of the winning address
 * then serves as the hub's lock, which the system frees however the hub dies.
 */
export function proposeAddress(stateDir: string, address: Address): boolean {
  ensureFolder(stateDir);
  const scratch = join(stateDir, `${randomUUID()}.tmp`);
  format.write(scratch, address);
  return storing(stateDir, () => {
    try {
      linkSync(scratch, fileOf(stateDir, address.generation));
      return true;
    } catch (thrown) {
      if (hasCode(thrown, 'EEXIST')) return false;
      throw thrown;
    } finally {
      rmSync(scratch);
    }
  });
}

/** The host to connect to for a bind address. */
export function reachableHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return '127.0.0.1';
  return host.includes(':') ? `[${host}]` : host;
}

export function apiBase({ host, port, token }: Address): string {
  return `http://${reachableHost(host)}:${port}/${token}/api`;
}

/** `stop` leaves a mark, so that clients which restart a crashed hub can tell that this one was meant to end. */
export function markStopped(stateDir: string): void {
  writeDurably(join(stateDir, 'stopped'), '');
}

export function clearStopped(stateDir: string): void {
  if (wasStopped(stateDir)) storing(stateDir, () => rmSync(join(stateDir, 'stopped'), { force: true }));
}

export function wasStopped(stateDir: string): boolean {
  return existsSync(join(stateDir, 'stopped'));
}
