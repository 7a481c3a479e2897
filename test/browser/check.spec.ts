import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as appTest, VITE } from '../support/apps.ts';
import { connected, expect, html, openSite, overlay, sendNote, test, visit } from '../support/browser.ts';
import { lineOf, until } from '../support/project.ts';
import { requireSite } from '../support/sites.ts';
import { scriptedTab } from '../support/sockets.ts';
import { sendHtml, startUpstream } from '../support/upstream.ts';

const SITE = {
  'index.html': html(
    `<main>
<h1>Shop</h1>
<section class="card">
  <p class="intro">Fresh fruit</p>
  <button class="btn">Buy</button>
</section>
<section class="card">
  <p class="intro">Dry goods</p>
  <button class="btn">Buy</button>
</section>
<button id="count" onclick="this.textContent++">0</button>
<input aria-label="Search">
<dialog><p id="terms">No returns</p></dialog>
</main>`,
    '<link rel="stylesheet" href="style.css"><script src="app.js"></script>',
  ),
  'style.css': `.btn { color: rgb(1, 1, 1); transition: color 2s }
.btn:hover { color: rgb(9, 9, 9) }
.card .intro { color: rgb(2, 2, 2) }
.intro { margin: 0 }
`,
  'app.js': 'console.error("an old complaint");\n',
};
const BUY = '.card:first-of-type .btn';

/** Makes a note, claims it, does the agent's part, and gives the check. */
async function checkOf(project, selector, work) {
  if (selector) await project.api('POST /notes', { comment: 'change this', selector });
  const [{ id }] = (await project.api('POST /notes/watch', { agent: 'a' })).notes;
  await work?.();
  return (await project.api(`POST /notes/${id}/reply`, { agent: 'a', status: 'done', message: 'Done.' })).check;
}

/** Waits for the look at the claim, as any real agent takes long enough to. */
function baselineOf(project, id) {
  return until(() => JSON.parse(readFileSync(join(project.stateDir(), 'notes', `${id}.json`), 'utf8')).baseline);
}

test('edits to text, class, rule and subtree, and a removal, are changes', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const edits = [
    [BUY, 'index.html', 'Buy', 'Order', { what: 'text', before: 'Buy', after: 'Order' }],
    [BUY, 'index.html', '"btn"', '"btn wide"', { what: 'class', before: 'btn', after: 'btn wide' }],
    [BUY, 'style.css', '1, 1, 1', '0, 0, 255', { what: 'color', before: 'rgb(1, 1, 1)', after: 'rgb(0, 0, 255)' }],
    ['input', 'index.html', '<input', '<input maxlength="9"', { what: 'maxlength', before: '(none)', after: '9' }],
    [
      '.intro',
      'style.css',
      'margin: 0',
      'margin: 0; text-indent: 9px',
      { what: 'text-indent', before: '0px', after: '9px' },
    ],
    [
      '.card',
      'index.html',
      '</button>',
      '</button><hr>',
      { what: 'subtree', before: '2 elements', after: '3 elements' },
    ],
    [BUY, 'index.html', /<button.*<hr>/, '', { what: 'element', before: 'button "Order"', after: 'removed' }],
  ];
  for (const [selector, file, from, to, change] of edits) {
    const check = await checkOf(project, selector, () => project.edit(file, from, to));
    expect(check).toMatchObject({ verdict: 'changed', errors: [] });
    expect(check.changes[0]).toEqual(change);
  }
});

test('no edit, an edit to a twin, a mere move and an overridden rule are no change', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const unchanged = (reason) => ({
    verdict: 'unchanged',
    reason: expect.stringMatching(reason),
    changes: [],
    errors: [],
  });
  // The pointer rests on the target at the claim, and has left by the check.
  await sendNote(page, BUY, 'bolder');
  await page.hover(BUY);
  expect(await checkOf(project, undefined, () => page.mouse.move(600, 600))).toEqual(unchanged(/No file/));
  const toTwin = () => project.edit('index.html', /(Dry goods.*)Buy/s, '$1Order');
  expect(await checkOf(project, BUY, toTwin)).toEqual(unchanged(/index.html changed, but the target did not/));
  const moved = () => project.edit('index.html', '<h1>', '<p>News</p>\n<h1>');
  expect(await checkOf(project, BUY, moved)).toEqual(unchanged(/did not/));
  const overridden = () => project.edit('style.css', 'margin: 0', 'margin: 0; color: red');
  expect((await checkOf(project, '.intro', overridden)).reason).toBe(
    'color: red in .intro (style.css:4) is overridden by .card .intro (style.css:3).',
  );
});

test('an edit still counts when its agent has had to claim the note again', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const check = await checkOf(project, BUY, async () => {
    await project.api('POST /notes/1/reply', { agent: 'a', status: 'release' });
    project.edit('index.html', 'Buy', 'Order');
    await expect(page.locator(BUY)).toHaveText('Order');
    await connected(page);
    await project.api('POST /notes/1/claim', { agent: 'a' });
  });
  expect(check.verdict).toBe('changed');
});

test('an error that the edit caused is reported, and an old one is not', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const { errors } = await checkOf(project, BUY, () => {
    project.edit('app.js', /$/, 'missing();');
    project.edit('index.html', '<h1>', '<img src="lost.png" alt=""><h1>');
  });
  expect(errors).toEqual([expect.stringContaining('missing is not defined'), expect.stringContaining('/lost.png')]);
});

test('injected CSS and an eval do not pass for an edit, nor hide one', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const paint = () => project.api('POST /inject-css', { css: '.btn { color: rgb(0, 0, 255) !important }' });
  const reword = () => project.api('POST /eval', { js: 'document.querySelector(".btn").textContent = "Order"' });
  expect(await checkOf(project, BUY, paint)).toMatchObject({ verdict: 'unchanged' });
  await expect(page.locator(BUY)).toHaveCSS('color', 'rgb(1, 1, 1)');
  expect(await checkOf(project, BUY, reword)).toMatchObject({ verdict: 'unchanged' });
  await expect(page.locator(BUY)).toHaveText('Buy');

  await paint();
  const made = await checkOf(project, BUY, () => project.edit('style.css', '1, 1, 1', '0, 0, 255'));
  expect(made.changes).toEqual([{ what: 'color', before: 'rgb(1, 1, 1)', after: 'rgb(0, 0, 255)' }]);

  // The script ran before the claim, so the page differs after the reload though nothing was edited.
  await reword();
  expect((await checkOf(project, BUY)).verdict).not.toBe('changed');
});

test('what cannot be known is unknown', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const unknown = (reason) => ({ verdict: 'unknown', reason: expect.stringMatching(reason) });
  await page
    .locator('dialog')
    .first()
    .evaluate((dialog) => dialog.showModal());
  const closes = () => project.edit('index.html', 'Shop', 'Store');
  expect(await checkOf(project, '#terms', closes)).toMatchObject(unknown(/closed/));

  expect(await checkOf(project, '#count', () => page.click('#count'))).toMatchObject(unknown(/no file of the project/));

  await page.getByLabel('Search').pressSequentially('pears');
  const script = () => project.api('POST /eval', { js: 'document.querySelector("h1").textContent = "x"' });
  expect(await checkOf(project, 'h1', script)).toMatchObject(unknown(/lose what is typed/));
  await expect(page.getByLabel('Search')).toHaveValue('pears');

  expect(await checkOf(project, 'h1', () => page.close())).toMatchObject(unknown(/No tab/));
});

test('text that is typed in a frame is not reloaded away', async ({ page, project }) => {
  await openSite(page, project, {
    'index.html': html(
      '<h1>Shop</h1><iframe srcdoc="<input type=range><textarea oninput=\'this.defaultValue = this.value\'></textarea>"></iframe>',
    ),
  });
  const field = page.frameLocator('iframe').locator('textarea');
  const afterScript = () => checkOf(project, 'h1', () => project.api('POST /eval', { js: '1' }));
  expect(await afterScript()).toMatchObject({ verdict: 'unchanged' });
  await field.pressSequentially('pears');
  expect((await afterScript()).reason).toContain('lose what is typed');
  await expect(field).toHaveValue('pears');
});

test('each thread shows its own pictures, and Escape closes it alone', async ({ page, project }) => {
  const inside = '<p id="a" style="width: 60px">A</p><p id="b" style="width: 500px; margin-top: 500px">B</p>';
  await openSite(page, project, { 'index.html': html(`<dialog>${inside}</dialog>`) });
  await page.evaluate(() => document.querySelector('dialog').showModal());
  for (const selector of ['#a', '#b']) await checkOf(project, selector);
  const { thread, pin } = overlay(page);
  const width = () => thread.getByRole('img', { name: 'After picture' }).evaluate((canvas) => canvas.width);
  await pin(2).click();
  await expect.poll(width).toBeGreaterThan(500);
  await pin(1).press('Enter');
  await expect.poll(width).toBeLessThan(100);
  await page.keyboard.press('Escape');
  await expect(thread).toBeHidden();
  await expect(page.locator('#a')).toBeVisible();
});

test('a clock does not pass for an edit, nor hide one', async ({ page, project }) => {
  const clock = '<p id="clock">Now</p>\n<script>setInterval(() => (clock.textContent = Date.now() % 1e6), 10)</script>';
  await openSite(page, project, { 'index.html': html(`<h1>Shop</h1>\n${clock}`) });
  const checkAfter = async (from, to) => {
    await expect(page.locator('#clock')).toHaveText(/\d/);
    const { id } = await project.api('POST /notes', { comment: 'change this', selector: '#clock' });
    await expect(page.locator('#clock')).not.toHaveText(await page.locator('#clock').innerText());
    return checkOf(project, undefined, async () => {
      await baselineOf(project, id);
      project.edit('index.html', from, to);
    });
  };
  expect(await checkAfter('Shop', 'Store')).toMatchObject({
    verdict: 'unknown',
    reason: 'Its text differs, but was changing by itself before the edit.',
  });
  expect(await checkAfter('<p id', '<p class="big" id')).toMatchObject({ verdict: 'changed' });
});

test('a server template behind the proxy is reloaded, unless that would repeat a POST', async ({ page, project }) => {
  project.write({
    'views/page.njk': html(`<h1 class="title">{{ title }}</h1>
<ul>{% for item in items %}<li class="item">Item {{ item }}</li>{% endfor %}</ul>
<form method="post"><button class="order">Order</button></form>`),
  });
  let posts = 0;
  const upstream = await startUpstream(project, (request, response) => {
    if (request.method === 'POST') posts++;
    const data = { title: 'Shop', items: ['one', 'two'] };
    sendHtml(response, requireSite('nunjucks').renderString(project.read('views/page.njk'), data));
  });
  await visit(page, (await project.serve(upstream.url)).url);
  const edit = (from, to) => () => project.edit('views/page.njk', from, to);

  const check = await checkOf(project, 'li:nth-child(2)', edit('Item {{', 'Article {{'));
  expect(check.changes[0]).toEqual({ what: 'text', before: 'Item two', after: 'Article two' });
  expect(await checkOf(project, 'h1', edit('>Order', '>Buy'))).toMatchObject({ verdict: 'unchanged' });
  expect((await checkOf(project, 'h1', edit(/<h1.*/, ''))).changes).toMatchObject([{ after: 'removed' }]);

  await Promise.all([page.waitForEvent('load'), page.locator('.order').click()]);
  await connected(page);
  expect(await checkOf(project, '.order', edit('>Buy', '>Pay'))).toMatchObject({
    verdict: 'unknown',
    reason: expect.stringContaining('repeat a POST'),
  });
  expect(posts).toBe(1);
});

test('a load that came before the edit is not taken for its arrival', async ({ page, project }) => {
  project.write({ 'page.html': html('<h1>Shop</h1>\n<p>Fresh fruit</p>', '<script src="/webpack/app.js"></script>') });
  const upstream = await startUpstream(project, ({ url }, response) =>
    url === '/' ? sendHtml(response, project.read('page.html')) : response.end(),
  );
  await visit(page, (await project.serve(upstream.url)).url);
  const check = await checkOf(project, 'h1', async () => {
    await baselineOf(project, 1);
    await page.reload();
    await connected(page);
    project.edit('page.html', 'Shop', 'Store');
  });
  expect(check.changes[0]).toEqual({ what: 'text', before: 'Shop', after: 'Store' });
});

test("a second round is not credited with the first one's change", async ({ page, project }) => {
  const { url } = await openSite(page, project, SITE);
  expect(await checkOf(project, 'h1', () => project.edit('index.html', 'Shop', 'Store'))).toMatchObject({
    verdict: 'changed',
  });
  const first = await baselineOf(project, 1);
  await page.goto('about:blank');
  await (await scriptedTab(project, url)).answer(1, 'reply', 'and bigger');
  const check = await checkOf(project, undefined, async () => {
    await until(async () => (await baselineOf(project, 1)).at > first.at);
    await visit(page, url);
  });
  expect(check).toMatchObject({ verdict: 'unknown', reason: 'Nothing was seen of the target before the edit.' });
});

test('a request that fails in a new way is a new error', async ({ page, project }) => {
  project.write({ 'page.html': html('<h1>Shop</h1><script>fetch("/items/404")</script>') });
  const upstream = await startUpstream(project, ({ url }, response) =>
    url === '/'
      ? sendHtml(response, project.read('page.html'))
      : response.writeHead(Number(url.slice(-3)) || 204).end(),
  );
  await visit(page, (await project.serve(upstream.url)).url);
  await expect.poll(async () => JSON.stringify(await project.api('GET /network'))).toContain('/items/404');
  const { errors } = await checkOf(project, 'h1', () => project.edit('page.html', '404', '500'));
  expect(errors).toEqual([expect.stringMatching(/items\/500" 500$/)]);
});

test('the person sees before and after at the pin, and reopens the note with a reply', async ({ page, project }) => {
  await openSite(page, project, SITE);
  const agent = await project.mcp();
  await sendNote(page, BUY, 'say Order');
  await agent.text('watch');
  expect((await agent.call('screenshot', { note: 1 })).content.map(({ type }) => type)).toContain('image');
  project.edit('index.html', '<section', '<section class="card"><button class="btn">Buy</button></section>\n<section');
  project.edit('index.html', /(Fresh fruit.*?)Buy/s, '$1Order');
  expect(await agent.text('reply', { id: 1, status: 'done', message: 'It says Order.' })).toContain(
    'Note 1 is done.\nCheck: changed.\n  text: "Buy" → "Order"',
  );

  const { thread, pin } = overlay(page);
  await pin(1).click();
  const [at, button] = [await pin(1).boundingBox(), await page.getByText('Order', { exact: true }).boundingBox()];
  expect(Math.abs(at.y + at.height - button.y)).toBeLessThan(12);
  await expect(thread).toContainText('The page changed');
  for (const name of ['Before picture', 'After picture'])
    await expect.poll(() => thread.getByRole('img', { name }).evaluate(({ width }) => width)).toBeLessThan(300);

  await thread.getByRole('textbox').fill('and in green');
  await page.keyboard.press('Enter');
  const brief = await agent.text('watch');
  expect(brief).toContain('and in green');
  expect(brief).toContain(`index.html:${lineOf(project.read('index.html'), 'Order')}:3`);
});

appTest('under hot update, a list item is followed, checked and missed, with no reload', async ({ page, makeApp }) => {
  const app = makeApp(['vite', 'jsx', 'vite-react']);
  await app.start(VITE);
  await app.open(page);
  await page.evaluate(() => Object.assign(window, { sameLoad: true }));
  const edit = (from, to) => async () => {
    const before = await page.locator('ul').first().innerHTML();
    app.edit('src/App.tsx', from, to);
    // A dev server that is slow to push, as on a busy machine, would rightly get the tab reloaded.
    await expect.poll(() => page.locator('ul').first().innerHTML()).not.toBe(before);
  };
  const pear = '[aria-label="pear"]';

  expect(await checkOf(app, pear, edit("'apple'", "'fig', 'apple'"))).toMatchObject({ verdict: 'unchanged' });
  const restyled = await checkOf(app, `li:has(${pear})`, edit('className="row"', 'className="line"'));
  expect(restyled.changes).toEqual([{ what: 'class', before: 'row', after: 'line' }]);
  expect((await checkOf(app, pear, edit("'pear', ", ''))).changes).toMatchObject([{ after: 'removed' }]);
  expect((await app.api('GET /notes/1/locate')).targets).toEqual([{ state: 'gone', selector: null }]);
  expect(await page.evaluate(() => window.sameLoad)).toBe(true);

  const closed = await checkOf(app, '[aria-label="plum"]', edit('{FRUIT.map', '{window.isOpen && FRUIT.map'));
  expect(closed).toMatchObject({ verdict: 'unknown', reason: expect.stringContaining('closed') });
});
