import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import WebSocket, { WebSocketServer } from 'ws';
import { EXTENSION_ID, proofText } from '../../src/protocol/extension-calls.ts';
import { connected, expect, html, overlay, sendNote, test } from '../support/browser.ts';
import { browserWithExtension, OUTSIDE_NAME, plainServer } from '../support/extension.ts';
import { TestProject, until } from '../support/project.ts';

const FILES = {
  'index.html': html(
    '<h1 id="title">Plans</h1>\n<button id="buy">Buy</button>',
    '<link rel="stylesheet" href="style.css"><script src="app.js"></script>',
  ),
  'style.css': 'h1 {\n  margin-bottom: 200px;\n}\n#buy {\n  color: teal;\n}\n',
  'app.js': 'console.log("first script")',
};
const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`;

async function setUp(project, { start = true } = {}) {
  project.write(FILES);
  const port = await plainServer(project);
  const browser = await browserWithExtension(project);
  if (start) await project.json(['start']);
  await browser.page.goto(`http://localhost:${port}/`);
  return { ...browser, port, status: browser.popup.getByRole('status') };
}

/** Another project of the same user. */
async function neighbour(project) {
  const other = new TestProject('neighbour');
  other.env = project.env;
  project.onClose(() => other.close());
  await other.json(['start']);
  return other;
}

async function roundTrip(page, agent, selector, id) {
  await sendNote(page, selector, `request ${id}`);
  const brief = await agent.text('watch');
  expect(brief).toContain(`Asks: request ${id}`);
  await agent.text('reply', { id, status: 'done', message: `answer ${id}` });
  await expect(overlay(page).pin(id)).toHaveAccessibleName(/done/i);
  return brief;
}

const hasClient = (page) => page.evaluate(() => Symbol.for('deixis') in window);
const tabOf = async (project) => (await project.api('GET /sessions'))[0];

test('the round trip works under a strict CSP, and again after the worker was stopped', async ({ project }) => {
  const { page, enable, stopWorker, status, port } = await setUp(project, { start: false });
  await expect(status).toContainText('deixis start');
  await project.json(['start']);
  await enable('project');
  await expect(status).toContainText('Connected to project');
  const agent = await project.mcp();
  expect(await roundTrip(page, agent, '#buy', 1)).toContain('button "Buy"');

  const before = await tabOf(project);
  await stopWorker();
  await until(async () => (await tabOf(project))?.connectedAt > before.connectedAt);
  expect((await tabOf(project)).id).toBe(before.id);
  await roundTrip(page, agent, '#title', 2);

  await page.reload();
  await overlay(page).pin(1).click();
  await expect(overlay(page).thread).toContainText('answer 1');
  await expect.poll(() => agent.text('logs')).toContain('first script');
  expect((await agent.call('screenshot', { selector: '#buy' })).content[1]).toMatchObject({ mimeType: 'image/webp' });

  expect(await agent.text('eval', { js: '6 * 7' })).toMatch(/CSP rules out eval.*deixis serve/);
  await page.goto(`http://localhost:${port}/lax/`);
  await connected(page);
  expect(await agent.text('eval', { js: '6 * 7' })).toBe('42');
});

test('it does nothing on an origin that is not enabled, or on a name that is not loopback', async ({ project }) => {
  const { page, popup, enable, status, port } = await setUp(project);
  expect(await hasClient(page)).toBe(false);
  await enable('project');
  const otherPort = await plainServer(project);
  for (const host of [
    `localhost:${otherPort}`,
    `127.0.0.1:${port}`,
    `app.localhost:${port}`,
    `${OUTSIDE_NAME}:${port}`,
  ]) {
    await page.goto(`http://${host}/`);
    await expect(page.locator('h1')).toHaveText('Plans');
    expect(await hasClient(page)).toBe(false);
  }
  await expect(status).toContainText('Not a local page');
  await expect(popup.getByRole('button')).toHaveCount(0);
  expect(await project.api('GET /sessions')).toEqual([]);

  await page.goto(`http://app.localhost:${port}/`);
  await enable('project');
  const keyUrl = `${EXTENSION_ORIGIN}/key.json`;
  await page.goto(`http://app.localhost:${port}/lax/`);
  await expect(page.evaluate((url) => fetch(url), keyUrl)).rejects.toThrow(/Failed to fetch/);
  await connected(page);
  await popup.getByRole('button', { name: 'Turn off' }).click();
  await expect.poll(() => project.api('GET /sessions')).toEqual([]);
  await expect(status).toContainText('Off for this site');
  await page.reload();
  expect(await hasClient(page)).toBe(false);
});

test("while the hub is away the status is true, and a note waits for its own project's hub", async ({ project }) => {
  const { page, enable, status } = await setUp(project);
  const other = await neighbour(project);
  await enable('project');
  const hubPort = Number(new URL(project.apiBase).port);
  await project.killHub();
  await expect(status).toContainText('project is not running');
  await expect(overlay(page).root.locator('.presence')).toHaveAttribute('data-status', 'away');
  await sendNote(page, '#buy', 'a private wish');

  // It answers like a hub, and has no key.
  const heard = [];
  const stranger = new WebSocketServer({ host: '127.0.0.1', port: hubPort });
  stranger.on('connection', (socket) =>
    socket.on('message', (data) => {
      heard.push(JSON.parse(data));
      socket.send(JSON.stringify({ id: heard.at(-1).id, result: { nonce: 'n', proof: 'p', protocol: 1 } }));
    }),
  );
  await until(() => heard.length >= 4);
  await expect(status).toContainText('project is not running');
  for (const message of heard)
    expect(message).toEqual({ id: 1, call: 'challenge', input: { nonce: expect.any(String) } });

  await new Promise((closed) => stranger.close(closed));
  await project.json(['start']);
  await expect(status).toContainText('Connected to project');
  await expect.poll(async () => (await project.api('GET /notes')).notes).toMatchObject([{ comment: 'a private wish' }]);
  expect(await other.api('GET /status')).toMatchObject({ sites: [], tabs: [], waiting: 0 });

  await project.cli(['stop', new URL(page.url()).origin]);
  await expect(status).toContainText('Off for this site');
  expect(await project.api('GET /sessions')).toEqual([]);
});

test('a page that brings its own client keeps its own project', async ({ project }) => {
  const { page, popup } = await setUp(project);
  const other = await neighbour(project);
  other.write(FILES);
  await page.goto((await other.serve()).url);
  await expect(popup.locator('header')).toContainText(new URL(page.url()).host);
  await popup.getByRole('button', { name: 'Enable for project' }).click();
  await expect(popup.getByRole('status')).toContainText('Enabled for project');
  await page.reload();
  await connected(page);
  await expect(page.locator('deixis-overlay')).toHaveCount(1);
  await sendNote(page, '#buy', 'for the neighbour');
  await expect.poll(async () => (await other.api('GET /notes')).notes).toHaveLength(1);
  expect(await project.api('GET /sessions')).toEqual([]);
});

test('the hub takes only the pinned Origin with a fresh proof, and only for an enabled origin', async ({ project }) => {
  const { path } = await project.json(['extension']);
  await project.json(['start']);
  const stored = (name) => JSON.parse(readFileSync(join(path, name), 'utf8'));
  const [hub] = stored('hubs.json').hubs;
  const sign = (text) => createHmac('sha256', stored('key.json').key).update(text).digest('base64');
  const dial = async (origin = EXTENSION_ORIGIN) => {
    const socket = new WebSocket(`ws://127.0.0.1:${hub.port}/extension`, { origin });
    await once(socket, 'open');
    return (call, input) => {
      socket.send(JSON.stringify({ id: 1, call, input }));
      return Promise.race([
        once(socket, 'message').then(([data]) => JSON.parse(data)),
        once(socket, 'close').then(() => 'closed'),
      ]);
    };
  };
  const prove = async (proofFrom) => {
    const call = await dial();
    const { result } = await call('challenge', { nonce: 'n' });
    return { call, answer: await call('prove', { proof: proofFrom(result, ['n', result.nonce]) }) };
  };
  const origin = 'http://localhost:3000';

  for (const wrong of [origin, `chrome-extension://${'a'.repeat(32)}`, ''])
    await expect(dial(wrong)).rejects.toThrow('403');
  expect(await (await dial())('enable', { origin })).toBe('closed');
  expect((await prove(({ proof }) => proof)).answer).toBe('closed');
  expect((await prove((_, nonces) => sign(proofText('extension', { ...hub, port: 1 }, nonces)))).answer).toBe('closed');
  const { call } = await prove((_, nonces) => sign(proofText('extension', hub, nonces)));
  expect(await call('join', { origin })).toMatchObject({ failure: { code: 'forbidden' } });
  expect(await call('enable', { origin: `http://${OUTSIDE_NAME}` })).toMatchObject({ failure: { code: 'bad_input' } });
  expect((await project.api('GET /status')).sites).toEqual([]);
});
