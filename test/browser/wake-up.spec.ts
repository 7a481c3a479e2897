import { existsSync } from 'node:fs';
import { expect, html, openSite, sendNote, test } from '../support/browser.ts';

const FILES = { 'index.html': html('<h1>Plans</h1>\n<button id="buy">Buy</button>') };

test('the channel wakes an agent that is not watching, and a dropped push loses nothing', async ({ page, project }) => {
  const agent = await project.mcp();
  const pushes = [];
  agent.client.fallbackNotificationHandler = async (push) => pushes.push(push);
  expect(agent.client.getServerCapabilities().experimental).toEqual({ 'claude/channel': {} });
  await agent.client.listTools();
  expect(existsSync(project.env.DEIXIS_HOME)).toBe(false);

  const { url } = await openSite(page, project, FILES);
  await sendNote(page, '#buy', 'make it mauve');
  await expect.poll(() => pushes.length).toBe(1);
  const [{ id }] = await project.api('GET /sessions');
  expect(pushes[0]).toMatchObject({
    method: 'notifications/claude/channel',
    params: { meta: { session_id: id, page_url: url, count: '1' } },
  });
  expect(JSON.stringify(pushes)).not.toMatch(/mauve|Buy/);
  expect(await project.api('GET /notes/1')).toMatchObject({ status: 'open' });
  expect(await agent.text('watch')).toContain('mauve');

  const watching = agent.text('watch');
  await expect(page.locator('deixis-overlay .presence')).toHaveAttribute('data-status', 'listening');
  await sendNote(page, 'h1', 'bigger');
  expect(await watching).toContain('bigger');
  await agent.text('notes');
  expect(pushes).toHaveLength(1);
});

test('watch --follow waits for a hub, prints a line a note, and claims none', async ({ page, project }) => {
  const follower = project.spawn(['watch', '--follow']);
  await openSite(page, project, FILES);
  await project.api('POST /notes', { selector: '#buy', comment: 'two\nlines' });
  expect(await follower.line()).toBe('Deixis note 1 on / asks "two lines" (claim it with watch)');
  await project.killHub();
  await project.json(['start']);
  await sendNote(page, 'h1', 'bigger');
  expect(await follower.line()).toMatch(/^Deixis note 2 .*bigger/);
  expect((await project.api('GET /notes?status=open')).notes).toHaveLength(2);
});
