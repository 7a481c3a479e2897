import { resolve } from 'node:path';
import { realPath } from '../client/find-project.ts';
import type { SiteSpec } from '../store/site-store.ts';

/** What a user's word for a site means: a path, from `base`. */
export function specFor(target: string, base: string): Pick<SiteSpec, 'kind' | 'target'> {
  return { kind: 'static', target: realPath(resolve(base, target)) };
}
