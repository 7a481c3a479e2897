import { execFileSync } from 'node:child_process';
import { clickAt, connected, expect, html, openSite, overlay, sendNote, test, visit } from '../support/browser.ts';

const PAGE = {
  'index.html': html(
    '<h1>Shop</h1>\n<ul><li>Tea</li><li>Jam</li><li>Rye</li></ul>\n<form action="/"><input name="q"><input type="password" id="pw"><button>Go</button></form>',
  ),
};

test('eval answers for every kind of value, or says clearly why not', async ({ page, project }) => {
  await openSite(page, project, PAGE);
  const run = (js, timeoutMs) => project.api('POST /eval', { js, timeoutMs });
  const cases = [
    ['return 1 + 1', 2],
    ['document.title', 'Test'],
    ['const x = await Promise.resolve(3); return { x }', { x: 3 }],
    ['return new Promise((done) => setTimeout(done, 20, "later"))', 'later'],
    ['return document.querySelector("h1")', { tag: 'h1', selector: 'h1', text: 'Shop' }],
    ['const a = { n: 1 }; a.self = a; return a', { n: 1, self: '[Circular]' }],
    [
      'return [10n, NaN, undefined, new Map([["a", 1]]), new Set([2]), /x/, new Date(0)]',
      ['10n', 'NaN', null, [['a', 1]], [2], '/x/', '1970-01-01T00:00:00.000Z'],
    ],
    [
      'return [__deixis.previewQuery("li"), __HLI__.previewQuery("li["), __deixis.highlight(["li", "h1"], 10)]',
      [3, -1, 4],
    ],
    ['return __deixis.describe("li").text', 'Tea'],
  ];
  for (const [js, result] of cases) expect(await run(js), js).toMatchObject({ ok: true, result });
  expect(await run('throw new TypeError("no")')).toMatchObject({ ok: false, error: 'TypeError: no' });
  expect((await run('return {')).error).toContain('SyntaxError');
  expect((await run('return "x".repeat(10e6)')).error).toContain('Return less');
  expect(await project.request('POST /eval', { js: 'await new Promise(() => {})', timeoutMs: 50 })).toMatchObject({
    status: 504,
    body: { code: 'timeout' },
  });
  expect((await project.request('POST /eval', { js: '1', timeoutMs: 120_001 })).status).toBe(400);
  expect((await (await project.mcp()).text('eval', { js: '"x".repeat(1e5)' })).length).toBeLessThan(8000);
  expect(await project.cli(['eval', 'throw 1'])).toMatchObject({ code: 1 });
});

test('an eval that navigates runs once, and one just after a reload is answered', async ({ page, project }) => {
  await openSite(page, project, PAGE);
  const js =
    'sessionStorage.runs = Number(sessionStorage.runs ?? 0) + 1; location.reload(); await new Promise(() => {})';
  expect(await project.api('POST /eval', { js })).toMatchObject({
    ok: false,
    error: expect.stringContaining('navigated'),
  });
  expect(await project.api('POST /eval', { js: 'return sessionStorage.runs' })).toMatchObject({
    ok: true,
    result: '1',
  });
});

test('eval withholds a password, and works under a strict CSP', async ({ page, project }) => {
  const csp = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; require-trusted-types-for 'script'">`;
  await openSite(page, project, { 'index.html': html('<input type="password"><input id="plain">', csp) });
  await page.locator('[type=password]').fill('hunter2!');
  await page.locator('#plain').fill('visible');
  const js = 'return [...document.querySelectorAll("input")].map((field) => "is " + field.value)';
  expect((await project.api('POST /eval', { js })).result).toEqual(['is [secret]', 'is visible']);
  expect((await project.api('POST /eval', { js: 'return {' })).error).toContain('SyntaxError');
});

test('--no-eval holds for its own site only', async ({ page, context, project }) => {
  await openSite(page, project, PAGE, '--no-eval');
  const [locked] = await project.api('GET /sessions');
  expect(await project.request('POST /eval', { js: '1' })).toMatchObject({ status: 403, body: { code: 'eval_off' } });
  expect((await project.request('POST /inject-js', { code: '1' })).status).toBe(403);
  expect((await project.api('GET /dom?selector=h1')).result.text).toBe('Shop');
  expect(await (await project.mcp()).text('open', { target: '.' })).toContain('eval off');

  await visit(await context.newPage(), (await project.serve()).url);
  expect((await project.api('POST /eval', { js: '1' })).ok).toBe(true);
  expect((await project.request(`POST /sessions/${locked.id}/eval`, { js: '1' })).status).toBe(403);
});

test('an agent does not get eval back by stopping a site and opening it again', async ({ project }) => {
  await project.serve('.', '--no-eval');
  const agent = await project.mcp();
  await agent.text('open', { target: '.', stop: true });
  expect(await agent.text('open', { target: '.' })).toContain('eval off');
});

test('events page with no gap or repeat, across a navigation, and hold nothing typed', async ({ page, project }) => {
  await openSite(page, project, PAGE);
  await page.getByText('Jam').click();
  await page.locator('[name=q]').pressSequentially('quince paste');
  await page.getByRole('button', { name: 'Go' }).click();
  await page.waitForURL(/q=/);
  await connected(page);
  const seen = [];
  for (let since = 0, more = true; more; ) {
    const { events, nextSeq, dropped } = await project.api(`GET /events?since=${since}&limit=2`);
    expect(dropped).toBe(0);
    seen.push(...events);
    [since, more] = [nextSeq, events.length > 0];
  }
  expect(seen.map(({ seq, type, tag }) => `${seq} ${type} ${tag}`.trim())).toEqual([
    '1 navigation',
    '2 click li',
    '3 input input',
    '4 click button',
    '5 submit form',
    '6 navigation',
  ]);
  expect(seen.at(-1).pageUrl).toMatch(/\?q=\[typed]$/);
  await project.api('DELETE /events');
  expect((await project.api('GET /events')).events).toEqual([]);
});

test("the console is heard from the page's first script on, with errors, failed requests and floods", async ({
  page,
  project,
}) => {
  const first = '<script>console.log("first", { a: 1, token: "abc" }); fetch("/nope?api_key=k1"); missing()</script>';
  await openSite(page, project, { 'index.html': html('<img src="gone.png" alt="">', first) });
  await expect
    .poll(async () =>
      (await project.api('GET /network'))
        .map(({ url, status }) => `${new URL(url).pathname}${new URL(url).search} ${status}`)
        .sort(),
    )
    .toEqual(['/gone.png 404', '/nope?api_key=[secret] 404']);
  const agent = await project.mcp();
  const logs = await agent.text('logs');
  expect(logs).toContain('log "first {\\"a\\":1,\\"token\\":\\"[secret]\\"}"');
  expect(logs).toContain('Uncaught ReferenceError: missing is not defined');
  expect(await agent.text('logs')).toMatch(/^Nothing new/);

  await page.evaluate(() => {
    for (let line = 0; line < 3000; line++) console.debug('line', line);
  });
  expect((await agent.text('logs')).length).toBeLessThan(8000);
  const lines = await project.api('GET /console?clear');
  expect([lines.length, lines.at(-1).args]).toEqual([1000, ['line', '2999']]);
  expect(await project.api('GET /console')).toEqual([]);
});

test('the agent points back, previews CSS and asks for a pick', async ({ page, project }) => {
  await openSite(page, project, PAGE);
  const agent = await project.mcp();
  expect(await agent.text('show', { selector: 'li', message: 'These <three>?', css: 'li { color: red }' })).toContain(
    '3 elements',
  );
  await expect(overlay(page).root.locator('.box.agent')).toHaveCount(3);
  await expect(overlay(page).root).toContainText('These <three>?');
  await expect(page.getByText('Tea')).toHaveCSS('color', 'rgb(255, 0, 0)');
  await agent.text('show', { css: '' });
  await expect(page.getByText('Tea')).toHaveCSS('color', 'rgb(0, 0, 0)');

  const asking = agent.text('show', { ask: true, message: 'Which one?' });
  await expect(overlay(page).root.getByRole('alert')).toContainText('Which one?');
  await clickAt(page, page.getByText('Rye'));
  expect(await asking).toContain('li "Rye"');
  await expect(overlay(page).pick).toHaveAttribute('aria-pressed', 'false');

  const declined = project.api('POST /ask', { message: 'And now?' });
  await overlay(page).root.getByRole('button', { name: 'Not now' }).click();
  expect(await declined).toEqual({ targets: [] });
  // The end of one question must not pass for a no to the next.
  const replaced = project.api('POST /ask', { message: 'Anyone?' });
  await expect(overlay(page).root.getByRole('alert')).toContainText('Anyone?');
  expect((await project.request('POST /ask', { message: 'Hello?', timeoutMs: 500 })).status).toBe(504);
  await replaced;
  await agent.text('reply', { status: 'info', message: 'All set' });
  await expect(overlay(page).toasts).toContainText('All set');
});

test('with curl alone: select, read the feedback, inject CSS, take a screenshot, clear', async ({ page, project }) => {
  await openSite(page, project, PAGE);
  const [{ id }] = await project.api('GET /sessions');
  const curl = (path, ...args) =>
    JSON.parse(execFileSync('curl', ['-sS', '--noproxy', '*', ...args, `${project.apiBase}/sessions/${id}${path}`]));
  await sendNote(page, 'h1', 'louder');
  await expect(overlay(page).pin(1)).toBeVisible();
  expect(curl('/select', '-d', '{"mode":"selector","selector":"//li[position()>1]","selectorType":"xpath"}')).toEqual({
    success: true,
    count: 2,
  });
  expect(curl('/feedback?fields=xpath,styles')).toMatchObject([
    {
      index: 1,
      tagName: 'h1',
      comment: 'louder',
      xpath: '/html/body/h1',
      componentData: { componentLocation: 'index.html:5' },
      computedStyles: { fontSize: '32px' },
    },
    { index: 2, textContent: 'Jam' },
    { index: 3, textContent: 'Rye' },
  ]);
  expect(curl('/page-context')).toMatchObject({ title: 'Test', selectionCount: 2, isInspecting: false });
  expect(curl('/inject-css', '-d', '{"css":"h1{color:blue}"}').success).toBe(true);
  expect(curl('/inject-js', '-d', '{"code":"getComputedStyle(document.querySelector(`h1`)).color"}')).toMatchObject({
    success: true,
    result: 'rgb(0, 0, 255)',
  });
  const { url } = curl('/screenshot', '-d', '{"type":"element","selector":"h1"}');
  expect((await fetch(url)).headers.get('content-type')).toBe('image/webp');

  await project.api('POST /notes', { comment: 'not read yet', selector: 'ul' });
  curl('/feedback', '-X', 'DELETE');
  expect((await project.api('GET /notes')).notes.map(({ status }) => status)).toEqual(['done', 'open']);
  expect(curl('/selections').count).toBe(0);
  expect(curl('/dom?selector=li%5B')).toMatchObject({ code: 'bad_input' });
});
