// How much JavaScript a page is given, gzipped: ours as a browser really fetches it, the peers' as a bundler would ship it.
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { servePlain } from '../plain-server.js';
import { inScratch, installed, launchBrowser } from '../scratch.js';
import { usualPage } from '../usual-page.js';

const kilobytes = (files) => files.reduce((sum, file) => sum + gzipSync(file).length, 0) / 1000;

/** Minified, and without React, which the app has anyway. */
async function bundled(name) {
  const stdin = { contents: `export * from '${name}';`, resolveDir: installed() };
  const options = { bundle: true, minify: true, format: 'esm', write: false, external: ['react', 'react-dom'] };
  const { outputFiles } = await build({ stdin, ...options });
  return kilobytes(outputFiles.map(({ contents }) => contents));
}

/** Notes which scripts have arrived when the comment box gets the focus. */
function noteScripts() {
  addEventListener(
    'focusin',
    () => {
      window.arrived ??= performance.getEntriesByType('resource').map(({ name }) => name);
    },
    true,
  );
}

/** What a browser fetches before the page goes on, before the comment box has the focus, and in all. */
async function fetched(browser, url) {
  const page = await browser.newPage();
  const scripts = new Map();
  page.on(
    'response',
    (response) => response.request().resourceType() === 'script' && scripts.set(response.url(), response.body()),
  );
  await page.addInitScript(noteScripts);
  await page.goto(url);
  await page.getByRole('button', { name: 'Pick', exact: true }).waitFor();
  await page.keyboard.press('Alt+p');
  await page.hover('#card-0 h2');
  await sleep(500);
  await page.click('#card-0 h2');
  await page.getByRole('button', { name: 'Adjust it live' }).waitFor();
  await sleep(500);
  const sizeOf = async (urls) => kilobytes(await Promise.all(urls.flatMap((each) => scripts.get(each) ?? [])));
  const all = [...scripts.keys()];
  return {
    blocking: await sizeOf(all.slice(0, 1)),
    toBox: await sizeOf(await page.evaluate('arrived')),
    all: await sizeOf(all),
  };
}

export function measure() {
  return inScratch(async (project) => {
    project.write(usualPage());
    const browser = await launchBrowser(project);
    const plain = await fetched(browser, (await project.serve()).url);
    const app = await fetched(browser, (await project.serve(await servePlain(project))).url);
    const peers = { 'react-grab': await bundled('react-grab'), agentation: await bundled('agentation') };
    const upToBox = (where, { toBox, all }) => ({
      measure: `All JS up to an open comment box, gzip, ${where}`,
      unit: 'kB',
      deixis: toBox,
      peers,
      quoted: { 'ai-annotator': 45 },
      target: '≤ 22',
      met: () => toBox <= 22,
      note: `With what loads once the box is open (its tools, pins, the reader of CSS rules), ${all.toFixed(1)} kB.`,
    });
    return [
      {
        measure: "JS that blocks the page's load, gzip",
        unit: 'kB',
        deixis: plain.blocking,
        quoted: { 'html-live-inspect': 3 },
        floor: 0,
        target: '≤ 2',
        met: ({ deixis }) => deixis <= 2,
      },
      upToBox('a static page', plain),
      upToBox('an app, with the reader of components', app),
    ];
  });
}
