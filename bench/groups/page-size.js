// How much JavaScript a page is given, gzipped: ours as a browser really fetches it, the peers' as a bundler would ship it.
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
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

export function measure() {
  return inScratch(async (project) => {
    project.write(usualPage());
    const { url } = await project.serve();
    const page = await (await launchBrowser(project)).newPage();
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
    return [
      {
        measure: "JS that blocks the page's load, gzip",
        unit: 'kB',
        deixis: await sizeOf(all.slice(0, 1)),
        quoted: { 'html-live-inspect': 3 },
        floor: 0,
        target: '≤ 2',
        met: ({ deixis }) => deixis <= 2,
      },
      {
        measure: 'All JS up to an open comment box, gzip',
        unit: 'kB',
        deixis: await sizeOf(await page.evaluate('arrived')),
        peers: { 'react-grab': await bundled('react-grab'), agentation: await bundled('agentation') },
        quoted: { 'ai-annotator': 45 },
        floor: 0,
        target: '≤ 22',
        met: ({ deixis }) => deixis <= 22,
        note: `With what loads once the box is open (its tools, pins, the reader of CSS rules), ${(await sizeOf(all)).toFixed(1)} kB.`,
      },
    ];
  });
}
