import {
  clickAt,
  connected,
  expect,
  html,
  openDemo,
  openSite,
  overlay,
  pick,
  sendNote,
  test,
  visit,
} from '../support/browser.ts';
import { lineOf } from '../support/project.ts';

test('a note reaches a waiting agent with its line, and the reply shows at the pin', async ({ page, project }) => {
  await openDemo(page, project);
  const agent = await project.mcp('claude');
  const watching = agent.text('watch');
  await expect(overlay(page).root).toContainText(`claude-${agent.pid} is listening`);
  await sendNote(page, '#profile-save', 'make this blue');

  const line = lineOf(project.read('index.html'), 'id="profile-save"');
  expect((await watching).split('\n').slice(0, 5)).toEqual([
    'Note 1 on / (1280×800)',
    'Asks: make this blue',
    'button "Save" in main › section "Profile" › form   #profile-save   (2 of 3 "Save" buttons)',
    `  index.html:${line}:9`,
    `  ${line} | <button id="profile-save" class="button" type="button">Save</button>`,
  ]);
  await expect(overlay(page).pick).toHaveAttribute('aria-pressed', 'false');
  await expect(overlay(page).pin(1)).toHaveAccessibleName(`Note 1: claude-${agent.pid} is on it`);

  await agent.text('reply', { id: 1, status: 'done', message: 'It is <b>blue</b> now.' });
  await expect(overlay(page).thread).toContainText('It is <b>blue</b> now.');
  await overlay(page).thread.getByRole('button', { name: 'Accept' }).click();
  await expect(overlay(page).pin(1)).toHaveCount(0);
});

test('the three Save buttons are told apart', async ({ page, project }) => {
  await openDemo(page, project);
  const lines = project
    .read('index.html')
    .split('\n')
    .flatMap((text, index) => (text.includes('>Save<') ? index + 1 : []));
  for (const [index, landmark] of ['header', 'main › section "Profile" › form', 'footer'].entries()) {
    const button = page.locator('body').getByRole('button', { name: 'Save' }).nth(index);
    await sendNote(page, button, `note ${index}`);
    const { notes } = await project.api('POST /notes/watch', { agent: 'a' });
    const [target] = notes[0].targets;
    expect(target).toMatchObject({
      landmark,
      twins: { index: index + 1, count: 3 },
      source: { file: 'index.html', line: lines[index], via: 'stamp' },
    });
    expect(
      await button.evaluate(
        (element, css) => [...document.querySelectorAll(css)].map((each) => each === element),
        target.selector,
      ),
    ).toEqual([true]);
  }
});

test('the same on a real site', async ({ page, project }) => {
  project.copy('node_modules/startbootstrap-sb-admin-2');
  await visit(page, (await project.serve()).url);
  const agent = await project.mcp();
  await sendNote(page, page.getByText('$215,000'), 'show euros');
  expect(await agent.text('watch')).toContain(`\n  index.html:${lineOf(project.read('index.html'), '$215,000')}:45\n`);
  await agent.text('reply', { id: 1, status: 'question', message: 'At which rate?' });
  await expect(overlay(page).thread).toContainText('At which rate?');

  await overlay(page).thread.getByRole('textbox', { name: 'Reply' }).fill("Today's.");
  await page.keyboard.press('Enter');
  expect(await agent.text('watch')).toContain("(question): At which rate?\nPerson replies: Today's.");
});

test('a selection is published with no note; Ctrl+click toggles and Alt+click clears', async ({ page, project }) => {
  await openDemo(page, project);
  await pick(page, 'h1');
  expect(await project.api('GET /selection')).toMatchObject({ tag: 'h1', text: 'Settings', role: 'heading' });
  expect((await project.cli(['inspect'])).stdout).toContain('h1 "Settings" in main');

  for (const index of [0, 1, 2, 1]) await clickAt(page, page.locator('.plan h3').nth(index), 'Control');
  await expect
    .poll(async () => (await project.api('GET /selections')).selections.map(({ text }) => text))
    .toEqual(['Sprout', 'Orchard']);
  await expect(overlay(page).root.locator('.count')).toHaveText('2');

  await clickAt(page, 'h1', 'Alt');
  await expect.poll(() => project.api('GET /selections')).toEqual({ count: 0, selections: [] });
  expect(await project.api('GET /selection')).toBeNull();
});

test('Escape steps back, and Shift+Enter makes a new line', async ({ page, project }) => {
  await openDemo(page, project);
  await pick(page, 'h1');
  await page.keyboard.type('one');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('two');
  await page.keyboard.press('Escape');
  await expect(overlay(page).comment).toBeHidden();
  await expect(overlay(page).pick).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('Escape');
  await expect(overlay(page).pick).toHaveAttribute('aria-pressed', 'false');

  await overlay(page).pick.click();
  await clickAt(page, 'h1');
  await overlay(page).send.click();
  expect((await project.cli(['watch'])).stdout).toContain('Asks: one\n  > two\n');
});

test('with no agent, the box says what to tell one, and copies the note as a prompt', async ({
  page,
  context,
  project,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openDemo(page, project);
  await pick(page, 'h1');
  await expect(overlay(page).root).toContainText('Watch my Deixis notes');
  await page.keyboard.type('bigger');
  await overlay(page).root.getByRole('button', { name: 'Copy as prompt' }).click();
  await expect(overlay(page).toasts).toContainText('Copied');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain('Asks: bigger');
  expect(copied).toContain(`index.html:${lineOf(project.read('index.html'), '<h1>')}:5`);
});

test('a note that waits while its file is edited gives the line as it is now', async ({ page, project }) => {
  await openDemo(page, project);
  await sendNote(page, '#profile-save', 'later');
  await expect(overlay(page).pin(1)).toBeVisible();
  project.edit('index.html', '<main>', '<main>\n<p>one</p>\n<p>two</p>');
  project.edit(
    'index.html',
    '<button id="profile-save" class="button"',
    '<i></i><button id="profile-save" class="button big"',
  );
  const line = lineOf(project.read('index.html'), 'id="profile-save"');
  expect((await project.api('GET /notes/1')).targets[0].source).toEqual({
    file: 'index.html',
    line,
    column: 16,
    via: 'stamp',
  });

  project.edit('index.html', /<button id="profile-save".*/, '');
  expect((await project.api('GET /notes/1')).targets[0].source).toBeNull();
  // Closing a page in the middle of a reload can hang the browser.
  await expect(page.locator('#profile-save')).toHaveCount(0);
  await connected(page);
});

test('the demo command prints the brief of each note', async ({ page, project }) => {
  const demo = project.spawn(['demo', '--json']);
  const { url, apiBase, siteDir } = JSON.parse(await demo.line());
  project.apiBase = apiBase;
  await visit(page, url);
  await sendNote(page, 'footer button', 'remove this');
  expect(JSON.parse(await demo.line()).brief).toContain(`${siteDir}/index.html:`);
  demo.child.kill('SIGINT');
  expect(await demo.exited).toBe(0);
});

test('inspect stays under 8 kB for a large selection, in a script of three bytes a letter', async ({
  page,
  project,
}) => {
  await openSite(page, project, { 'index.html': html(`<p>${'設定を保存する'.repeat(9)}</p>\n`.repeat(100)) });
  await project.api('POST /select', { selector: 'p' });
  const text = await (await project.mcp()).text('inspect');
  expect(Buffer.byteLength(text)).toBeLessThan(8000);
  expect(text).toMatch(/\(100\):.*The rest is left out.*\nTabs: /s);
});
