import { readFileSync } from 'node:fs';
import {
  FILE,
  faultsIn,
  mutation,
  nextJob,
  openArtifact,
  PAGE,
  save,
  showViewer,
  tabTo,
} from '../support/artifacts.ts';
import { expect, html, test } from '../support/browser.ts';
import { lineOf } from '../support/project.ts';

const EXAMPLE = readFileSync('skills/deixis-artifacts/example.html', 'utf8');

test('a note in an artifact names its file and line, also after it has evolved', async ({ page, project }) => {
  const { frame } = await openArtifact(page, project);
  await frame.locator('#hint').click();
  const job = await nextJob(project);
  const view = '<section id="habits">\n<p>One</p>\n<p id="two">Two</p>\n</section>\n';
  await project.api(`POST /jobs/${job.id}/answer`, mutation('before', job.events[0].ref, { html: view }));
  await expect(frame.locator('#habits')).toBeFocused();
  for (const id of ['two', 'spore']) {
    await page.keyboard.press('Alt+p');
    await frame.locator(`#${id}`).click({ force: true });
    await expect(frame.getByRole('textbox', { name: 'Comment' })).toBeFocused();
    await page.keyboard.type('Say more');
    await page.keyboard.press('Enter');
    const { notes, jobs } = await project.api('POST /notes/watch', { agent: 'tester' });
    expect(jobs).toEqual([]);
    expect(notes[0].targets[0].source).toMatchObject({ file: FILE, line: lineOf(project.read(FILE), `id="${id}"`) });
  }
  await project.api('POST /notes/1/claim', { agent: 'tester' });
  project.edit(FILE, '>Two<', '>Two, and more<');
  const { check } = await project.api('POST /notes/1/reply', { agent: 'tester', status: 'done', message: 'Said more' });
  expect(check).toMatchObject({ verdict: 'changed', changes: [{ before: 'Two', after: 'Two, and more' }] });
  await expect(frame.locator('#two')).toHaveText('Two, and more');
  await expect(frame.getByRole('button', { name: 'Note 1:' })).toBeVisible();
  expect(await project.api('POST /eval', { js: 'return document.title' })).toMatchObject({ ok: true, result: 'Test' });
  expect(await project.api('POST /screenshot', { selector: '#two' })).toMatchObject({ success: true });
});

test('a viewer is one tab through quick saves and a reload, and its check knows which version it shows', async ({
  page,
  project,
}) => {
  const withField = (words) => html(`<p id="words">${words}</p><input id="field" aria-label="Field">`);
  const { frame } = await openArtifact(page, project, withField('First'));
  const tabs = async () => (await project.api('GET /sessions')).map(({ id }) => id);
  await expect.poll(tabs).toHaveLength(1);
  const atFirst = await tabs();
  await page.reload();
  await frame.locator('#field').fill('Typed');
  await expect.poll(tabs).toEqual(atFirst);
  const done = async (id, edit) => {
    await project.api('POST /notes', { comment: 'Say more', selector: '#words' });
    await project.api(`POST /notes/${id}/claim`, { agent: 'tester' });
    await edit();
    return (await project.api(`POST /notes/${id}/reply`, { agent: 'tester', status: 'done', message: 'Said' })).check;
  };
  const quickly = await done(1, async () => {
    for (const words of ['Second', 'Third', 'Last']) await save(project, withField(words));
  });
  expect(quickly).toMatchObject({ verdict: 'changed', changes: [{ before: 'First', after: 'Last' }] });
  await expect(frame.locator('#field')).toHaveValue('Typed');
  expect(await tabs()).toEqual(atFirst);
  const check = await done(2, () => project.edit(FILE, 'Last', 'Broken<iframe></iframe>'));
  expect(check).toMatchObject({ verdict: 'unknown', reason: expect.stringContaining('does not show') });
});

test('eval stays off for an artifact when its viewer is reloaded', async ({ page, project }) => {
  const { frame } = await openArtifact(page, project);
  for (const name of ['Notes', 'Agents', 'Turn eval off'])
    await frame.getByRole('button', { name, exact: true }).click();
  await expect(frame.getByText('Eval is off')).toBeVisible();
  await showViewer(page, page.url());
  expect((await project.request('POST /eval', { js: '1' })).status).toBe(403);
});

test('a version that never gets ready is replaced by the next', async ({ page, project }) => {
  const { frame } = await openArtifact(page, project);
  await save(project, html('<h1>Stuck</h1><script>window.stop()</script>'));
  await expect(frame.locator('h1')).toHaveText('Stuck');
  await save(project, html('<h1>Mended</h1>'));
  await expect(frame.locator('h1')).toHaveText('Mended');
});

test('storage works in the sandbox, outlasts a reload, and belongs to one artifact', async ({ page, project }) => {
  const counter = html(`<p id="n"></p><script>
localStorage.setItem('n', Number(localStorage.getItem('n')) + 1); sessionStorage.mark ??= localStorage.n;
n.textContent = JSON.stringify([{ ...localStorage }, sessionStorage.mark]);</script>`);
  const { frame } = await openArtifact(page, project, counter);
  await page.reload();
  await expect(frame.locator('#n')).toHaveText('[{"n":"2"},"1"]');
  await save(project, counter, 'other');
  await page.goto((await project.api('POST /artifacts/other/open')).url);
  await expect(frame.locator('#n')).toHaveText('[{"n":"1"},"1"]');
});

test('by keyboard alone: a hint, the source, the mode, versions, restore and download', async ({ page, project }) => {
  const { frame, status, alert } = await openArtifact(page, project);
  const press = async (control, key = 'Enter', way = 'Tab') => {
    await tabTo(page, control, way);
    await page.keyboard.press(key);
  };
  const button = (name) => page.getByRole('button', { name });
  await press(frame.locator('#hint'));
  await expect(status).toHaveText('No agent attached');
  await expect(alert).toContainText('Your request waits');
  await press(button('Cancel'));
  expect(await nextJob(project, 100)).toBeUndefined();

  await save(project, PAGE.replace('Field notes', 'Owl notes'));
  await expect(frame.locator('h1')).toHaveText('Owl notes');
  project.edit(FILE, '<h1>', '<img src="a.png"><h1>');
  await expect(alert).toContainText('version 2 is shown. Line 6');
  await press(button('Source'), 'Enter', 'Shift+Tab');
  await expect(page.getByRole('region', { name: 'Source of' })).toContainText('<img src="a.png">');
  await press(page.getByLabel('Evolve'), 'End');
  await expect(status).toHaveText('Not evolving');
  await press(button('Versions'));
  await press(page.locator('summary', { hasText: 'v2' }));
  await expect(page.locator('del, ins')).toHaveText(['- <h1>Field notes</h1>', '+ <h1>Owl notes</h1>']);
  await press(page.locator('summary', { hasText: 'v1' }));
  await press(button('Restore version 1'));
  await expect(alert).toBeEmpty();
  expect(project.read(FILE)).toBe(PAGE);
  const download = page.waitForEvent('download');
  await press(button('Download'), 'Enter', 'Shift+Tab');
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(PAGE);
});

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 360],
]) {
  test(`axe finds nothing in the viewer or the example, ${colorScheme} at ${width} px`, async ({ page, project }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 800 });
    const { frame, status, alert } = await openArtifact(page, project, EXAMPLE);
    const audit = async (target = page) => {
      expect(await faultsIn(target)).toEqual([]);
      expect(await target.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await audit();
    await audit(page.frames()[1]);
    await frame.getByText('Show me the code').click();
    await expect(alert).toContainText('Your request waits');
    await audit();
    const { id } = await nextJob(project);
    await project.api(`POST /jobs/${id}/interrupt`);
    await expect(status).toHaveText('Frozen');
    await audit();
    await project.api(`POST /jobs/${id}/fail`);
    await save(project, EXAMPLE.replace('Go further', 'More'));
    await page.getByRole('button', { name: 'Source' }).click();
    await expect(page.getByText('<h2>More</h2>')).toBeVisible();
    await audit();
    await page.getByRole('button', { name: 'Versions' }).click();
    await page.locator('summary').first().click();
    await expect(page.locator('ins')).toBeVisible();
    await audit();
  });
}
