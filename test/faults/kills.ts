import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { until } from '../support/project.ts';
import { draft, scriptedTab } from '../support/sockets.ts';

const LOST_CONNECTION = /went away|No hub is running|exited while starting|taken the place/;

/** Sends notes as the page's outbox does: each again and again, under one key, until it is acknowledged. */
async function keepSending(project, url, name, run) {
  let tab = null;
  for (let count = 0; run.sending; count++) {
    const drafts = Array.from({ length: count % 5 ? 1 : 3 }, (_, at) => draft(`${name}-${count}-${at}`));
    for (let cards = null; !cards; await sleep(randomInt(20, run.pauseMs))) {
      tab ??= await scriptedTab(project, url, { id: name }).catch(() => undefined);
      cards = await tab?.call('send', { drafts }).catch(({ code }) => {
        expect(code).toBe('disconnected');
        tab = undefined;
        run.resent++;
      });
      for (const { id, comment } of cards ?? []) run.sent.push([id, comment]);
    }
  }
  tab?.socket.close();
}

/** A real MCP client, which answers every note that it is handed. Its calls are what restarts the hub. */
async function keepAnswering(agent, run) {
  while (run.answering) {
    const { content, isError } = await agent.call('watch', { timeoutMs: 300 });
    if (isError) expect(content[0].text).toMatch(LOST_CONNECTION);
    const held = /^You still hold: (.*?)\./m.exec(content[0].text)?.[1].split(', ') ?? [];
    for (const id of [...content[0].text.matchAll(/^Note (\d+) on /gm)].map((match) => match[1]).concat(held)) {
      run.handed++;
      for (let text = 'went away'; LOST_CONNECTION.test(text); ) {
        text = await agent.text('reply', { id, status: 'dismissed', message: `by ${agent.pid}` });
        if (text === `Note ${id} is dismissed.`) run.answered.push([Number(id), `by ${agent.pid}`]);
        else if (!LOST_CONNECTION.test(text)) expect(text).toMatch(/is held by|is dismissed\. The person/);
      }
    }
  }
}

/** kill -9 at random moments, of hubs that serve and of hubs that are still starting. */
export async function killUnderLoad(project, { kills, tabs, agents, pauseMs }) {
  const { url, apiBase } = await project.serve();
  const run = { sending: true, answering: true, pauseMs, sent: [], answered: [], resent: 0, handed: 0 };
  project.onClose(() => Object.assign(run, { sending: false, answering: false }));
  const clients = await Promise.all(Array.from({ length: agents }, () => project.mcp()));
  const senders = Array.from({ length: tabs }, (_, at) => keepSending(project, url, `tab${at}`, run));
  const answerers = clients.map((agent) => keepAnswering(agent, run));
  const serving = () => until(() => project.api('GET /status').catch(() => undefined), 30_000);
  let whileStarting = 0;

  async function killAll() {
    for (let kill = 0; kill < kills; kill++) {
      const { pid } = await serving();
      await sleep(randomInt(500));
      process.kill(pid, 'SIGKILL');
      if (kill % 4) continue;
      await sleep(randomInt(100, 600));
      for (const starting of project.hubProcesses().filter((each) => each !== pid)) {
        try {
          whileStarting += Number(process.kill(starting, 'SIGKILL'));
        } catch {
          // It lost the race to start, and has left.
        }
      }
    }
    run.sending = false;
    await Promise.all(senders);
    await until(async () => {
      const status = await serving();
      return status.waiting === 0 && status.agents.every(({ holds }) => holds.length === 0);
    }, 120_000);
    run.answering = false;
  }
  await Promise.all([killAll(), ...senders, ...answerers]);

  // From the disk alone.
  await project.killHub();
  expect((await project.serve()).url).toBe(url);
  expect(project.apiBase).toBe(apiBase);
  const { notes } = await project.api('GET /notes');
  const byId = ([a], [b]) => a - b;
  expect(notes.map(({ id, comment }) => [id, comment])).toEqual(run.sent.sort(byId));
  // An answer that was repeated, its first outcome unknown, may stand twice. Two agents' answers never do.
  const authors = notes.map(({ id, thread }) => [id, ...new Set(thread.map(({ message }) => message))]);
  expect(authors).toEqual([...new Map(run.answered)].sort(byId));
  expect(project.stored()).not.toContain('damaged');
  return { kills, whileStarting, notes: notes.length, resent: run.resent, handedAgain: run.handed - notes.length };
}
