import { execFileSync } from 'node:child_process';

/** A process's resident memory. */
export function mebibytes(pid) {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}
