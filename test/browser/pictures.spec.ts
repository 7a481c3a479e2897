import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, html, openSite, test, visit } from '../support/browser.ts';
import { difference, inspectPicture } from '../support/pixels.ts';
import { REPO } from '../support/project.ts';

async function shoot(project, body = {}) {
  const shot = await project.api('POST /screenshot', { quality: 1, ...body });
  return { ...shot, bytes: readFileSync(shot.filePath) };
}

/** The browser's own picture, without our pill. */
async function onScreen(page, selector) {
  await page.locator('deixis-overlay').evaluate((host) => host.shadowRoot.querySelector('.stage').hidePopover());
  return (selector ? page.locator(selector) : page).screenshot();
}

test('a real page matches the screen: web fonts on first capture, canvases, and after scrolling', async ({
  page,
  context,
  project,
}) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  project.copy('node_modules/startbootstrap-sb-admin-2');
  await visit(page, `${(await project.serve()).url}cards.html`);
  await page.evaluate(() => document.fonts.ready);
  const first = await shoot(project);
  expect(first.bytes.toString('latin1', 8, 12)).toBe('WEBP');
  expect(first.missing).toEqual([]);
  expect(await difference(context, first.bytes, await onScreen(page))).toBeLessThan(0.005);

  await visit(page, new URL('tables.html', page.url()).href);
  await page.evaluate(() => scrollTo({ top: 200, behavior: 'instant' }));
  await expect(page.locator('.scroll-to-top')).toHaveCSS('opacity', '1');
  expect(await difference(context, (await shoot(project)).bytes, await onScreen(page))).toBeLessThan(0.01);
});

test('oklch, a scrolled container, fixed and sticky parts, a modal, shadow roots and SVG match the screen', async ({
  page,
  context,
  project,
}) => {
  const rows = Array.from(
    { length: 40 },
    (_, row) => `<p style="margin:0;height:40px;background:oklch(0.7 0.15 ${row * 40})">Row ${row}</p>`,
  );
  await openSite(page, project, {
    'index.html': html(`<header style="position:sticky;top:0;height:50px;background:navy"></header>
      <div style="height:300px"></div><div id="list" style="height:200px;width:400px;overflow:auto;padding:10px">${rows.join('')}</div>
      <div id="host"><template shadowrootmode="open"><p style="background:gold;height:60px"><slot></slot></p></template>Slotted</div>
      <svg width="0" height="0"><symbol id="dot" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></symbol></svg>
      <svg width="120" height="120" fill="crimson"><use href="#dot"/></svg>
      <aside style="position:fixed;right:0;top:100px;width:200px;height:200px;background:linear-gradient(red,blue)"></aside>
      <dialog style="width:200px;height:100px;background:lime"></dialog><div style="height:3000px"></div>`),
  });
  await page.evaluate(() => {
    scrollTo(0, 250);
    document.querySelector('#list').scrollTop = 500;
  });
  expect(await difference(context, (await shoot(project)).bytes, await onScreen(page))).toBeLessThan(0.003);
  expect(
    await difference(
      context,
      (await shoot(project, { type: 'element', selector: '#list' })).bytes,
      await onScreen(page, '#list'),
    ),
  ).toBeLessThan(0.01);
  await page.evaluate(() => document.querySelector('dialog').showModal());
  expect(await difference(context, (await shoot(project)).bytes, await onScreen(page))).toBeLessThan(0.003);
});

test('the middle of a long page matches the screen, though what is far from it is left out', async ({
  page,
  context,
  project,
}) => {
  const many = (count, make) =>
    Array.from({ length: count }, (_, at) => make(`background:oklch(0.7 0.15 ${at * 70})`)).join('');
  const parts = {
    flow: many(60, (paint) => `<section><h2 style="margin:23px 0;${paint}">Title</h2><p>Text</p></section>`),
    grid: many(200, (paint) => `<div style="border:3px solid;height:70px;${paint}"></div>`),
    list: many(150, (paint) => `<li style="${paint}">Item</li>`),
    rows: many(150, (paint) => `<tr><td style="border:2px solid;${paint}">Cell</td></tr>`),
  };
  await openSite(page, project, {
    'index.html': html(`<main id="flow">${parts.flow}</main>
      <div id="grid" style="display:grid;grid-template-columns:1fr 2fr 1fr;gap:9px">${parts.grid}</div>
      <ol id="list" style="font-size:20px">${parts.list}</ol>
      <table id="rows" style="width:100%;border-collapse:collapse">${parts.rows}</table>`),
  });
  for (const id of Object.keys(parts)) {
    await page.locator(`#${id}`).evaluate((part) => part.scrollIntoView({ block: 'center' }));
    expect(await difference(context, (await shoot(project)).bytes, await onScreen(page)), id).toBeLessThan(0.01);
  }
});

test.describe('at double density', () => {
  test.use({ deviceScaleFactor: 2 });

  test('both sides of a 10,000 px page stay under 2,000 px', async ({ page, context, project }) => {
    await openSite(page, project, { 'index.html': html('<main style="height:10000px;background:teal"></main>') });
    for (const view of [{}, { type: 'element', selector: 'main' }]) {
      const { width, height } = await inspectPicture(context, (await shoot(project, view)).bytes);
      expect(Math.max(width, height)).toBe(1990);
    }
  });
});

test('what cannot be read is named: a tainted canvas, and a font from an unreadable sheet', async ({
  page,
  project,
}) => {
  const font = readFileSync(
    join(REPO, 'node_modules/startbootstrap-sb-admin-2/vendor/fontawesome-free/webfonts/fa-solid-900.woff2'),
  );
  project.write({
    'other/dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>',
    'other/font.css': `@font-face{font-family:Icons;src:url(data:font/woff2;base64,${font.toString('base64')})}`,
  });
  const other = (await project.serve('other')).url;
  await openSite(page, project, {
    'index.html': html(
      `<p style="font-family:Icons">&#xf004;</p><canvas></canvas><img src="${other}dot.svg" onload="document.querySelector('canvas').getContext('2d').drawImage(this,0,0)">`,
      `<link rel="stylesheet" href="${other}font.css">`,
    ),
  });
  await page.evaluate(() => document.fonts.ready);
  const { missing } = await shoot(project);
  expect(missing).toEqual(expect.arrayContaining(['a canvas that the page may not read', 'the font Icons']));
});

test('a picture does not depend on what was typed, or on what is private', async ({ page, project }) => {
  await openSite(page, project, {
    'index.html':
      html(`<input><input type="password"><textarea></textarea><div contenteditable style="height:30px"></div>
      <p data-deixis-private style="height:30px"><b id="balance"></b></p><p id="mail"></p><p><mark id="part"></mark>@example.com</p>`),
  });
  const pictures = [];
  for (const word of ['AAAAAAAA', 'WWWWWWWW']) {
    for (const field of await page.locator('body').locator('input, textarea, [contenteditable]').all())
      await field.fill(word);
    await page.evaluate((text) => {
      document.querySelector('#balance').textContent = text;
      document.querySelector('#part').textContent = text;
      document.querySelector('#mail').replaceChildren(text, '@example.com');
    }, word);
    pictures.push((await shoot(project)).bytes);
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
  const { colours } = await inspectPicture(page.context(), (await shoot(project, { selector: '#balance' })).bytes, [
    [3, 8],
    [9, 8],
    [15, 8],
    [21, 8],
  ]);
  expect(new Set(colours.map(String)).size).toBe(1);
});

test('under a strict CSP, by MCP', async ({ page, context, project }) => {
  await openSite(page, project, {
    'index.html': html(
      '<div id="box"></div>',
      `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; require-trusted-types-for 'script'"><link rel="stylesheet" href="a.css">`,
    ),
    'a.css': '#box{width:80px;height:40px;background:rgb(0,0,255)}',
  });
  const { content } = await (await project.mcp()).call('screenshot', { selector: '#box' });
  expect(content[0].text).toMatch(/^Tab \w+, 80×40: .*\.webp$/);
  expect(content[1].mimeType).toBe('image/webp');
  const { colours } = await inspectPicture(context, Buffer.from(content[1].data, 'base64'), [[40, 20]]);
  expect(colours[0][2]).toBeGreaterThan(245);
  expect(colours[0][0]).toBeLessThan(10);
});
