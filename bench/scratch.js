import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserFlags } from '../scripts/browser-flags.js';
import { evaluate } from '../scripts/bundle.js';
import { findBrowser } from '../scripts/find-browser.js';

// The tests' scratch project. It is TypeScript, and is bundled to a folder as deep as its own.
export const { CLI, lineOf, REPO, TestProject, until } = await evaluate('test/support/project.ts');

/** Every peer's own switch for usage statistics and update checks. */
export const TELEMETRY_OFF = {
  CI: '1',
  DO_NOT_TRACK: '1',
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
};

/** A browser that reaches this machine and nothing else. */
export const BROWSER = {
  executablePath: findBrowser(),
  args: browserFlags(),
};

export function installed(...path) {
  return join(import.meta.dirname, 'node_modules', ...path);
}

/** Runs `use` in a scratch project with a home of its own, then undoes all that was given to its `onClose`. */
export async function inScratch(use) {
  const project = new TestProject();
  Object.assign(project.env, TELEMETRY_OFF);
  try {
    return await use(project);
  } finally {
    await project.close();
  }
}

export async function launchBrowser(project) {
  const browser = await chromium.launch(BROWSER);
  project.onClose(() => browser.close());
  return browser;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs `use` with a page and a scratch project. */
export function inPage(use) {
  return inScratch(async (project) => {
    const browser = await launchBrowser(project);
    return use(await browser.newPage({ viewport: { width: 1280, height: 800 } }), project);
  });
}
