import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/node.ts';
import { until } from '../support/project.ts';
import { scriptedTab } from '../support/sockets.ts';
import { startUpstream } from '../support/upstream.ts';

/** Over two rounds of the hub's housekeeping: what would end it has had its chance. */
const HOUSEKEEPING_MS = 1300;

const noProcess = (project) => until(() => project.hubProcesses().length === 0);
const sitesOf = async (project) => (await project.api('GET /status')).sites.map(({ url }) => url);

function bystander(project) {
  const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  project.onClose(() => child.kill());
  return child;
}

async function serveInForeground(project, target = '.') {
  const command = project.spawn(['serve', target, '--json']);
  const site = JSON.parse(await command.line());
  project.apiBase = site.apiBase;
  return { ...command, site };
}

test('racing starters end up with one hub and one site, the first time and after a crash', async ({ project }) => {
  const race = () => Promise.all(Array.from({ length: 4 }, () => project.serve()));
  const first = await race();
  expect(first).toEqual(Array(4).fill(first[0]));
  await project.killHub();
  const second = await race();
  expect(second).toEqual(Array(4).fill({ ...first[0], pid: second[0].pid }));
  await until(() => String(project.hubProcesses()) === String(second[0].pid));
});

test('a hub stays for a tab, a waiting agent and a held note, and exits once idle', async ({ project }) => {
  project.env.DEIXIS_IDLE_MS = '700';
  const { site, child, exited } = await serveInForeground(project);
  await project.api('POST /sites', { target: '.' });
  const tab = await scriptedTab(project, site.url);
  child.kill('SIGINT');
  await exited;
  await sleep(HOUSEKEEPING_MS);
  await tab.send('bigger');
  await project.api('POST /notes/watch', { agent: 'a' });
  tab.socket.close();
  await sleep(HOUSEKEEPING_MS);
  const watching = project.api('POST /notes/watch', { timeoutMs: HOUSEKEEPING_MS });
  await project.api('POST /notes/1/reply', { agent: 'a', status: 'dismissed' });
  expect(await watching).toMatchObject({ notes: [] });
  // Other projects' commands ask whether it is there, which is no use of it.
  await until(() =>
    project.request('GET /health').then(
      () => false,
      () => true,
    ),
  );
  await noProcess(project);
});

test('--owner-pid and --idle-timeout end their own site only, and the last takes the hub with it', async ({
  project,
}) => {
  const owner = bystander(project);
  const owned = await project.serve('.', '--owner-pid', String(owner.pid));
  const idle = await project.api('POST /sites', { target: '.', idleTimeoutMs: 700 });
  const tab = await scriptedTab(project, idle.url);
  await sleep(HOUSEKEEPING_MS);
  expect(await sitesOf(project)).toEqual([owned.url, idle.url]);
  tab.socket.close();
  await expect.poll(() => sitesOf(project), { timeout: 10_000 }).toEqual([owned.url]);
  owner.kill();
  await noProcess(project);

  await project.serve('.', '--idle-timeout', '300');
  await noProcess(project);
});

test('Ctrl-C ends its own site, and leaves no process once it was the last', async ({ project }) => {
  const one = await serveInForeground(project);
  const two = await serveInForeground(project, 'index.html');
  one.child.kill('SIGINT');
  expect(await one.exited).toBe(0);
  await expect.poll(() => sitesOf(project)).toEqual([two.site.url]);
  two.child.kill('SIGINT');
  expect(await two.exited).toBe(0);
  await noProcess(project);
});

test('a hub that was started for its own sake outlasts its last site', async ({ project }) => {
  await project.json(['start']);
  const { child, exited } = await serveInForeground(project);
  child.kill('SIGINT');
  await exited;
  await sleep(HOUSEKEEPING_MS);
  expect(await sitesOf(project)).toEqual([]);
});

test('a foreground command restarts a crashed hub at the same addresses, and nothing undoes stop', async ({
  project,
}) => {
  const { site, exited } = await serveInForeground(project);
  const agent = await project.mcp();
  const watching = agent.call('watch');
  await until(async () => (await project.api('GET /status')).agents[0]?.listening);
  process.kill(site.pid, 'SIGKILL');
  await until(async () => {
    const status = await project.api('GET /status').catch(() => undefined);
    return status?.pid !== site.pid && status?.sites[0]?.url === site.url && status.agents[0]?.listening;
  });

  expect(await project.json(['stop'])).toEqual({ stopped: true });
  expect(await exited).toBe(0);
  expect(await watching).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('was stopped') }] });
  await noProcess(project);
  expect(await project.json(['status'])).toMatchObject({ running: false });
});

test('a stranger with the old port or pid is not taken for the hub, and is left alone', async ({ project }) => {
  const before = await project.serve();
  await (await scriptedTab(project, before.url)).send('bigger');
  await project.killHub();
  const stranger = bystander(project);
  const paths = [];
  for (const url of [before.apiBase, before.url]) {
    const { server } = await startUpstream(project, (request, response) =>
      response.end(String(paths.push(request.url))),
    );
    await once(server.close(), 'close');
    await once(server.listen(new URL(url).port, '127.0.0.1'), 'listening');
  }
  const file = join(project.stateDir(), 'hub.1.json');
  const { port } = new URL(before.apiBase);
  const token = before.apiBase.split('/')[3];
  writeFileSync(
    file,
    JSON.stringify({
      format: 1,
      root: project.root,
      host: '127.0.0.1',
      port: +port,
      token,
      generation: 1,
      pid: stranger.pid,
    }),
  );

  expect(await project.json(['stop'])).toEqual({ stopped: false });
  const after = await project.json(['start']);
  expect(after).toMatchObject({ waiting: 1, sites: [{ down: expect.stringContaining('is taken') }] });
  expect(after.apiBase).not.toContain(token);
  expect(paths.filter((path) => !path.startsWith(`/${token}/api/`))).toEqual([]);
  expect((await fetch((await project.serve()).url)).headers.get('content-type')).toContain('text/html');
  expect([stranger.exitCode, stranger.signalCode]).toEqual([null, null]);
});

test('a hub that has been replaced acknowledges nothing more, and overwrites nothing', async ({ project }) => {
  const old = await project.serve();
  const tab = await scriptedTab(project, old.url);
  process.kill(old.pid, 'SIGSTOP');
  project.onClose(() => project.hubProcesses().includes(old.pid) && process.kill(old.pid, 'SIGKILL'));
  const late = tab.send('to the old hub').catch(({ code }) => code);
  writeFileSync(join(project.stateDir(), 'hub.1.json'), '');
  await (await scriptedTab(project, (await project.serve()).url)).send('to the new hub');
  process.kill(old.pid, 'SIGCONT');
  expect(await late).toBe('disconnected');
  await project.killHub();
  await project.json(['start']);
  expect((await project.api('GET /notes')).notes.map(({ comment }) => comment)).toEqual(['to the new hub']);
});
