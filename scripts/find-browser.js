import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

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
