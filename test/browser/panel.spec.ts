import axe from 'axe-core';
import {
  clickAt,
  expect,
  html,
  openDemo,
  openSite,
  overlay,
  pick,
  selected,
  sendNote,
  test,
  visit,
} from '../support/browser.ts';

const button = (page, name) => overlay(page).root.getByRole('button', { name, exact: true });
const panel = (page) => overlay(page).root.getByRole('dialog', { name: 'Deixis panel' });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test('the panel lists the notes of every route, with threads, and jumps to each', async ({ page, project }) => {
  project.write({ 'far.html': html('<p style="height:3000px"></p><h1>Far</h1>') });
  const { url } = await openSite(page, project, { 'index.html': html('<h1>Home</h1><button>Soon gone</button>') });
  await sendNote(page, 'body button', 'on a button');
  await sendNote(page, 'h1', 'on <b>home</b>');
  await visit(page, `${url}far.html`);
  await sendNote(page, 'h1', 'far away');
  await expect(overlay(page).pin(3)).toBeVisible();
  await visit(page, url);
  await page.locator('body button').evaluate((element) => element.remove());
  await project.api('POST /notes/3/reply', { agent: 'a', status: 'question', message: 'How far?' });

  await button(page, 'Notes').click();
  await expect(panel(page).locator('section')).toHaveText([
    /^This page2on <b>home<\/b>/,
    /^Not on the page now1on a button/,
    /^\/far.html3far awayQuestion for you/,
  ]);
  await panel(page).getByRole('button', { name: 'far away' }).click();
  await panel(page).getByRole('textbox', { name: 'Reply' }).fill('Very.');
  await press(page, 'Enter');
  await expect.poll(async () => (await project.api('GET /notes/3')).thread.at(-1).message).toBe('Very.');

  await button(page, 'Go to note 3').click();
  await expect(overlay(page).thread).toContainText('How far?');
  await expect(page.locator('h1')).toBeInViewport();
});

test('the person sees the scripts that agents ran, evicts an agent and turns eval off', async ({ page, project }) => {
  await openDemo(page, project);
  await sendNote(page, 'h1', 'bigger');
  await project.api('POST /notes/watch', { agent: 'slow' });
  await button(page, 'Notes').click();
  await button(page, 'Agents').click();
  await project.api('POST /eval', { js: 'return "<img src=x>".length' });
  await expect(panel(page)).toContainText('return "<img src=x>".length');

  await button(page, 'Evict slow').click();
  await expect(overlay(page).pin(1)).toHaveAccessibleName('Note 1: Waiting for an agent');
  expect((await project.request('POST /notes/1/reply', { agent: 'slow', status: 'done', message: 'x' })).status).toBe(
    409,
  );

  await button(page, 'Turn eval off').click();
  await expect(panel(page)).toContainText('Eval is off');
  expect((await project.request('POST /eval', { js: 'return 1' })).status).toBe(403);
});

test('the pill moves and hides, and the hotkey can be changed', async ({ page, project }) => {
  await openDemo(page, project);
  const { pick: pickButton } = overlay(page);
  await pickButton.hover();
  await page.mouse.down();
  await expect(async () => {
    await page.mouse.move(300 + Math.random(), 200, { steps: 3 });
    expect((await pickButton.boundingBox()).y).toBeLessThan(200);
  }).toPass();
  await page.mouse.up();
  await expect(pickButton).toHaveAttribute('aria-pressed', 'false');
  const moved = await pickButton.boundingBox();

  await press(page, 'Alt+p', '?');
  await panel(page).getByRole('button', { name: 'Alt+P' }).click();
  await press(page, 'k', 'Control+Shift+K');
  await button(page, 'Hide').click();
  await press(page, 'Escape', 'Escape');
  await expect(pickButton).toBeHidden();

  await page.reload();
  await expect(overlay(page).root.locator('.project')).not.toBeEmpty();
  await press(page, 'Alt+p');
  await expect(pickButton).toBeHidden();
  await press(page, 'Control+Shift+K');
  expect((await pickButton.boundingBox()).y).toBe(moved.y);
});

test('the whole flow works by keyboard alone', async ({ page, project }) => {
  await openDemo(page, project);
  await press(page, 'Alt+p', 'Tab', 'Tab', 'Space');
  await expect(overlay(page).root.locator('.count')).toHaveText('1');
  await press(page, 'ArrowRight', 'Space', 'Enter');
  await page.keyboard.type('these two');
  await press(page, 'Control+Enter');
  await expect(overlay(page).comment).toBeHidden();
  await press(page, 'n');
  await selected(project, { kind: 'page' });
  await page.keyboard.type('and the page');
  await press(page, 'Enter');
  const { notes } = await project.api('POST /notes/watch', { agent: 'a' });
  expect(notes.map(({ targets }) => targets.map(({ kind, name }) => name || kind))).toEqual([
    ['Profile', 'Plans'],
    ['page'],
  ]);

  await project.api('POST /notes/2/reply', { agent: 'a', status: 'question', message: 'Which part?' });
  await press(page, 'Escape', 'Alt+p', 'l');
  await expect(panel(page)).toBeVisible();
  await press(page, ...Array(6).fill('Tab'), 'Enter');
  await expect(overlay(page).thread.getByRole('textbox')).toBeFocused();
  await page.keyboard.type('All of it.');
  await press(page, 'Enter');
  await expect.poll(async () => (await project.api('GET /notes/2')).thread.at(-1).message).toBe('All of it.');
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in any state, ${colorScheme}`, async ({ page, project }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await openDemo(page, project);
    await page.evaluate(axe.source);
    const audit = async (state) => {
      const { violations, passes } = await page.evaluate("axe.run('deixis-overlay')");
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        state,
      ).toEqual([]);
      expect(passes.map(({ id }) => id)).toContain('button-name');
    };
    await audit('idle');
    await pick(page, page.locator('.plan h3').first());
    await button(page, 'Adjust it live').click();
    await button(page, 'More Size').click();
    await audit('commenting');
    await overlay(page).send.click();
    await project.api('POST /notes/watch', { agent: 'a' });
    await project.api('POST /eval', { js: 'return 1' });
    await project.api('POST /notes/1/reply', { agent: 'a', status: 'question', message: 'Sure?' });
    await expect(overlay(page).thread).toBeVisible();
    await audit('thread');
    await press(page, 'Escape', 'Alt+p');
    await clickAt(page, 'h1', 'Control');
    await page.keyboard.type('held');
    await press(page, 'Control+Enter');
    await page.hover('.lead');
    await audit('picking');
    await press(page, 'l');
    for (const view of ['Notes', 'Agents', 'Keys']) {
      await panel(page).getByRole('button', { name: view, exact: true }).click();
      await audit(view);
    }
  });
}
