import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connected, expect, html, openSite, overlay, pick, sendNote, test, visit } from '../support/browser.ts';
import { TestProject } from '../support/project.ts';

const FILES = { 'index.html': html('<h1>Plans</h1>\n<p>Two of them.</p>\n<button id="buy">Buy</button>') };
const comments = async (project) => (await project.api('GET /notes')).notes.map(({ comment }) => comment);
const offline = (page) => expect(overlay(page).root.locator('.presence')).toHaveAttribute('data-status', 'away');

test('kill -9 around Send loses and duplicates no note, and the tab and the MCP server carry on', async ({
  page,
  project,
}) => {
  await openSite(page, project, FILES);
  await page.evaluate(() => Object.assign(window, { sameLoad: true }));
  const agent = await project.mcp();
  // From before the note leaves the page to after it has been claimed; null kills before Enter.
  const delays = [null, 0, 2, 5, 10, 40];
  for (const [at, delay] of delays.entries()) {
    const { pid } = await project.api('GET /status');
    await pick(page, '#buy');
    await page.keyboard.type(`note ${at + 1}`);
    if (delay === null) process.kill(pid, 'SIGKILL');
    else setTimeout(() => process.kill(pid, 'SIGKILL'), delay);
    const watching = agent.text('watch');
    await page.keyboard.press('Enter');
    expect(await watching).toContain(`Note ${at + 1} on / (1280×800)\nAsks: note ${at + 1}\n`);
    await expect.poll(() => project.hubProcesses()).not.toContain(pid);
    expect(await agent.text('reply', { id: at + 1, status: 'dismissed' })).toBe(`Note ${at + 1} is dismissed.`);
    await expect(overlay(page).pin(at + 1)).toHaveAccessibleName(/Dismissed/i);
  }
  expect(await comments(project)).toEqual(delays.map((_, at) => `note ${at + 1}`));
  expect(await page.evaluate(() => window.sameLoad)).toBe(true);
});

test('a note whose answer never reached the page is sent again, and is one note', async ({ page, project }) => {
  let cut = false;
  await page.routeWebSocket(/__deixis/, (socket) => {
    socket.connectToServer().onMessage((message) => {
      if (cut || !message.includes('bigger')) return socket.send(message);
      cut = true;
      socket.close();
    });
  });
  await openSite(page, project, FILES);
  await sendNote(page, 'h1', 'bigger');
  await expect(overlay(page).pin(1)).toBeVisible();
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toContain('outbox');
  expect([cut, await comments(project)]).toEqual([true, ['bigger']]);
});

test('resolved stays resolved, after a reload and a restart', async ({ page, project }) => {
  await openSite(page, project, FILES);
  await sendNote(page, 'h1', 'bigger');
  const agent = await project.mcp();
  await agent.text('watch');
  await agent.text('reply', { id: 1, status: 'done', message: 'Bigger now.' });
  await page.reload();
  await expect(overlay(page).pin(1)).toHaveAccessibleName(/Done/i);
  await project.killHub();
  expect(await agent.text('watch', { timeoutMs: 0 })).toMatch(/^No note yet/);
  await page.reload();
  await expect(overlay(page).pin(1)).toHaveAccessibleName(/Done/i);
});

test('an edit that reloads the page leaves a half-typed comment and its target', async ({ page, project }) => {
  await openSite(page, project, FILES);
  await sendNote(page, 'h1', 'add a subtitle');
  await pick(page, '#buy');
  await page.keyboard.type('make it ');
  project.edit('index.html', '</h1>', '</h1>\n<h2>For all</h2>\n<button>Try</button>');
  await expect(page.getByText('For all')).toBeVisible();
  await expect(overlay(page).comment).toBeFocused();
  await page.keyboard.type('green\n');
  await expect(overlay(page).pin(2)).toBeVisible();
  expect(await project.api('GET /notes/2')).toMatchObject({
    comment: 'make it green',
    targets: [{ id: 'buy', source: { line: 9 } }],
  });
});

test('two agents, three tabs and a work tree do not disturb each other', async ({ page, context, project }) => {
  const { url } = await openSite(page, project, FILES);
  const second = await context.newPage();
  await visit(second, `${url}?second`);
  // As the browser's "Duplicate" does, this copies the tab's session storage.
  const [third] = await Promise.all([context.waitForEvent('page'), page.evaluate(() => void open('/?third'))]);
  await connected(third);
  const sessions = await project.api('GET /sessions');
  const idOf = (search) => sessions.find((tab) => new URL(tab.url).search === search).id;
  expect(new Set(['', '?second', '?third'].map(idOf)).size).toBe(3);

  project.write({ '.trees/fix/.git': 'gitdir: ../../.git/worktrees/fix' });
  const cwd = join(project.root, '.trees/fix');
  project.onClose(() => project.cli(['stop'], { cwd }));
  const [ada, bob, far] = await Promise.all([project.mcp('ada'), project.mcp('bob'), project.mcp('far', { cwd })]);
  const watching = [ada, bob].map((agent) => agent.text('watch'));
  await expect(overlay(page).root).toContainText(/listening/);
  await expect.poll(async () => (await project.api('GET /status')).agents.filter((a) => a.listening).length).toBe(2);
  await sendNote(page, 'h1', 'one');
  await sendNote(second, '#buy', 'two');
  const briefs = await Promise.all(watching);
  expect(briefs.map((brief) => brief.match(/Asks: .*/g)).sort()).toEqual([['Asks: one'], ['Asks: two']]);
  const [first, other] = briefs[0].includes('Asks: one') ? [ada, bob] : [bob, ada];
  await expect(overlay(page).pin(1)).toHaveAccessibleName(new RegExp(`-${first.pid} is on it`));
  await expect(overlay(second).pin(2)).toHaveAccessibleName(new RegExp(`-${other.pid} is on it`));
  expect(await other.text('reply', { id: 1, status: 'done' })).toMatch(new RegExp(`held by \\w+-${first.pid}`));

  // Each works in the tab of its own note, wherever the person has gone since.
  await pick(third, 'h1 + p');
  const js = 'location.search';
  expect(await first.text('eval', { js })).toBe(`Tab ${idOf('')}: ""`);
  expect(await other.text('eval', { js })).toBe(`Tab ${idOf('?second')}: "?second"`);
  await first.text('show', { css: 'h1 { color: red }' });
  await other.text('show', { css: 'h1 { font-size: 9px }', tab: idOf('') });
  await other.text('show', { css: '', tab: idOf('') });
  await expect(page.locator('h1')).toHaveCSS('font-size', '32px');
  await expect(page.locator('h1')).toHaveCSS('color', 'rgb(255, 0, 0)');
  await expect(second.locator('h1')).toHaveCSS('color', 'rgb(0, 0, 0)');
  await first.text('reply', { id: 1, status: 'done' });
  await expect(overlay(third).comment).toBeFocused();
  expect(await first.text('inspect')).toContain(`Selected in tab ${idOf('?third')} (1):\np "Two of them."`);
  expect(await project.api('GET /notes/2')).toMatchObject({ status: 'claimed' });

  expect(await far.text('notes')).toMatch(/^No notes/);
  expect(await far.text('watch', { timeoutMs: 0 })).toContain(`Another project's hub has tabs: ${project.root}.`);
});

test('an unsent note outlasts its tab, and goes to its own project when another has had the port', async ({
  page,
  context,
  project,
}) => {
  const { url } = await openSite(page, project, FILES);
  await project.json(['stop']);
  await offline(page);
  await sendNote(page, 'h1', 'for the first');
  await expect(overlay(page).toasts).toContainText('Not sent yet');

  const other = new TestProject('other');
  project.onClose(() => other.close());
  other.write(FILES);
  await other.serve('.', '--port', new URL(url).port);
  await expect(overlay(page).root).toContainText('another project');
  await page.close();
  const next = await context.newPage();
  await visit(next, url);
  await sendNote(next, 'h1 + p', 'for the second');
  await expect(overlay(next).pin(1)).toBeVisible();
  expect(await comments(other)).toEqual(['for the second']);

  await other.json(['stop']);
  await project.json(['start']);
  await visit(next, url);
  await expect.poll(() => comments(project)).toEqual(['for the first']);
});

test('while the hub cannot write, the page says so and keeps the note', async ({ page, project }) => {
  await openSite(page, project, FILES);
  const undo = project.breakFolder('notes');
  await sendNote(page, 'h1', 'bigger');
  await expect(overlay(page).toasts).toContainText(/Not sent yet: Could not write .* Free some disk space/);
  expect(await comments(project)).toEqual([]);
  undo();
  await expect(overlay(page).pin(1)).toBeVisible();
  expect(await comments(project)).toEqual(['bigger']);
});

test('no element is too long, deep or odd for its note to be taken', async ({ page, project }) => {
  const long = 'word-'.repeat(1000);
  const attributes = Array.from({ length: 300 }, (_, at) => `a${at}="${long}"`).join(' ');
  const deep = `${'<div><div></div>'.repeat(300)}<b odd>Deep</b>${'</div>'.repeat(300)}`;
  await openSite(page, project, {
    'index.html': html(
      `<section aria-label="${long}"><p odd id="${long}" class="${'c '.repeat(500)}${long}" ${attributes}>${'😀'.repeat(3000)}</p></section>
      <x-${long} odd role="${long}" data-testid="${long}" title="${long}"><y-${long}>Tag</y-${long}></x-${long}>
      <input odd type="${long}" name="${long}" placeholder="${long}"> ${deep} ${deep}`,
      `<style>[odd], .${long} { font-family: "${long}"; --${long}: 1; background: url(${long}) }</style>`,
    ),
  });
  await page.evaluate((text) => {
    document.title = text;
    history.pushState(null, '', `/${text}?${text}=1`);
  }, long);
  const odd = await page.locator('[odd]').all();
  for (const [at, element] of odd.entries()) {
    await sendNote(page, element, `note ${at}`);
    await expect.poll(() => comments(project)).toContain(`note ${at}`);
  }
  const agent = await project.mcp();
  for (const _ of odd) expect((await agent.text('watch')).length).toBeLessThan(3000);
});

test("a form whose fields are named like the form's own properties takes notes", async ({ page, project }) => {
  const fields = ['children', 'labels', 'attributes', 'id', 'style'].map((name) => `<input name="${name}">`);
  const form = `<style>#f { color: red }</style><form id="f" style="margin: 1px">${fields.join('')}
<p><b>Guests</b></p>
<p><b>Rooms</b></p></form>`;
  await openSite(page, project, { 'index.html': html(form) });
  await sendNote(page, page.getByText('Rooms'), 'bolder');
  await expect.poll(() => comments(project)).toEqual(['bolder']);
  expect((await project.api('GET /notes/1')).targets[0].source).toMatchObject({ line: 7, column: 4 });
  expect((await project.api('GET /dom?selector=form')).result).toMatchObject({
    childrenCount: 7,
    rules: [{ selector: 'element.style' }, { selector: '#f' }],
  });
});

test('a comment stays in its box if its target cannot be described', async ({ page, project }) => {
  await openSite(page, project, FILES);
  await page.locator('h1').evaluate((heading) => Object.assign(heading, { getAttributeNames: undefined }));
  await pick(page, 'h1');
  await page.keyboard.type('bigger\n');
  await expect(overlay(page).toasts).toContainText('Deixis hit an error');
  await expect(overlay(page).comment).toHaveValue('bigger');
});

test('a reply that the hub will never take is back in its box', async ({ page, project }) => {
  await openSite(page, project, FILES);
  await sendNote(page, 'h1', 'bigger');
  await overlay(page).pin(1).click();
  const reply = overlay(page).thread.getByRole('textbox', { name: 'Reply' });
  const words = 'x'.repeat(20_001);
  await reply.fill(words);
  await reply.press('Enter');
  await expect(overlay(page).toasts).toContainText('Not sent: ');
  await expect(reply).toHaveValue(words);
});

test('inspect needs no room on the disk', async ({ page, project }) => {
  await openSite(page, project, FILES);
  writeFileSync(join(project.stateDir(), 'versions'), '');
  await pick(page, '#buy');
  expect((await project.cli(['inspect'])).stdout).toContain('index.html:7:1');
});
