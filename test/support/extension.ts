import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { browserFlags } from '../../scripts/browser-flags.js';
import { findBrowser } from '../../scripts/find-browser.js';
import { EXTENSION_ID } from '../../src/protocol/extension-calls.ts';
import { connected } from './browser.ts';

/** A name that is not loopback, and that leads to this machine all the same. */
export const OUTSIDE_NAME = 'shop.test';

/** A server that knows nothing of Deixis. It serves the project's files, under a CSP except below /lax/. */
export async function plainServer(project) {
  const server = createServer(({ url }, response) => {
    const name = url.replace(/^\/(lax\/)?/, '') || 'index.html';
    if (!url.startsWith('/lax/'))
      response.setHeader('content-security-policy', "default-src 'self'; require-trusted-types-for 'script'");
    response.setHeader('content-type', { css: 'text/css', js: 'text/javascript' }[name.split('.')[1]] ?? 'text/html');
    response.end(name === 'favicon.ico' ? '' : project.read(name));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.onClose(() => server.close().closeAllConnections());
  return server.address().port;
}

/** Chromium, with the extension that `deixis extension` writes for this scratch home. */
export async function browserWithExtension(project) {
  const { path } = await project.json(['extension']);
  const context = await chromium.launchPersistentContext(join(project.scratch, 'profile'), {
    executablePath: findBrowser(),
    args: [`--load-extension=${path}`, `--disable-extensions-except=${path}`, ...browserFlags(OUTSIDE_NAME)],
  });
  project.onClose(() => context.close());
  if (context.serviceWorkers().length === 0) await context.waitForEvent('serviceworker');
  const [page] = context.pages();
  const popup = await context.newPage();
  await popup.goto(`chrome-extension://${EXTENSION_ID}/popup.html`);
  await page.bringToFront();
  return {
    context,
    page,
    popup,
    async enable(name) {
      await popup.getByRole('button', { name: `Enable for ${name}` }).click();
      await connected(page);
    },
    async stopWorker() {
      const devtools = await context.newCDPSession(popup);
      await devtools.send('ServiceWorker.enable');
      await devtools.send('ServiceWorker.stopAllWorkers');
    },
  };
}
