import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { InstalledProject, tryEverything } from '../support/installed.ts';
import { REPO } from '../support/project.ts';

const SOURCES = {
  'a tarball': (project) => project.pack(),
  // The last commit, and so not what is yet to be committed.
  'a git URL': () => `git+${pathToFileURL(REPO)}#HEAD`,
};

for (const major of [20, 22, 24]) {
  for (const [source, specOf] of Object.entries(SOURCES)) {
    test(`installed from ${source} on Node ${major}`, async ({ page }) => {
      const project = new InstalledProject(join(import.meta.dirname, `node_modules/node-${major}/bin/node`));
      try {
        expect(project.run('node', '--version')).toContain(`v${major}.`);
        project.install(specOf(project));
        await tryEverything(page, project);
      } finally {
        await project.close();
      }
    });
  }
}
