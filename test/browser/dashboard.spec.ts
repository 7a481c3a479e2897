import { faultsIn, PAGE, save, tabTo } from '../support/artifacts.ts';
import { expect, html, openSite, sendNote, test } from '../support/browser.ts';

const MARKUP = '<img src=x onerror="document.title=1">';

async function openBoth(page, project) {
  await openSite(page, project, { 'index.html': html('<button id="save">Save</button>') });
  const dashboard = await page.context().newPage();
  const { url } = await project.json(['dashboard']);
  await dashboard.goto(url);
  const part = (name) => dashboard.getByRole('region', { name });
  await expect(part('Notes')).toContainText('No notes yet');
  return { dashboard, part, url };
}

test('it follows the hub live, and works by keyboard alone', async ({ page, project }) => {
  const { dashboard, part } = await openBoth(page, project);
  const press = async (name) => {
    await tabTo(dashboard, dashboard.getByRole('button', { name }));
    await dashboard.keyboard.press('Enter');
  };
  await expect(part('Sites').getByRole('link')).toHaveAttribute('href', page.url());
  await expect(part('Tabs')).toContainText('Test');
  const watching = project.api('POST /notes/watch', { agent: 'tester' });
  await expect(part('Agents')).toContainText('testerListening');
  await sendNote(page, '#save', MARKUP);
  await watching;
  await expect(part('Agents')).toContainText('Working on note 1');

  await press(MARKUP);
  await project.api('POST /notes/1/reply', { agent: 'tester', status: 'question', message: `Which? ${MARKUP}` });
  await expect(dashboard.getByRole('list', { name: 'Messages' })).toContainText(`Which? ${MARKUP}`);
  await expect(part('Notes')).toContainText('index.html:5:1');
  await expect(dashboard).toHaveTitle('(1) project · Deixis');
  await tabTo(dashboard, dashboard.getByRole('textbox', { name: 'Reply' }));
  await dashboard.keyboard.type('Call it Keep\n');
  const { notes } = await project.api('POST /notes/watch', { agent: 'tester' });
  expect(notes[0].thread.at(-1)).toMatchObject({ from: 'person', message: 'Call it Keep' });
  project.edit('index.html', '>Save<', '>Keep<');
  await project.api('POST /notes/1/reply', { agent: 'tester', status: 'done', message: 'Renamed' });
  await press('Accept');
  await expect(dashboard.getByRole('button', { name: 'Accept' })).toBeHidden();

  await save(project, PAGE.replace('Test', 'Owls'));
  const opened = page.context().waitForEvent('page');
  await press(/^Owls/);
  await expect((await opened).frameLocator('iframe').locator('h1')).toHaveText('Field notes');
  await press('Remove Owls');
  expect((await project.api('GET /artifacts')).artifacts).toHaveLength(1);
  await press('Remove for good');
  await expect((await opened).getByRole('heading')).toHaveText('This artifact has been removed');
});

test('its link works once, and its key outlasts a reload and a restart', async ({ page, project, browser }) => {
  const { dashboard, url } = await openBoth(page, project);
  expect(dashboard.url()).toBe(url.split('#')[0]);
  const stranger = await browser.newPage();
  await stranger.goto(url);
  await expect(stranger.getByRole('heading')).toHaveText('This link has been used, or has expired');
  expect(await faultsIn(stranger)).toEqual([]);
  await stranger.close();

  await dashboard.reload();
  await expect(dashboard.getByRole('status')).toHaveText('Live');
  await project.killHub();
  await expect(dashboard.getByRole('status')).toHaveText('Offline');
  await project.json(['start']);
  await save(project, PAGE);
  await expect(dashboard.getByRole('region', { name: 'Artifacts' })).toContainText('Test');
  expect(await page.context().cookies()).toEqual([]);
});

test('axe finds nothing, light and dark, wide and narrow', async ({ page, project }) => {
  const { dashboard } = await openBoth(page, project);
  expect(await faultsIn(dashboard)).toEqual([]);
  await save(project, PAGE);
  for (const [index, status] of ['progress', 'question', 'dismissed', 'done'].entries()) {
    await project.api('POST /notes', { comment: `Make it ${'very '.repeat(index * 20)}blue`, selector: '#save' });
    await project.api(`POST /notes/${index + 1}/reply`, { agent: 'tester', status, message: 'Like this?' });
  }
  await dashboard.getByRole('button', { name: /^4/ }).click();
  await expect(dashboard.getByRole('button', { name: 'Accept' })).toBeVisible();
  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 360],
  ]) {
    await dashboard.emulateMedia({ colorScheme });
    await dashboard.setViewportSize({ width, height: 800 });
    expect(await faultsIn(dashboard)).toEqual([]);
    expect(await dashboard.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});
