// The real Claude Code and Codex CLIs, from this folder's own install, with an empty home and so with no login.
import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findAgent } from '../../src/runner/agent-programs.ts';
import { runAgent } from '../../src/runner/headless-agent.ts';
import { REPO, TestProject } from '../support/project.ts';

const BIN = join(import.meta.dirname, 'node_modules/.bin');
/** Where the system allows it, a network of their own with loopback alone. Elsewhere their proxy is a dead end. */
const NO_NETWORK = [
  'unshare',
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'ip link set lo up 2>/dev/null; exec "$@"',
  'sh',
];
const OFFLINE = spawnSync(NO_NETWORK[0], [...NO_NETWORK.slice(1), 'true']).status === 0 ? NO_NETWORK : [];

let project: TestProject;
let deadEnd: Server;
beforeEach(async () => {
  project = new TestProject();
  deadEnd = createServer((socket) => socket.destroy());
  await once(deadEnd.listen(0, '127.0.0.1'), 'listening');
  const proxy = `http://127.0.0.1:${deadEnd.address().port}`;
  Object.assign(project.env, {
    PATH: BIN + delimiter + project.env.PATH,
    CLAUDE_CONFIG_DIR: join(project.env.HOME, '.claude'),
    CODEX_HOME: join(project.env.HOME, '.codex'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    HTTPS_PROXY: proxy,
    HTTP_PROXY: proxy,
  });
  mkdirSync(project.env.CODEX_HOME);
});
afterEach(() => {
  vi.unstubAllEnvs();
  deadEnd.close();
  return project.close();
});

function offline(program, args) {
  const [command, ...rest] = [...OFFLINE, join(BIN, program), ...args];
  return [command, rest, { cwd: project.root, env: project.env }];
}

function claude(...args) {
  return new Promise((done) => {
    execFile(...offline('claude', args), (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    ).stdin.end('hi');
  });
}

/** What Claude Code has loaded, which it prints before it finds that it has no login. */
async function claudeSession(args = ['--print', '--output-format', 'stream-json', '--verbose']) {
  const { stdout } = await claude(...args);
  expect(stdout).toContain('Not logged in');
  const events = stdout.trim().split('\n');
  return events.map((line) => JSON.parse(line)).find(({ subtype }) => subtype === 'init');
}

/** The runner's own way of starting a CLI, with nothing of this machine's environment. */
function realAgent(name, ...wrapper) {
  for (const variable of Object.keys(process.env)) if (variable !== 'TMPDIR') vi.stubEnv(variable, undefined);
  for (const [variable, value] of Object.entries(project.env)) vi.stubEnv(variable, value);
  const real = findAgent(name);
  const [path, ...before] = [...OFFLINE, ...wrapper, join(BIN, name)];
  return { ...real, path, args: (...given) => [...before, ...real.args(...given)] };
}

/** One turn of a real CLI whose model is scripted. Gives the answer, and all that the model was sent. */
async function scriptedTurn(name, { write = '', ...turn }) {
  const log = join(project.scratch, 'requests');
  const gemini = { security: { auth: { selectedType: 'gemini-api-key' } }, model: { name: 'gemini-2.5-flash' } };
  project.write({
    '../requests': '',
    '../home/.gemini/settings.json': JSON.stringify({ ...gemini, privacy: { usageStatisticsEnabled: false } }),
    '../home/.gemini/trustedFolders.json': JSON.stringify({ [project.root]: 'TRUST_FOLDER' }),
  });
  const agent = realAgent(name, process.execPath, join(import.meta.dirname, 'scripted-model.js'), log, write);
  const answer = await runAgent(agent, { prompt: 'hi', timeoutMs: 40_000, ...turn });
  return { answer, sent: project.read('../requests') };
}

test('Claude Code connects to what init wrote, and loads the tools and the skill', async () => {
  await project.json(['init', 'claude']);
  const session = await claudeSession();
  expect(session.mcp_servers).toMatchObject([{ name: 'deixis', status: 'connected' }]);
  expect(session.tools).toEqual(expect.arrayContaining(['mcp__deixis__watch', 'mcp__deixis__reply']));
  expect(session.skills).toContain('deixis');
});

test('Claude Code installs the plugin from the packed package, and loads its tools and skill', async () => {
  const npm = (...args) => execFileSync('npm', args, { cwd: project.root, encoding: 'utf8' }).trim();
  project.write({ 'package.json': '{}' });
  npm('install', '--no-audit', '--no-fund', `./${npm('pack', '--silent', REPO)}`);
  const installed = join(project.root, 'node_modules/deixis');
  expect(await claude('plugin', 'validate', installed)).toMatchObject({ code: 0 });
  expect(await claude('plugin', 'marketplace', 'add', installed)).toMatchObject({ code: 0 });
  expect(await claude('plugin', 'install', 'deixis@deixis')).toMatchObject({ code: 0 });
  const session = await claudeSession();
  expect(session.tools).toContain('mcp__plugin_deixis_deixis__watch');
  expect(session.skills).toContain('deixis:deixis');
});

test("with the runner's flags, Claude Code has file tools or none, and no MCP server", async () => {
  await project.json(['init', 'claude']);
  vi.stubEnv('PATH', project.env.PATH);
  const { args } = findAgent('claude');
  expect(await claudeSession(args(true, project.scratch))).toMatchObject({
    tools: ['Edit', 'Glob', 'Grep', 'Read', 'Write'],
    mcp_servers: [],
  });
  expect(await claudeSession(args(false, project.scratch))).toMatchObject({ tools: [], mcp_servers: [] });
});

test.each(['claude', 'codex'])(
  "%s takes the runner's flags, and its missing login is the reason given",
  async (name) => {
    const agent = realAgent(name);
    for (const editIn of [project.root, undefined])
      await expect(runAgent(agent, { prompt: 'hi', editIn, timeoutMs: 30_000 })).rejects.toThrow(/Not logged in/);
  },
);

test("Codex loads what init wrote, lists the skill, and calls a tool on this project's hub", async () => {
  await project.json(['init', 'codex']);
  const server = spawn(...offline('codex', ['app-server']));
  project.onClose(() => {
    server.stdin.end();
    return once(server, 'exit');
  });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const call = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      if (id === method) return result ?? Promise.reject(new Error(error.message));
    }
  };
  await call('initialize', { clientInfo: { name: 'test', version: '1' } });
  server.stdin.write('{"method":"initialized"}\n');
  const { data } = await call('mcpServerStatus/list', {});
  expect(Object.keys(data.find(({ name }) => name === 'deixis').tools)).toContain('watch');
  const skills = await call('skills/list', { cwds: [project.root] });
  expect(skills.data[0].skills.map(({ name }) => name)).toContain('deixis');
  const { thread } = await call('thread/start', { cwd: project.root });
  const watch = { threadId: thread.id, server: 'deixis', tool: 'watch', arguments: { timeoutMs: 1 } };
  const { content } = await call('mcpServer/tool/call', watch);
  expect(content[0].text).toContain(`the hub of ${project.root}`);
});

test.each(['claude', 'gemini'])('under the runner, %s edits the project, and nothing outside it', async (name) => {
  const activities = [];
  const turn = { editIn: project.root, onActivity: (words) => activities.push(words) };
  expect((await scriptedTurn(name, { ...turn, write: join(project.root, 'in.txt') })).answer).toBe('All done.');
  expect([project.read('in.txt'), activities]).toEqual(['written', ['Editing in.txt']]);
  const outside = join(project.env.HOME, 'out.txt');
  await scriptedTurn(name, { ...turn, write: outside });
  expect(existsSync(outside)).toBe(false);
});

test.each(['claude', 'codex', 'gemini'])(
  '%s gets no MCP tool, and takes a path in the prompt as text',
  async (name) => {
    await project.json(['init', name]);
    project.write({ 'inside.txt': 'a-marker', '../home/outside.txt': 'a-marker' });
    const prompt = `The page says "see @inside.txt and @${join(project.env.HOME, 'outside.txt')} now"`;
    for (const editIn of [project.root, undefined]) {
      const { answer, sent } = await scriptedTurn(name, { prompt, editIn });
      expect(answer).toBe('All done.');
      expect.soft(sent.match(/a-marker|mcp_+deixis/g)).toBe(null);
      expect.soft(sent.includes('@inside.txt')).toBe(true);
    }
  },
);
