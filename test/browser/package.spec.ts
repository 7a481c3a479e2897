import { test } from '@playwright/test';
import { InstalledProject, tryEverything } from '../support/installed.ts';

// `npm run test:package` does the same from a git URL too, and on each Node.
test('the packed tarball works outside the checkout', async ({ page }) => {
  test.slow();
  const project = new InstalledProject();
  try {
    project.install(project.pack());
    await tryEverything(page, project);
  } finally {
    await project.close();
  }
});
