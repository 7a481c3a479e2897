// Installs the browsers that are missing: Debian's where we may, else their makers' own builds.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';
import which from 'which';
import { BROWSERS, findBrowser, findFirefox } from './find-browser.js';

const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
const missing = [findBrowser() ? [] : 'chromium', findFirefox() ? [] : 'firefox-esr'].flat();

if (missing.length > 0 && process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', ...missing);
}
if (!findBrowser())
  run(process.execPath, createRequire(import.meta.url).resolve('@playwright/test/cli'), 'install', 'chromium');
if (!findFirefox()) {
  const buildId = await resolveBuildId('firefox', detectBrowserPlatform(), 'stable');
  await install({ browser: 'firefox', buildId, cacheDir: BROWSERS });
}
