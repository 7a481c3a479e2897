// The long run, outside CI: `npm run test:faults`. It prints the figures of docs/reliability.md.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/node.ts';
import { until } from '../support/project.ts';
import { draft, scriptedTab } from '../support/sockets.ts';
import { killUnderLoad } from './kills.ts';
import { sendMalformed } from './malformed.ts';

test('200 kills under load from 10 tabs and 4 agents', async ({ project }) => {
  console.log(await killUnderLoad(project, { kills: 200, tabs: 10, agents: 4, pauseMs: 250 }));
});

test('10,000 malformed messages', async ({ project }) => {
  console.log(await sendMalformed(project, 10_000));
});

test('20 racing starts: from nothing, after a crash, and after a stop', async ({ project }) => {
  const addresses = new Set();
  for (const end of [() => project.killHub(), () => project.json(['stop']), () => {}]) {
    const sites = await Promise.all(Array.from({ length: 20 }, () => project.serve()));
    expect(sites).toEqual(Array(20).fill(sites[0]));
    await until(() => String(project.hubProcesses()) === String(sites[0].pid));
    addresses.add(sites[0].url + sites[0].apiBase);
    await end();
  }
  expect(addresses.size).toBe(1);
});

test('a hub that has frozen is replaced, and leaves when it thaws', async ({ project }) => {
  const frozen = await project.serve();
  const tab = await scriptedTab(project, frozen.url);
  await tab.send('before');
  process.kill(frozen.pid, 'SIGSTOP');
  const late = tab.send('late').catch(({ code }) => code);
  const fresh = await project.serve().finally(() => process.kill(frozen.pid, 'SIGCONT'));
  expect(await late).toBe('disconnected');
  await until(() => String(project.hubProcesses()) === String(fresh.pid));
  expect((await project.api('GET /notes')).notes).toMatchObject([{ comment: 'before' }]);
});

test('20,000 notes can wait; the next is refused until one is answered', async ({ project }) => {
  const { url } = await project.serve();
  const first = draft('bigger');
  await (await scriptedTab(project, url)).call('send', { drafts: [first] });
  await project.killHub();
  const path = (id) => join(project.stateDir(), 'notes', `${id}.json`);
  const stored = JSON.parse(readFileSync(path(1), 'utf8'));
  for (let id = 2; id <= 20_000; id++) writeFileSync(path(id), JSON.stringify({ ...stored, id, key: `k${id}` }));
  await project.json(['start']);

  const tab = await scriptedTab(project, url);
  await expect(tab.send('one more')).rejects.toThrow('20000 notes are waiting. Have an agent');
  expect(await tab.call('send', { drafts: [first] })).toMatchObject([{ id: 1 }]);
  await project.api('POST /notes/1/reply', { status: 'dismissed' });
  expect((await tab.send('one more')).id).toBe(20_001);
});

test('a disk that is full, then read-only', async ({ project }) => {
  const home = project.env.DEIXIS_HOME;
  mkdirSync(home);
  // The command runs in a mount namespace of its own, so nothing else on the machine sees this.
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'deixis-test', home]);
  project.onClose(() => execFileSync('umount', ['--lazy', home]));
  await project.json(['extension']);
  const { url } = await project.serve();
  const filler = join(home, 'filler');
  writeFileSync(filler, Buffer.alloc(200_000));
  let tab = await scriptedTab(project, url);
  const sent = [];
  let refused = null;
  while (!refused) {
    const next = draft(`note ${sent.length}`);
    const outcome = await tab.outcome('send', { drafts: [next] });
    if (outcome === 'ok') sent.push(next.comment);
    else refused = next;
  }
  const comments = async () => (await project.api('GET /notes')).notes.map(({ comment }) => comment);

  async function expectRefusalsAndReads() {
    await expect(tab.call('send', { drafts: [refused] })).rejects.toThrow(/^Could not write .* Free some disk space/);
    const { notes } = await project.api('POST /notes/watch', { agent: 'a' });
    const answer = await project.request(`POST /notes/${notes[0].id}/reply`, { agent: 'a', status: 'dismissed' });
    expect(answer).toMatchObject({ status: 507, body: { code: 'storage' } });
    expect(await comments()).toEqual(sent);
    expect(await (await fetch(url)).text()).toContain('Shop');
  }

  await expectRefusalsAndReads();
  await project.killHub();
  await project.serve();
  tab = await scriptedTab(project, url);
  await expectRefusalsAndReads();

  rmSync(filler);
  await tab.call('send', { drafts: [refused] });
  sent.push(refused.comment);
  refused = draft('on a read-only disk');
  const notes = join(project.stateDir(), 'notes');
  execFileSync('mount', ['--bind', '-o', 'ro', notes, notes]);
  await expectRefusalsAndReads();
  expect(await project.json(['stop'])).toEqual({ stopped: true });
  await project.json(['start']);
  expect(await comments()).toEqual(sent);
  console.log({ notesUntilFull: sent.length - 1 });
});
