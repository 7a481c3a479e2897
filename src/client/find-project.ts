import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { DeixisError } from '../protocol/errors.ts';
import { type Address, allAddresses, apiBase } from '../store/address.ts';
import { isInside, type Project, projectAt } from '../store/project.ts';
import { probe } from './probe.ts';

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    throw new DeixisError(
      'not_found',
      `There is no folder or file at ${resolve(path)}.`,
      'Check the path, or create it first.',
    );
  }
}

/** A project lets its pages name any source file in it, which is too much for these two. */
function isTooWide(folder: string): boolean {
  return dirname(folder) === folder || (existsSync(homedir()) && folder === realPath(homedir()));
}

function workTreeOf(folder: string): string | undefined {
  if (isTooWide(folder)) return undefined;
  return existsSync(join(folder, '.git')) ? folder : workTreeOf(dirname(folder));
}

/** The hubs that answer, among those whose project passes `test`; the deepest project first. */
export async function runningHubs(test: (root: string) => boolean): Promise<Address[]> {
  const known = allAddresses().filter(({ root }) => test(root));
  const alive = await Promise.all(known.map((address) => probe(apiBase(address))));
  return known.filter((_, index) => alive[index]).sort((a, b) => b.root.length - a.root.length);
}

/** `root` if given; else the git work tree that holds `near`; else a running hub's project that does; else `near`. */
export async function findProject(root: string | undefined, near = process.cwd()): Promise<Project> {
  const path = realPath(root ?? near);
  const isFolder = statSync(path).isDirectory();
  if (root !== undefined) {
    if (isFolder) return projectAt(path);
    throw new DeixisError('bad_input', `${path} is not a folder.`, "Give --root the project's folder.");
  }
  const folder = isFolder ? path : dirname(path);
  const found =
    workTreeOf(folder) ?? (await runningHubs((each) => isInside(each, folder) && !isTooWide(each)))[0]?.root;
  if (found || !isTooWide(folder)) return projectAt(found ?? folder);
  throw new DeixisError(
    'bad_input',
    `${folder} is too wide to be a project.`,
    "Run this in the project's folder, or name it with --root.",
  );
}
