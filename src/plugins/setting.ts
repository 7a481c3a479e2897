import { resolve } from 'node:path';
import { findProject } from '../client/find-project.ts';
import type { Project } from '../store/project.ts';
import type { DeixisOptions } from './options.ts';

export function projectOf(folder: string, { root }: DeixisOptions): Promise<Project> {
  return findProject(root && resolve(folder, root), folder);
}

/** Test runners start dev servers too, and stamps would end up in their snapshots. */
export function underTestRunner(): boolean {
  const { VITEST, JEST_WORKER_ID, NODE_ENV } = process.env;
  return !!VITEST || NODE_ENV === 'test' || (!!JEST_WORKER_ID && NODE_ENV !== 'development');
}
