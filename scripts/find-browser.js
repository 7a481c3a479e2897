import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { chromium } from '@playwright/test';
import { Cache } from '@puppeteer/browsers';
import which from 'which';

/** Where Firefox is downloaded to, on a machine that has none. */
export const BROWSERS = resolve(import.meta.dirname, '../node_modules/.cache/browsers');

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', '/Applications/Chromium.app/Contents/MacOS/Chromium'];

/** The path of the Chromium that tests and the benchmark drive, if there is one. */
export function findBrowser() {
  const named = process.env.DEIXIS_BROWSER;
  if (named) {
    const path = which.sync(named, { nothrow: true });
    if (!path) throw new Error(`DEIXIS_BROWSER names ${named}, which is not a program. Fix it, or unset it.`);
    return path;
  }
  const installed = NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return installed ?? (existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined);
}

/** The path of the Firefox that one test drives, if there is one. */
export function findFirefox() {
  const names = ['firefox', 'firefox-esr', '/Applications/Firefox.app/Contents/MacOS/firefox'];
  const [downloaded] = new Cache(BROWSERS).getInstalledBrowsers();
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? downloaded?.executablePath;
}
