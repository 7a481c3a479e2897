import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TestProject } from '../../test/support/project.ts';
import { isAlive, scriptedAgent } from '../../test/support/scripted-agent.ts';
import { findAgent } from './agent-programs.ts';
import { runAgent } from './headless-agent.ts';

let project: TestProject;
beforeEach(() => {
  project = new TestProject();
});
afterEach(() => {
  vi.unstubAllEnvs();
  return project.close();
});

const ask = (command, turn = {}) => runAgent(findAgent(command), { prompt: 'héllo', timeoutMs: 20_000, ...turn });

test('with no leave to edit, a command runs in an empty folder that is then removed, and gets no shell', async () => {
  const agent = scriptedAgent(project, 'console.log(prompt.toUpperCase())');
  expect(await ask(`${agent.command} "two words" $HOME ; --say="a b"`)).toBe('HÉLLO\n');
  const [{ args, files, cwd }] = agent.turns();
  expect(args).toEqual(['two words', '$HOME', ';', '--say=a b']);
  expect(files).toEqual([]);
  expect(existsSync(cwd)).toBe(false);
});

test('the answer streams before the turn ends', async () => {
  const agent = scriptedAgent(
    project,
    `console.log('interrupt'); while (!fs.existsSync('seen')) await sleep(10); console.log('{}')`,
  );
  const onAnswer = (soFar) => soFar === 'interrupt\n' && project.write({ seen: '' });
  expect(await ask(agent.command, { editIn: project.root, onAnswer })).toBe('interrupt\n{}\n');
});

test('an agent that ignores the request to end is killed', async () => {
  const agent = scriptedAgent(project, `process.on('SIGTERM', () => {}); console.log('up'); await sleep(60_000)`);
  const stop = new AbortController();
  await expect(ask(agent.command, { signal: stop.signal, onAnswer: () => stop.abort() })).rejects.toMatchObject({
    code: 'cancelled',
  });
  expect(isAlive(agent.turns()[0].pid)).toBe(false);
});

test.each([
  [`console.error('Not logged in'); process.exit(3)`, {}, /exited with code 3: Not logged in$/],
  ['await sleep(60_000)', { timeoutMs: 200 }, /did not finish in 0.2 s/],
  [`for (;;) { process.stdout.write('x'.repeat(1 << 20)); await sleep(1) }`, {}, /more than 8 MiB/],
])('a failure names its cause: %s', async (body, turn, cause) => {
  await expect(ask(scriptedAgent(project, body).command, turn)).rejects.toThrow(cause);
});

test('a missing agent is refused with the next step', () => {
  expect(() => findAgent(' ')).toThrow(/Pass --agent/);
  expect(() => findAgent('no-such-agent --fast')).toThrow(/no program no-such-agent\. Install it/);
});

const delta = (text) => ({ type: 'stream_event', event: { type: 'content_block_delta', delta: { text } } });
const start = { type: 'stream_event', event: { type: 'message_start' } };
const STREAMS = {
  claude: {
    good: [
      start,
      delta('Let me look.'),
      {
        type: 'assistant',
        message: { content: [{ type: 'tool_use', name: 'Edit', input: { file_path: '/p/a.css' } }] },
      },
      start,
      delta('Made it '),
      delta('blue.'),
      { type: 'result', is_error: false, result: 'Made it blue.' },
    ],
    bad: { type: 'result', subtype: 'success', is_error: true, result: 'No login' },
  },
  codex: {
    good: [
      { type: 'item.completed', item: { type: 'agent_message', text: 'Let me look.' } },
      { type: 'item.completed', item: { type: 'file_change', changes: [{ path: '/p/a.css' }] } },
      { type: 'item.completed', item: { type: 'agent_message', text: 'Made it blue.' } },
    ],
    bad: { type: 'turn.failed', error: { message: 'No login' } },
  },
  gemini: {
    good: [
      { type: 'message', role: 'assistant', content: 'Let me look.' },
      { type: 'tool_use', tool_name: 'replace', parameters: { file_path: '/p/a.css' } },
      { type: 'message', role: 'assistant', content: 'Made it blue.' },
      { type: 'message', role: 'user', content: 'héllo' },
    ],
    bad: { type: 'result', status: 'error', error: { message: 'No login' } },
  },
};

test.each(Object.entries(STREAMS))(
  'the event stream of %s gives its last message, or its failure',
  async (name, { good, bad }) => {
    const turns = JSON.stringify([good, [bad]]);
    const body = `console.log('a notice'); for (const event of ${turns}[turn - 1]) console.log(JSON.stringify(event))`;
    const { folder } = scriptedAgent(project, body, name);
    vi.stubEnv('PATH', [folder, dirname(process.execPath)].join(delimiter));
    const activities = [];
    expect(await ask(name, { onActivity: (words) => activities.push(words) })).toBe('Made it blue.');
    expect(activities).toEqual(['Editing a.css']);
    await expect(ask(name)).rejects.toThrow(`${name} failed: No login`);
  },
);
