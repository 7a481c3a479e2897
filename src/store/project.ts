import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';

export interface Project {
  /** A native real path. */
  root: string;
  name: string;
  id: string;
  /** Where its state lives: outside the project, because dev servers serve and watch that tree. */
  stateDir: string;
}

export function deixisHome(): string {
  return resolve(process.env.DEIXIS_HOME || join(homedir(), '.deixis'));
}

export function shortHash(content: string | Buffer, length = 12): string {
  return createHash('sha256').update(content).digest('hex').slice(0, length);
}

export function projectAt(root: string): Project {
  const id = shortHash(root);
  const name = basename(root) || root;
  return {
    root,
    name,
    id,
    stateDir: join(deixisHome(), 'projects', `${name.replace(/[^\w-]/g, '_').slice(0, 40)}-${id}`),
  };
}

/** The state folder of every project that this user has used Deixis in. */
export function allStateDirs(): string[] {
  const projects = join(deixisHome(), 'projects');
  if (!existsSync(projects)) return [];
  return readdirSync(projects, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(projects, entry.name));
}

/** True for the folder itself too. Both paths must be real paths. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A path as results give it: from the project's root with `/`, or absolute if it lies outside. */
export function projectPath(root: string, path: string): string {
  return (isInside(root, path) ? relative(root, path) : path).replaceAll(sep, '/');
}
