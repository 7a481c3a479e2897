import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { browserFlags } from '../../scripts/browser-flags.js';
import { connected, expect, html, openSite, sendNote, test, visit } from '../support/browser.ts';
import { targetOf } from '../support/rules.ts';
import { sendHtml, startUpstream } from '../support/upstream.ts';

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
/** Each page, with the text that it shows and its document mode. */
const PAGES = {
  'latin.html': [
    bytes('<!doctype html><meta charset="windows-1252"><h1>caf', [0xe9, 0x20, 0x80], '</h1>'),
    'café €',
    'CSS1Compat',
  ],
  // The declaration just fits in the 1,024 bytes that browsers look at first.
  'sjis.html': [
    bytes(
      `<!doctype html><head><!--${' '.repeat(960)}--><meta charset="Shift_JIS"><h1>`,
      [0x93, 0xfa, 0x96, 0x7b],
      '</h1>',
    ),
    '日本',
    'CSS1Compat',
  ],
  'bom.html': [bytes('\ufeff<!DOCTYPE html><H1>é</H1>'), 'é', 'CSS1Compat'],
  'quirks.html': [
    bytes('<script>document.write("<h1>" + (Symbol.for("deixis") in window) + "</h1></body>")</script>'),
    'true',
    'BackCompat',
  ],
};

for (const way of ['files', 'a proxy']) {
  test(`encodings and document modes are kept, from ${way}`, async ({ page, project }) => {
    for (const [name, [content]] of Object.entries(PAGES)) project.write({ [name]: content });
    const upstream = await startUpstream(project, ({ url }, response) => sendHtml(response, PAGES[url.slice(1)]?.[0]));
    const site = await project.serve(way === 'files' ? '.' : upstream.url);
    for (const [name, [, text, mode]] of Object.entries(PAGES)) {
      await visit(page, site.url + name);
      expect(await page.evaluate(() => [document.querySelector('h1').textContent, document.compatMode])).toEqual([
        text,
        mode,
      ]);
    }
  });

  test(`ten tabs on one origin all work, from ${way}`, async ({ context, project }) => {
    project.write({ 'index.html': html('<h1>Tab</h1>') });
    const upstream = await startUpstream(project, (_, response) => sendHtml(response, project.read('index.html')));
    const site = await project.serve(way === 'files' ? '.' : upstream.url);
    for (let count = 0; count < 10; count++) await visit(await context.newPage(), site.url);
    const tabs = await project.api('GET /sessions');
    expect(new Set(tabs.map(({ id }) => id)).size).toBe(10);
    for (const { id } of tabs)
      expect((await project.api(`GET /sessions/${id}/dom?selector=h1`)).result.text).toBe('Tab');
  });
}

test('a style sheet is swapped without a reload; a page, a script or an import reloads', async ({ page, project }) => {
  await openSite(page, project, {
    'index.html': html('<h1>One</h1><script src="js/a.js"></script>', '<link rel="stylesheet" href="a%20b.css?v=1">'),
    'a b.css': '@import "deep.css"; h1 { top: 1px }',
    'deep.css': 'h1 { left: 1px }',
    'js/a.js': 'document.title = "first"',
    'other.html': html(''),
  });
  const heading = page.locator('h1');
  await page.evaluate(() => Object.assign(window, { sameLoad: true }));
  project.write({ 'other.html': html('not shown') });
  for (const top of ['2px', '3px']) {
    // As editors save: a new file, renamed into place.
    project.write({ 'saved.tmp': `@import "deep.css"; h1 { top: ${top} }` });
    renameSync(join(project.root, 'saved.tmp'), join(project.root, 'a b.css'));
    await expect(heading).toHaveCSS('top', top);
  }
  await expect(page.locator('link')).toHaveCount(1);
  expect(await page.evaluate(() => window.sameLoad)).toBe(true);

  project.edit('deep.css', '1px', '2px');
  await expect(heading).toHaveCSS('left', '2px');
  project.edit('index.html', 'One', 'Two');
  await expect(heading).toHaveText('Two');
  // As builds write: the whole folder anew.
  rmSync(join(project.root, 'js'), { recursive: true });
  project.write({ 'js/a.js': 'document.title = "second"' });
  await expect(page).toHaveTitle('second');
});

test('a one-file site reloads, and a missing page appears when it is written', async ({ page, project }) => {
  project.write({ 'my page.html': html('<h1>One</h1>') });
  await visit(page, (await project.serve('my page.html')).url);
  project.edit('my page.html', '<h1>One', '\n<h1>Two');
  await expect(page.locator('h1')).toHaveText('Two');
  await connected(page);
  expect((await targetOf(project, 'h1')).source).toMatchObject({ file: 'my page.html', line: 6 });

  for (const path of ['new/later.html', 'soon']) {
    await visit(page, (await project.serve()).url + path);
    project.write({ [path.replace(/(\.html)?$/, '.html')]: html('<h1>Here</h1>') });
    await expect(page.locator('h1')).toHaveText('Here');
  }
});

test('a remote site works in a browser that knows it by another name, and the app never sees the key', async ({
  playwright,
  launchOptions,
  project,
}) => {
  const cookies = [];
  const upstream = await startUpstream(project, ({ headers, url }, response) => {
    cookies.push(`${url} ${headers.cookie} ${headers.referer}`);
    sendHtml(response, html('<h1>Far</h1><img src="a.png">'), { 'set-cookie': 'app=1' });
  });
  const url = new URL((await project.serve(upstream.url, '--host', '0.0.0.0', '--allow-remote')).url);
  url.hostname = 'laptop.test';
  const browser = await playwright.chromium.launch({
    ...launchOptions,
    args: browserFlags('laptop.test'),
  });
  project.onClose(() => browser.close());
  const page = await browser.newPage();
  await visit(page, url.href);
  await sendNote(page, 'h1', 'from afar');
  expect((await project.api('POST /notes/watch', {})).notes[0].comment).toBe('from afar');
  expect(cookies[1]).toContain('app=1');
  expect(cookies.join()).not.toContain('deixis_key');
});
