import { once } from 'node:events';
import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import spawn from 'cross-spawn';
import { mutation, nextJob, openArtifact } from './artifacts.ts';
import { html, overlay, sendNote, visit } from './browser.ts';
import { browserWithExtension, plainServer } from './extension.ts';
import { lineOf, REPO, TestProject, until } from './project.ts';

/** With a space and an accent, as people's folders have. */
const NAME = 'my café';

/** A project outside the checkout that gets Deixis from npm, as a user's does. */
export class InstalledProject extends TestProject {
  constructor(node = process.execPath) {
    super(NAME);
    this.node = node;
    this.cliPath = join(this.root, 'node_modules/deixis/dist/node/cli.js');
    this.env.PATH = dirname(node) + delimiter + this.env.PATH;
    this.write({ 'package.json': '{ "private": true, "type": "module" }' });
  }

  /** With the caller's own npm settings, which say where the registry and the cache are. */
  run(command, ...args) {
    const env = { ...process.env, PATH: this.env.PATH, DEIXIS_HOME: this.env.DEIXIS_HOME };
    const { status, stdout, stderr } = spawn.sync(command, args, { cwd: this.root, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${command} ${args.join(' ')} exited ${status}:\n${stdout}${stderr}`);
    return stdout.trim();
  }

  pack() {
    return join(
      this.scratch,
      this.run('npm', 'pack', REPO, '--pack-destination', this.scratch, '--foreground-scripts=false'),
    );
  }

  install(spec) {
    this.run('npm', 'install', '--save-dev', '--engine-strict', '--prefer-offline', '--no-audit', spec);
  }
}

function isSmallAndInert(project) {
  const modules = join(project.root, 'node_modules');
  const files = readdirSync(modules, { recursive: true }).map((name) => statSync(join(modules, name)));
  expect(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0)).toBeLessThanOrEqual(12e6);
  const packages = Object.values(JSON.parse(project.read('node_modules/.package-lock.json')).packages);
  expect(packages.length).toBeLessThanOrEqual(15);
  expect(packages.filter(({ hasInstallScript }) => hasInstallScript)).toEqual([]);
  expect(project.read('node_modules/deixis/dist/THIRD-PARTY-LICENSES.txt')).toMatch(/^preact [\d.]+ \(MIT\)$/m);
}

async function fixesANote(page, project) {
  expect(project.run('npx', '--no-install', 'deixis', '--version')).toMatch(/^\d+\.\d+\.\d+/);
  await project.json(['init', 'cursor']);
  expect(project.read('.agents/skills/deixis-artifacts/SKILL.md')).toContain('name: deixis-artifacts');
  const demo = project.spawn(['demo', '--json']);
  expect(await (await fetch(JSON.parse(await demo.line()).url)).text()).toContain('id="profile-save"');

  project.write({ 'site/index.html': html('<button id="save">Save</button>') });
  await visit(page, (await project.serve('site')).url);
  const agent = await project.mcp();
  await sendNote(page, '#save', 'Call it Keep');
  expect(await agent.text('watch')).toContain('site/index.html:5:1');
  project.edit('site/index.html', '>Save<', '>Keep<');
  expect(await agent.text('reply', { id: 1, status: 'done', message: 'Renamed' })).toMatch(/Save.*Keep/);
  await expect(overlay(page).thread).toContainText('Renamed');
}

async function stampsUnderVite(page, project) {
  const app = `/** @jsxRuntime classic */
/** @jsx h */
const h = (tag, props, text) => {
  const element = Object.assign(document.createElement(tag), { textContent: text });
  for (const [name, value] of Object.entries(props)) element.setAttribute(name, value);
  return element;
};
document.body.append(
  <button id="buy">Buy</button>,
);`;
  project.write({
    'app.jsx': app,
    'index.html': html('<script type="module" src="/app.jsx"></script>'),
    'vite.config.ts': `import deixis from 'deixis/vite';
import { defineConfig } from 'vite';
export default defineConfig({ plugins: [deixis()], oxc: { jsx: { development: false } } });`,
  });
  symlinkSync(join(REPO, 'test/apps/current/node_modules/vite'), join(project.root, 'node_modules/vite'), 'junction');
  const args = ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0'];
  const vite = spawn(project.node, args, { cwd: project.root, env: { ...project.env, NO_COLOR: '1' } });
  const exited = once(vite, 'exit');
  project.onClose(() => vite.kill('SIGKILL') && exited);
  let output = '';
  vite.stdout.on('data', (chunk) => (output += chunk));
  await visit(page, await until(() => /Local: +(\S+)/.exec(output)?.[1], 60_000));
  await sendNote(page, '#buy', 'Bigger');
  const { notes } = await project.api('POST /notes/watch', { agent: 'tester' });
  expect(notes[0].targets[0].source).toEqual({
    file: 'app.jsx',
    line: lineOf(app, '<button'),
    column: 3,
    via: 'stamp',
  });
}

async function hasTypes(project) {
  project.write({
    'types.ts': `import { withDeixis } from 'deixis/next';
import rspack from 'deixis/rspack';
import vite, { type DeixisOptions } from 'deixis/vite';
import webpack from 'deixis/webpack';
const options: DeixisOptions = { eval: false, hotkey: 'Alt+K', root: '.' };
for (const plugin of [vite, webpack, rspack]) plugin(options);
withDeixis({}, options);
// @ts-expect-error
vite({ eval: 'no' });`,
  });
  const tsc = [join(REPO, 'node_modules/typescript/bin/tsc'), '--noEmit', '--strict'];
  project.run('node', ...tsc, '--module', 'nodenext', 'types.ts');
  project.run('node', ...tsc, '--module', 'preserve', '--skipLibCheck', 'types.ts', 'vite.config.ts');
  project.run('node', '-e', "for (const name of ['vite', 'webpack', 'rspack', 'next']) require('deixis/' + name)");
}

async function connectsTheExtension(project) {
  project.write({ 'plain.html': html('<button id="sell">Sell</button>') });
  const { page, enable } = await browserWithExtension(project);
  await page.goto(`http://localhost:${await plainServer(project)}/plain.html`);
  await enable(NAME);
  await sendNote(page, '#sell', 'Smaller');
  const { notes } = await project.api('POST /notes/watch', { agent: 'tester' });
  expect(notes[0]).toMatchObject({ comment: 'Smaller', targets: [{ id: 'sell' }] });
}

async function evolvesAnArtifact(page, project) {
  const { frame } = await openArtifact(page, project);
  await frame.locator('#hint').click();
  const job = await nextJob(project);
  await project.api(`POST /jobs/${job.id}/answer`, mutation('after', job.events[0].ref, { html: '<p id="habits">' }));
  await expect(frame.locator('#habits')).toBeFocused();
}

/** Each part of the product once, through the installed copy alone. */
export async function tryEverything(page, project) {
  isSmallAndInert(project);
  await fixesANote(page, project);
  await stampsUnderVite(page, project);
  await hasTypes(project);
  await connectsTheExtension(project);
  await evolvesAnArtifact(page, project);
}
