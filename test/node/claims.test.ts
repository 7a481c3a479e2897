import { expect } from 'vitest';
import { test } from '../support/node.ts';
import { until } from '../support/project.ts';
import { scriptedTab } from '../support/sockets.ts';

const listening = (project) => until(async () => (await project.api('GET /status')).agents.some((a) => a.listening));
const nextWatch = async (project) =>
  (await project.api('POST /notes/watch', { agent: 'next', timeoutMs: 10_000 })).notes;

test('a watch that is cancelled just as a note arrives leaves it for the next', async ({ project }) => {
  const { url } = await project.serve();
  const tab = await scriptedTab(project, url);
  const agent = await project.mcp();
  // The MCP server is held still, so that the cancellation and the hub's answer cross.
  const cancel = new AbortController();
  const watching = agent.call('watch', {}, { signal: cancel.signal }).catch(() => 'cancelled');
  await listening(project);
  process.kill(agent.pid, 'SIGSTOP');
  cancel.abort();
  const { id } = await tab.send('bigger');
  expect(await project.api(`GET /notes/${id}`)).toMatchObject({ status: 'claimed' });
  process.kill(agent.pid, 'SIGCONT');
  expect(await watching).toBe('cancelled');
  expect(await nextWatch(project)).toMatchObject([{ id, holder: 'next' }]);
});

test('a REST watch whose caller has hung up claims nothing', async ({ project }) => {
  const tab = await scriptedTab(project, (await project.serve()).url);
  const cancel = new AbortController();
  fetch(`${project.apiBase}/notes/watch`, { method: 'POST', signal: cancel.signal }).catch(() => {});
  await listening(project);
  cancel.abort();
  await until(async () => (await project.api('GET /status')).agents.length === 0);
  await tab.send('bigger');
  expect(await nextWatch(project)).toMatchObject([{ id: 1 }]);
});

test('a note is open again at once when its agent dies as it arrives', async ({ project }) => {
  const tab = await scriptedTab(project, (await project.serve()).url);
  const agent = await project.mcp();
  agent.call('watch').catch(() => {});
  await listening(project);
  process.kill(agent.pid, 'SIGSTOP');
  await tab.send('bigger');
  expect(await project.api('GET /notes/1')).toMatchObject({ status: 'claimed' });
  process.kill(agent.pid, 'SIGKILL');
  expect(await nextWatch(project)).toMatchObject([{ id: 1, holder: 'next' }]);
});

test("the person's further words outlast an agent's progress and done", async ({ project }) => {
  const tab = await scriptedTab(project, (await project.serve()).url);
  const agent = await project.mcp();
  await tab.send('bigger');
  await agent.text('watch');
  await tab.answer(1, 'reply', 'and bold');
  for (const status of ['progress', 'done'])
    expect(await agent.text('reply', { id: 1, status, message: 'Bigger.' })).toContain('has written again: call watch');
  expect(await agent.text('watch')).toContain('Person replies: and bold');
  expect(await agent.text('reply', { id: 1, status: 'done' })).toMatch(/^Note 1 is done\.\n/);
});

test('a note that was taken over comes back to its first agent when the other gives it up', async ({ project }) => {
  const tab = await scriptedTab(project, (await project.serve()).url);
  const { id } = await tab.send('bigger');
  await nextWatch(project);
  await project.api(`POST /notes/${id}/claim`, { agent: 'other', takeOver: true });
  await project.api(`POST /notes/${id}/reply`, { agent: 'other', status: 'release' });
  expect(await nextWatch(project)).toMatchObject([{ id, holder: 'next' }]);
});
