import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join, relative, sep } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { test as base, connected, expect } from './browser.ts';
import { REPO, TestProject, until } from './project.ts';

const APPS = join(REPO, 'test/apps');
const NEWER_NODE = join(APPS, 'current/node_modules/node/bin/node');

/** Two runs on one machine start apart. */
let lastPort = process.pid * 37;

/** Below the ports that the system hands out, and in this worker's own range: a dev server takes seconds to bind it. */
async function freePort() {
  const port = 20_000 + Number(process.env.TEST_PARALLEL_INDEX ?? 0) * 500 + (lastPort++ % 500);
  const server = createServer().listen(port, 'localhost');
  const isFree = await once(server, 'listening').catch(() => false);
  await new Promise((done) => server.close(done));
  return isFree ? port : freePort();
}

/** A project made of folders of test/apps. It lies inside an install, and has its own copy of the built package. */
export class TestApp extends TestProject {
  /** What the dev server has printed. */
  output = '';
  url = '';
  /** The app's folder, from the project's root. */
  folder;
  #install;
  #node;

  constructor(parts, { install = 'current', folder = '.', newerNode = false } = {}) {
    super();
    this.#install = join(APPS, install);
    this.#node = newerNode ? NEWER_NODE : process.execPath;
    mkdirSync(join(this.#install, 'scratch'), { recursive: true });
    const holder = mkdtempSync(join(this.#install, 'scratch', 'app-'));
    this.onClose(() => rmSync(holder, { recursive: true, force: true, maxRetries: 5 }));
    this.root = join(holder, 'project');
    this.folder = folder;
    mkdirSync(join(this.root, '.git'), { recursive: true });
    for (const part of parts) this.copy(`test/apps/${part}`, folder);
    this.#suit(parts);
    this.write({ [join(folder, 'package.json')]: '{ "private": true, "type": "module" }' });
    for (const name of ['dist', 'package.json'])
      cpSync(join(REPO, name), join(this.root, folder, 'node_modules/deixis', name), { recursive: true });
    const quiet = [
      'NEXT_TELEMETRY_DISABLED',
      'NUXT_TELEMETRY_DISABLED',
      'ASTRO_TELEMETRY_DISABLED',
      'NO_UPDATE_NOTIFIER',
    ];
    for (const name of quiet) this.env[name] = '1';
    this.env.PATH = dirname(this.#node) + delimiter + this.env.PATH;
  }

  #suit(parts) {
    const rename = (from, to) => renameSync(join(this.root, 'src', from), join(this.root, 'src', to));
    // Nuxt would take App.vue for its own root component.
    if (parts.includes('nuxt')) rename('App.vue', 'Page.vue');
    // Next would install TypeScript. The button is a client component that server components use.
    for (const name of parts.includes('next') && parts.includes('jsx') ? ['App', 'Profile', 'ui/Button'] : []) {
      const code = this.read(`src/${name}.tsx`).replace(/: (string\[]|\{ \w+: string \})| as const/g, '');
      rename(`${name}.tsx`, `${name}.jsx`);
      this.write({ [`src/${name}.jsx`]: (name === 'ui/Button' ? "'use client';\n" : '') + code });
    }
  }

  #command([program, ...args], env) {
    const options = { cwd: join(this.root, this.folder), env: { ...this.env, ...env } };
    return [this.#node, [join(this.#install, 'node_modules', program), ...args], options];
  }

  /** Starts a dev server on a free port, and waits until it answers. */
  async start(command, { env = {}, path = '/', scheme = 'http' } = {}) {
    const port = await freePort();
    const [node, args, options] = this.#command([...command, '--port', String(port)], env);
    // Its own process group, since several of them fork.
    const child = spawn(node, args, { ...options, detached: process.platform !== 'win32' });
    const exited = once(child, 'exit');
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => (this.output += stripVTControlCharacters(String(chunk))));
    this.stop = async () => {
      if (child.exitCode !== null || child.signalCode) return;
      process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
      await exited;
    };
    this.onClose(this.stop);
    this.url = `${scheme}://localhost:${port}${path}`;
    const answer = await until(async () => {
      if (child.exitCode !== null) throw new Error(`The dev server exited:\n${this.output}`);
      // A certificate that Node does not trust is an answer too. Some servers say 503 while they compile.
      const got = await fetch(this.url).catch(({ cause }) => /CERT/.test(cause?.code) && { status: 200 });
      return got && got.status !== 503 && got;
    }, 90_000);
    if (answer.status !== 200)
      throw new Error(`${this.output}\n${/"message":".{0,1000}/.exec(await answer.text()) ?? answer.status}`);
  }

  /** Opens the app through the proxy. */
  async openProxied(page) {
    return this.open(page, (await this.serve(this.url)).url);
  }

  /** Opens the app, and gives the list to which the page's warnings and errors are added. */
  async open(page, url = this.url) {
    const complaints = [];
    page.on('console', (message) => /warn|error/.test(message.type()) && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    await page.goto(url);
    await connected(page);
    await expect(page.locator('[data-t="main"]'))
      .toBeVisible()
      .catch(() => Promise.reject(new Error(`The app did not render:\n${complaints.join('\n')}\n${this.output}`)));
    await this.json(['status']);
    return complaints;
  }

  run(command, env = {}) {
    return promisify(execFile)(...this.#command(command, env));
  }

  /** Runs a production build, and gives a hash of each file that it wrote. */
  async build(command, outDir, env = {}) {
    await this.run(command, env);
    const folder = join(this.root, this.folder, outDir);
    const hashes = filesIn(folder).map((path) => [
      relative(folder, path),
      createHash('sha256').update(readFileSync(path)).digest('hex'),
    ]);
    rmSync(folder, { recursive: true });
    return Object.fromEntries(hashes);
  }

  async target(selector) {
    return (await this.api(`GET /dom?selector=${encodeURIComponent(selector)}`)).result;
  }

  /** Where the tag that holds `marker` begins, found by searching the app's files. */
  truth(marker) {
    const folder = join(this.root, this.folder);
    const found = [...filesIn(join(folder, 'src')), ...filesIn(folder, false)].flatMap((path) => {
      const text = readFileSync(path, 'utf8').replace(/^\ufeff/, '');
      const at = text.indexOf(` ${marker}`) + 1 || text.indexOf(`\t${marker}`) + 1;
      if (!at) return [];
      const lines = text.slice(0, text.lastIndexOf('<', at)).split('\n');
      return {
        file: relative(this.root, path).replaceAll(sep, '/'),
        line: lines.length,
        column: lines.at(-1).length + 1,
      };
    });
    if (found.length > 1) throw new Error(`${marker} is in several files`);
    return found[0];
  }

  element(name) {
    return this.truth(`data-t="${name}"`);
  }

  /** The places of these uses. Only some apps have a use of `App`. */
  uses(...names) {
    return [...names, 'app'].flatMap((name) => this.truth(`u="${name}"`) ?? (name === 'app' ? [] : name));
  }
}

function filesIn(folder, recursive = true) {
  return readdirSync(folder, { recursive, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  makeApp: async ({}, use) => {
    const apps = [];
    await use((...args) => apps[apps.push(new TestApp(...args)) - 1]);
    for (const app of apps) await app.close();
  },
});

export const NEXT = ['next/dist/bin/next', 'dev', '--hostname', 'localhost'];
export const WEBPACK = ['webpack/bin/webpack.js', 'serve', '--host', 'localhost', '--mode', 'development'];
export const VITE = ['vite/bin/vite.js'];

export function placesOf({ usedAt }) {
  return usedAt.map(({ component, ...place }) => place);
}

/** Every marked element in the page gives the very place where it is written. */
export async function expectTrueLines(page, app, via, atLeast = 17) {
  const names = await page.locator('[data-t]').evaluateAll((all) => all.map((element) => element.dataset.t));
  expect(names.length).toBeGreaterThanOrEqual(atLeast);
  for (const name of new Set(names)) {
    if (name === 'root' && via === 'runtime') continue;
    const { source } = await app.target(`[data-t="${name}"]`);
    expect.soft(source, name).toEqual({ ...app.element(name), via });
  }
}

/** The uses and list items of the page that all the apps share. */
export async function expectTrueUses(app, { key = 'pear' } = {}) {
  const uses = {
    '[aria-label="Save"]': ['save', 'profile'],
    '[aria-label="Cancel"]': ['cancel', 'profile'],
    '[aria-label="Held"]': ['in-card'],
    '[aria-label="pear"]': ['remove', 'row'],
    '[data-t="title"]': ['profile'],
    '[data-t="held"]': [],
    '[data-t="panel"]': ['panel', 'card'],
  };
  for (const [selector, names] of Object.entries(uses)) {
    const target = await app.target(selector);
    expect.soft(placesOf(target), selector).toEqual(app.uses(...names));
    expect.soft(target.item, selector).toEqual(selector.includes('pear') ? { index: 2, count: 3, key } : undefined);
  }
  const { usedAt } = await app.target('[aria-label="Save"]');
  expect.soft(usedAt.slice(0, 2).map(({ component }) => component)).toEqual(['Button', 'Profile']);
}
