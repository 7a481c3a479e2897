import { copyFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from './files.ts';

const MAX_LOG_BYTES = 1024 * 1024;
const SCRATCH_KEPT_MS = 3600_000;
/** What a write leaves when a crash cuts it short. It was never acknowledged. */
const SCRATCH = /\.(tmp|\d+)$/;

export function logPath(stateDir: string): string {
  return join(stateDir, 'hub.log');
}

/** The hub holds the log open for appending, so it is emptied in place. One earlier log is kept. */
export function rotateLog(stateDir: string): void {
  const log = logPath(stateDir);
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) <= MAX_LOG_BYTES) return;
  try {
    copyFileSync(log, `${log}.old`);
  } finally {
    truncateSync(log);
  }
}

/** The names of the files in a folder that were last touched before `time`. */
export function filesBefore(folder: string, time: number): string[] {
  return namesIn(folder).filter((name) => {
    const stat = statSync(join(folder, name), { throwIfNoEntry: false });
    return stat?.isFile() && stat.mtimeMs < time;
  });
}

function foldersOf(stateDir: string): string[] {
  return ['', 'notes', 'pictures', 'versions'].map((name) => join(stateDir, name));
}

/** These are never pruned: one may hold a note that the person can still read. */
export function countDamaged(stateDir: string): number {
  const names = foldersOf(stateDir).flatMap(namesIn);
  return names.filter((name) => name.endsWith('.damaged')).length;
}

export function removeScratch(stateDir: string): void {
  for (const folder of foldersOf(stateDir))
    for (const name of filesBefore(folder, Date.now() - SCRATCH_KEPT_MS))
      if (SCRATCH.test(name)) rmSync(join(folder, name), { force: true });
}
