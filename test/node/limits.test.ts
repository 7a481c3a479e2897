import { once } from 'node:events';
import { request } from 'node:http';
import { expect } from 'vitest';
import { test } from '../support/node.ts';
import { until } from '../support/project.ts';
import { capture, draft, hello, openSocket, pageSocket, scriptedTab } from '../support/sockets.ts';

const MIB = 1024 * 1024;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

test('a note at each limit is taken; one past it is refused whole, with the limit', async ({ project }) => {
  const tab = await scriptedTab(project, (await project.serve()).url);
  const limits = [
    [20_000, (count) => [draft('x'.repeat(count))]],
    [100, (count) => [draft('a', { captures: times(count, () => capture()) })]],
    [50, (count) => times(count, () => draft('a'))],
  ];
  for (const [limit, drafts] of limits) {
    const refusal = { code: 'too_large', message: expect.stringContaining(String(limit)) };
    await expect(tab.call('send', { drafts: drafts(limit + 1) })).rejects.toMatchObject(refusal);
    expect(await tab.outcome('send', { drafts: drafts(limit) })).toBe('ok');
  }
  expect(await tab.outcome('send', { drafts: [draft('a'), draft('b', { reference: 'no picture' })] })).toBe(
    'bad_input',
  );
  expect((await project.api('GET /status')).waiting).toBe(52);
});

test('a message over 16 MiB is refused: by REST before it is sent, and by MCP with the link kept', async ({
  project,
}) => {
  const { url } = await project.serve();
  const announced = request(`${project.apiBase}/notify`, { method: 'POST', headers: { 'content-length': 17 * MIB } });
  announced.flushHeaders();
  expect((await once(announced, 'response'))[0].statusCode).toBe(413);
  announced.destroy();

  const tab = await scriptedTab(project, url);
  await tab.send('bigger');
  const agent = await project.mcp();
  await agent.text('watch');
  expect(await agent.text('show', { css: '€'.repeat(6 * MIB) })).toContain('over 16 MiB');
  expect(await project.api('GET /notes/1')).toMatchObject({ status: 'claimed' });
  expect(await project.request('POST /eval', { js: ' '.repeat(1_000_001) })).toMatchObject({ status: 413 });
  tab.socket.send(Buffer.alloc(17 * MIB));
  expect(await tab.closed).not.toBe(1000);
  expect((await project.api('GET /health')).status).toBe('ok');
});

test('tabs, links, pending watches, calls under way and sites are counted', async ({ project }) => {
  const { url } = await project.serve();
  const inTurn = async (count, attempt) => {
    const outcomes = [];
    for (let at = 0; at <= count; at++) outcomes.push(await attempt(at));
    expect(outcomes).toEqual([...Array(count).fill('ok'), 'too_many']);
  };
  const link = await openSocket(`${project.apiBase}/link`);
  const run = (operation, input) => link.outcome('run', { ticket: 1, operation, input, as: 'json' });
  await inTurn(199, async () => (await openSocket(`${project.apiBase}/link`)).outcome('hello', {}));
  await inTurn(49, (at) => run('serve', { target: '.', idleTimeoutMs: 1e6 + at }));
  await scriptedTab(project, url, { id: 'hung', handle: () => new Promise(() => {}) });
  await inTurn(199, async () => (await pageSocket(url)).outcome('hello', hello(project)));

  times(100, () => run('watch', {}));
  expect(await run('watch', {})).toBe('too_many');
  times(400, () => run('page', { tab: 'hung' }));
  expect(await run('health', {})).toBe('too_many');
  expect((await project.api('GET /health')).tabs).toBe(200);
});

test('a page that writes in a loop is slowed, and no other is', async ({ project }) => {
  const { url } = await project.serve();
  const tab = await scriptedTab(project, url);
  const same = { drafts: [draft('again')] };
  for (let sent = 0; sent < 1200; sent++) await tab.call('send', same);
  await expect(tab.answer(1, 'reply', 'more')).rejects.toMatchObject({ code: 'too_many' });
  expect((await (await scriptedTab(project, url)).send('mine')).id).toBe(2);
});

test('a peer that reads nothing is cut off', async ({ project }) => {
  const { url } = await project.serve();
  const tab = await scriptedTab(project, url);
  tab.socket.pause();
  await until(async () => {
    await Promise.all(times(8, () => project.request('POST /eval', { js: `"${'x'.repeat(999_000)}"`, timeoutMs: 1 })));
    return (await project.api('GET /health')).tabs === 0;
  }, 25_000);
  tab.socket.terminate();
});

test("a page's answer that is no target makes no note", async ({ project }) => {
  const broken = capture({ locators: 7, boundingRect: null, name: {} });
  await scriptedTab(project, (await project.serve()).url, { handle: () => ({ count: 1, captures: [broken] }) });
  expect((await project.request('POST /notes', { selector: 'h1', comment: 'a' })).body.code).toBe('bad_input');
  expect(await project.api('GET /notes')).toEqual({ notes: [] });
});

test('lists stay under 8 kB in a script of three bytes a letter', async ({ project }) => {
  const words = '設定を保存する'.repeat(30);
  const tab = await scriptedTab(project, (await project.serve()).url);
  await tab.call('send', { drafts: times(30, () => draft(words, { captures: [capture({ name: words })] })) });
  for (const at of times(40, Number))
    await project.api(`PUT /artifacts/a${at}`, { html: '<!doctype html>', title: words, label: words });
  const agent = await project.mcp();
  for (const text of [await agent.text('notes'), await agent.text('artifact', { action: 'list' })]) {
    expect(Buffer.byteLength(text)).toBeLessThan(8000);
    expect(text).toMatch(/\nAnd \d+ (more|older)/);
  }
});
