import { defineConfig } from '@playwright/test';
import { browserFlags } from './scripts/browser-flags.js';
import { findBrowser } from './scripts/find-browser.js';

export default defineConfig({
  testDir: 'test/browser',
  fullyParallel: true,
  workers: Number(process.env.TEST_WORKERS) || 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 10_000 },
  reporter: 'dot',
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath: findBrowser(),
      args: browserFlags(),
    },
  },
});
