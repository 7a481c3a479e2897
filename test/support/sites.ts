import { createRequire } from 'node:module';
import { join } from 'node:path';
import { REPO } from './project.ts';

/** Loads a package of test/sites, where the tools and real pages for these tests are installed. */
export const requireSite = createRequire(join(REPO, 'test/sites/package.json'));
