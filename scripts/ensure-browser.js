// Installs a browser if there is none: Debian's where we may, else Playwright's own build.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import which from 'which';
import { findBrowser } from './find-browser.js';

const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });

if (!findBrowser()) {
  if (process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-y', '-qq', 'chromium');
  } else {
    run(process.execPath, createRequire(import.meta.url).resolve('@playwright/test/cli'), 'install', 'chromium');
  }
}
