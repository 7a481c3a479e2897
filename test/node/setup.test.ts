import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { json, toml } from '../../src/setup/config-format.ts';
import { CLI, REPO, TestProject } from '../support/project.ts';

const ALL = ['claude', 'codex', 'cursor', 'vscode', 'gemini'];
const CODEX = '../home/.codex/config.toml';

let project: TestProject;
beforeEach(() => {
  project = new TestProject('prøject one');
  // No agent of this machine is in sight.
  project.env.PATH = project.scratch;
});
afterEach(() => project.close());

const claudeEntry = () => json.read(project.read('.mcp.json')).mcpServers.deixis;

test('init writes a command that works with no PATH, for every client, and is safe to repeat', async () => {
  const dry = await project.json(['init', ...ALL, '--dry-run']);
  expect([readdirSync(project.root), readdirSync(project.env.HOME)]).toEqual([['.git'], []]);
  expect((await project.json(['init', ...ALL])).files).toEqual(dry.files);
  const entry = { command: process.execPath, args: [CLI, 'mcp'], env: { DEIXIS_HOME: project.env.DEIXIS_HOME } };
  expect(toml.read(project.read(CODEX)).mcp_servers.deixis).toMatchObject(entry);
  expect(json.read(project.read('.gemini/settings.json')).mcpServers.deixis).toMatchObject(entry);
  expect(json.read(project.read('.vscode/mcp.json')).servers.deixis).toMatchObject({ ...entry, type: 'stdio' });
  expect(json.read(project.read('.cursor/mcp.json')).mcpServers.deixis.args.at(-1)).toMatch(/workspaceFolder/);
  for (const folder of ['.claude', '.agents'])
    expect(readdirSync(join(project.root, folder, 'skills'))).toEqual(readdirSync(join(REPO, 'skills')));

  const client = new Client({ name: 'test', version: '1' });
  project.onClose(() => client.close());
  const { command, args, env } = claudeEntry();
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, PATH: '' }, cwd: project.root }));
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('watch');

  const again = await project.json(['init']);
  expect(again.files).toEqual(dry.files.map(({ path }) => ({ path, action: 'unchanged' })));
});

test("init keeps a config's BOM, CRLF, comments and a legacy encoding", async () => {
  const lines = [
    '\xef\xbb\xbf{',
    '\t// caf\xe9',
    '\t"mcpServers": {',
    '\t\t"other": { "command": "x" }, // mine',
    '\t},',
    '}',
  ];
  project.write({ '.mcp.json': Buffer.from(lines.join('\r\n'), 'latin1') });
  await project.json(['init', 'claude'], { env: { DEIXIS_AGENT: 'née' } });
  const after = readFileSync(join(project.root, '.mcp.json'));
  expect(after.toString('latin1').split('\r\n').slice(0, 3)).toEqual(lines.slice(0, 3));
  expect(after.toString('latin1').split('\r\n').slice(-3)).toEqual(lines.slice(-3));
  expect(after.toString('latin1')).not.toMatch(/[^\r]\n/);
  expect(json.read(new TextDecoder().decode(after)).mcpServers.deixis.env.DEIXIS_AGENT).toBe('née');
});

test.each([
  'model = "m" # mine',
  'model = "m" # mine\r\n[mcp_servers."deixis"]\r\nargs = [\r\n "old",\r\n]\r\n[mcp_servers.deixis.env]\r\nA = "1"\r\n[z]\r\n',
  'model = "m" # mine\n[mcp_servers.deixis.env]\nA = "1"\n',
  'model = "m" # mine\n[mcp_servers]\ndeixis = { command = "old", env = {} }\n',
  'model = "m" # mine\nmcp_servers = { other = { command = "x" } }\n',
  'model = "m" # mine\nmcp_servers.deixis.tool_timeout_sec = 9\n[z]\n',
  'model = "m" # mine\nsay = """\n[mcp_servers.deixis]\n"""\n',
])('init merges into TOML however it is laid out: %j', async (before) => {
  project.write({ [CODEX]: before });
  await project.json(['init', 'codex']);
  const { mcp_servers: old = {}, ...rest } = toml.read(before);
  const env = { ...old.deixis?.env, DEIXIS_HOME: project.env.DEIXIS_HOME, DEIXIS_PORT: '0' };
  expect(toml.read(project.read(CODEX))).toEqual({
    ...rest,
    mcp_servers: { ...old, deixis: { ...old.deixis, command: process.execPath, args: [CLI, 'mcp'], env } },
  });
  expect(project.read(CODEX)).toContain('model = "m" # mine');
});

test.each(['{\n"mcpServers": {', '[]', '{"mcpServers": 3}'])(
  'a broken config stops init before any write: %j',
  async (text) => {
    project.write({ '.mcp.json': text });
    const { code, stderr } = await project.cli(['init', 'cursor', 'claude']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/\.mcp\.json is not a config.*Mend it/)]);
    expect([readdirSync(project.root), project.read('.mcp.json')]).toEqual([['.git', '.mcp.json'], text]);
  },
);

test("init keeps an edited skill, and keeps a hub's token out of the project", async () => {
  await project.json(['init', 'claude']);
  const path = '.claude/skills/deixis/SKILL.md';
  project.write({ [path]: 'mine' });
  const { files } = await project.json(['init', 'claude'], { env: { DEIXIS_URL: 'http://127.0.0.1:1/sesame/api' } });
  expect(files).toContainEqual({ path, action: 'kept' });
  expect(project.read(path)).toBe('mine');
  expect(claudeEntry().env.DEIXIS_URL).toMatch(/^\$\{DEIXIS_URL\}$/);
});

test('init names the root only where the server would not find it', async () => {
  project.write({ 'apps/web/index.html': '' });
  await project.json(['init', 'claude', '--root', 'apps/web']);
  const { args } = json.read(project.read('apps/web/.mcp.json')).mcpServers.deixis;
  expect(args).toEqual([CLI, 'mcp', '--root', join(project.root, 'apps/web')]);
});

test("init names the project's link to the package, and does not name npx's cache", async () => {
  project.write({ 'node_modules/.keep': '' });
  symlinkSync(REPO, join(project.root, 'node_modules/deixis'), 'junction');
  await project.json(['init', 'claude']);
  expect(claudeEntry().args[0]).toBe(join(project.root, 'node_modules/deixis/dist/node/cli.js'));

  const cached = join(project.scratch, '_npx/1a2b/node_modules/deixis');
  for (const part of ['dist/node', 'skills', 'package.json'])
    cpSync(join(REPO, part), join(cached, part), { recursive: true });
  writeFileSync(join(cached, '../../package.json'), '{"dependencies":{"deixis":"^0.1.0"}}');
  const options = { cwd: project.root, env: project.env };
  await promisify(execFile)(process.execPath, [join(cached, 'dist/node/cli.js'), 'init', 'claude'], options);
  expect(claudeEntry()).toMatchObject({ command: 'npx', args: ['--yes', expect.stringMatching(/^deixis@\d/), 'mcp'] });
});

test('init with no client in sight, or an unknown one, lists the choices', async () => {
  for (const args of [['init'], ['init', 'emacs']])
    expect(await project.cli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(ALL.join(', ')) });
});

test('doctor starts nothing, and names what is broken with its fix', async () => {
  expect((await project.json(['doctor'])).findings).toContainEqual(
    expect.objectContaining({ topic: 'Hub', status: 'hint' }),
  );
  expect(existsSync(project.env.DEIXIS_HOME)).toBe(false);

  await project.json(['init', 'claude', 'codex', 'gemini']);
  await project.json(['start']);
  expect((await project.json(['doctor'])).ok).toBe(true);
  project.edit('.mcp.json', 'cli.js', 'moved.js');
  project.edit(CODEX, '.deixis"', '.other"');
  project.write({ '.gemini/settings.json': '{,' });
  const { code, stdout } = await project.cli(['doctor']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/problem +Claude Code +\.mcp\.json names .*moved\.js.*\n +Run `deixis init claude`/);
  expect(stdout).toMatch(/problem +Codex .*another DEIXIS_HOME/);
  expect(stdout).toMatch(/problem +Gemini CLI .*on line 1/);
});

test("the plugin has the package's version", () => {
  const versionOf = (file) => JSON.parse(readFileSync(join(REPO, file), 'utf8')).version;
  expect(versionOf('.claude-plugin/plugin.json')).toBe(versionOf('package.json'));
});
