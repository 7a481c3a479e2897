import { test as base } from 'vitest';
import { TestProject } from './project.ts';

export const test = base.extend({
  /** A scratch project with one page. */
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  project: async ({}, use) => {
    const project = new TestProject();
    project.write({ 'index.html': '<!doctype html>\n<h1>Shop</h1>\n' });
    await use(project);
    await project.close();
  },
});
