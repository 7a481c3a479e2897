import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export const REPO = resolve(import.meta.dirname, '../..');
export const CLI = join(REPO, 'dist/node/cli.js');

/** A scratch project with its own HOME and DEIXIS_HOME, driven through the built package as a user would. */
export class TestProject {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), 'deixis-test-')));
  root;
  env;
  apiBase = '';
  /** The Node and the copy of Deixis that commands are run with. */
  node = process.execPath;
  cliPath = CLI;
  #cleanups = [];

  constructor(name = 'project') {
    this.root = join(this.scratch, name);
    const home = join(this.scratch, 'home');
    mkdirSync(join(this.root, '.git'), { recursive: true });
    mkdirSync(home);
    // Port 0: tests run side by side, each with its own idea of which usual ports are free.
    this.env = { PATH: process.env.PATH, HOME: home, DEIXIS_HOME: join(home, '.deixis'), DEIXIS_PORT: '0' };
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, name)), { recursive: true });
      writeFileSync(join(this.root, name), content);
    }
  }

  read(name) {
    return readFileSync(join(this.root, name), 'utf8');
  }

  edit(name, from, to) {
    const before = this.read(name);
    const after = before.replace(from, to);
    if (after === before) throw new Error(`${name} has no ${from}`);
    this.write({ [name]: after });
  }

  /** Copies a folder of this repository, such as `demo` or an installed site, into the project. */
  copy(folder, to = '.') {
    cpSync(join(REPO, folder), join(this.root, to), { recursive: true });
  }

  /** Runs a command to its end. */
  cli(args, { env = {}, cwd = this.root, input = '' } = {}) {
    return new Promise((done) => {
      const options = { cwd, env: { ...this.env, ...env }, maxBuffer: 1 << 28 };
      const child = execFile(this.node, [this.cliPath, ...args], options, (error, stdout, stderr) =>
        done({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(input);
    });
  }

  async json(args, options) {
    const { code, stdout, stderr } = await this.cli([...args, '--json'], options);
    if (code !== 0) throw new Error(`deixis ${args.join(' ')} exited ${code}: ${stderr}`);
    const result = JSON.parse(stdout);
    this.apiBase = result?.apiBase ?? this.apiBase;
    return result;
  }

  /** Starts a command that keeps running. `line()` gives the next line that it prints. */
  spawn(args, { env = {} } = {}) {
    const child = spawn(this.node, [this.cliPath, ...args], { cwd: this.root, env: { ...this.env, ...env } });
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const exited = once(child, 'exit').then(([code]) => code);
    this.onClose(() => (child.kill('SIGKILL') ? exited : undefined));
    return { child, exited, line: async () => (await lines.next()).value };
  }

  serve(target = '.', ...flags) {
    return this.json(['serve', target, '--background', ...flags]);
  }

  /** `request('POST /notes', {…})` gives the status and the parsed body. */
  async request(route, body) {
    const [method, path] = route.split(/ (.*)/);
    const response = await fetch(this.apiBase + path, { method, body: body && JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }

  /** As `request`, but gives the body, and throws on an error. */
  async api(route, body) {
    const response = await this.request(route, body);
    if (response.status !== 200) throw new Error(`${route} gave ${response.status}: ${response.body.error}`);
    return response.body;
  }

  /** A real MCP client on `deixis mcp`. `text(tool, args)` gives what the model would read. */
  async mcp(name = 'tester', { cwd = this.root } = {}) {
    const transport = new StdioClientTransport({ command: this.node, args: [this.cliPath, 'mcp'], cwd, env: this.env });
    const client = new Client({ name, version: '1' });
    await client.connect(transport);
    this.onClose(() => client.close());
    const call = (tool, args = {}, options = undefined) => client.callTool({ name: tool, arguments: args }, options);
    const text = async (tool, args, options) => (await call(tool, args, options)).content[0].text;
    return { client, pid: transport.pid, call, text };
  }

  /** kill -9, and waits until the port is free. */
  async killHub() {
    const { pid } = await this.api('GET /status');
    process.kill(pid, 'SIGKILL');
    await this.#hubGone();
  }

  #hubGone() {
    return until(() =>
      fetch(this.apiBase).then(
        () => false,
        () => true,
      ),
    );
  }

  /** Every byte that Deixis has stored, as one string. */
  stored() {
    try {
      return readdirSync(this.env.DEIXIS_HOME, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
        .join('\n');
    } catch (thrown) {
      // A file was renamed into place meanwhile. Leaving it out could hide what it holds.
      if (thrown.code === 'ENOENT' && existsSync(this.env.DEIXIS_HOME)) return this.stored();
      throw thrown;
    }
  }

  /** The ids of the hub processes for this project, serving or not. */
  hubProcesses() {
    return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.endsWith(`hub.js ${this.root}`))
      .map((line) => Number.parseInt(line, 10));
  }

  stateDir() {
    const projects = join(this.env.DEIXIS_HOME, 'projects');
    return join(projects, readdirSync(projects)[0]);
  }

  /** Makes every write to a folder of the state fail, for root too. Gives the way back. */
  breakFolder(name) {
    const folder = join(this.stateDir(), name);
    renameSync(folder, `${folder}-away`);
    writeFileSync(folder, '');
    return () => {
      rmSync(folder);
      renameSync(`${folder}-away`, folder);
    };
  }

  log() {
    return readFileSync(join(this.stateDir(), 'hub.log'), 'utf8');
  }

  onClose(cleanup) {
    this.#cleanups.unshift(cleanup);
  }

  async close() {
    for (const cleanup of this.#cleanups) await cleanup();
    const stopping = this.apiBase && (await this.request('POST /stop').catch(() => {}));
    // Until it has left, it may still write.
    if (stopping?.status === 200) await this.#hubGone();
    // A hub whose state is gone exits by itself.
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Waits for something to become true, and gives it. */
export async function until(probe, timeoutMs = 15_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Never became true: ${probe}`);
}

/** The 1-based line on which `text` first stands in a file's content. */
export function lineOf(content, text) {
  if (!content.includes(text)) throw new Error(`No ${text} in the file`);
  return content.slice(0, content.indexOf(text)).split('\n').length;
}
