import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { placesOf, test, VITE } from '../support/apps.ts';
import { connected, expect, overlay, pick, sendNote } from '../support/browser.ts';
import { until } from '../support/project.ts';

const react = ['vite', 'jsx', 'vite-react'];
const at = ({ file, line, column }) => `${file}:${line}:${column}`;

function status(url, headers) {
  return new Promise((done) => get(url, { headers }, (answer) => done(answer.resume().statusCode)));
}

function socketStatus(url, options) {
  return new Promise((done) => {
    const socket = new WebSocket(`${url.replace('http', 'ws')}__deixis/socket`, options);
    socket
      .on('open', () => done(101, socket.close()))
      .on('unexpected-response', (_, answer) => done(answer.statusCode));
  });
}

test('in a monorepo, a note names both places, and a line names what it renders', async ({ page, makeApp }) => {
  const app = makeApp(react, { folder: 'apps/café shop' });
  const opened = join(app.scratch, 'opened');
  const editor = join(app.scratch, 'code');
  writeFileSync(
    editor,
    `#!${process.execPath}\nrequire('fs').writeFileSync(${JSON.stringify(opened)}, process.argv.at(-1));`,
  );
  chmodSync(editor, 0o755);
  await app.start(VITE, { env: { LAUNCH_EDITOR: editor } });
  await app.open(page);
  const [button, [save, profile, root]] = [app.element('button'), app.uses('save', 'profile')];
  expect(button.file).toBe('apps/café shop/src/ui/Button.tsx');

  await page.keyboard.press('Alt+p');
  const label = overlay(page).root.locator('.label').first();
  await page.getByLabel('Save').hover({ force: true });
  await expect(label).toHaveText(`Button Profile.tsx:${save.line}`);
  await page.locator('h2').hover({ force: true });
  await expect(label).toHaveText(`Profile › h2 Profile.tsx:${save.line}`);
  await page.keyboard.press('Escape');

  await pick(page, '[aria-label="Save"]');
  await overlay(page).root.getByRole('button', { name: 'Open in editor' }).click();
  expect(await until(() => existsSync(opened) && readFileSync(opened, 'utf8'))).toBe(join(app.root, at(save)));
  await overlay(page).comment.fill('make this blue');
  await overlay(page).send.click();
  const agent = await app.mcp();
  expect(await agent.text('watch')).toContain(
    `\n  ${at(button)}, used at ${[save, profile, root].map(at).join(' ‹ ')}\n`,
  );

  const { outline } = await app.target('[data-t="profile"]');
  expect(outline.map(({ source }) => at(source))).toEqual([app.element('title'), button, button].map(at));

  const rendered = async (selector) =>
    (await app.json(['inspect', selector])).targets.map(({ tag, name }) => `${tag} ${name}`.trim());
  expect(await rendered(`${button.file}:${button.line}`)).toHaveLength(6);
  expect(await rendered(`${save.file}:${save.line}`)).toEqual(['h2 Profile', 'button Save', 'button Cancel']);
  expect(await rendered(at(save))).toEqual(['button Save']);
  expect(await rendered(`App.tsx:${profile.line}`)).toEqual(['section']);
  expect(await rendered(`${save.file}:${app.element('profile').line + 1}`)).toEqual(['section']);
  expect(await rendered(`${save.file}:1`)).toEqual([]);
  expect((await app.cli(['inspect', 'src/Nowhere.tsx:3'])).stderr).toContain('No source file is at src/Nowhere.tsx');
});

test('unusual components are traced, and none sees a stamp', async ({ page, makeApp }) => {
  const app = makeApp(react);
  app.write({
    'node_modules/kit/package.json': '{ "name": "kit", "version": "1.0.0", "type": "module", "main": "index.js" }',
    'node_modules/kit/index.js': `import { cloneElement, createElement } from 'react';
const Base = (props) => createElement('button', props);
export const KitButton = (props) => createElement(Base, props);
export const AsChild = ({ children }) => cloneElement(children, { label: 'Cloned' });
export const Trap = ({ children }) => createElement('div', null, createElement('div'), createElement('div', { id: 'trapped' }, children));
export function Strict(props) {
  if (Object.keys(props).length > 0) console.error('Unknown props');
  return null;
}`,
    'src/App.tsx': `\ufeffimport { Fragment as Group, memo, useState } from 'react';
import { createPortal } from 'react-dom';
import { AsChild, KitButton, Strict, Trap } from 'kit';
import { Button } from './ui/Button';
const Dynamic = memo(({ as: Tag }) => <Tag data-t="dynamic">Dynamic</Tag>);
function Tree({ depth }) {
  return <div data-t="tree" id={'depth' + depth}>{depth < 2 && <Tree u="inner" depth={depth + 1} />}</div>;
}
export function App() {
  const [on, set] = useState(false);
  return <main data-t="main"><Group>
    <Strict />
    <Trap>Inside</Trap>
    <h3
      id="tall"
    >Tall {1}</h3>
    <KitButton u="kit" id="kit" onClick={() => set(!on)}>Toggle</KitButton>
    {on ? <Button u="on" label="On" />
      : <Button u="off" label="Off" />}
    <AsChild><Button u="cloned" label="Child" /></AsChild>
    <Dynamic u="dynamic" as="em" />
    <Tree u="outer" depth={0} />
    {createPortal(<Button u="portal" label="Portal" />, document.body)}
    {['a@example.com', 'b@example.com'].map((email) => <i key={email}>Person</i>)}
  </Group></main>;
}`,
    'vite.config.mjs': app
      .read('vite.config.mjs')
      .replace(
        'plugins: [',
        `$&{ name: 'first', enforce: 'pre', transform: { order: 'pre', handler: (code, id) => id.endsWith('.tsx') ? '// one\\n// two\\n' + code : null } }, `,
      ),
  });
  await app.start(VITE);
  const complaints = await app.open(page);
  const uses = async (selector) => placesOf(await app.target(selector));
  expect(await uses('#kit')).toEqual(app.uses('kit'));
  expect((await app.cli(['inspect', '#kit'])).stdout).toContain(
    `made by <KitButton>, used at ${at(app.uses('kit')[0])}`,
  );
  expect((await app.target('#trapped')).item).toBeUndefined();
  expect((await app.cli(['inspect', '#tall'])).stdout).toContain(' | <h3 id="tall" >Tall {1}</h3>');
  expect(await uses('[aria-label="Cloned"]')).toEqual(app.uses('cloned'));
  expect(await uses('[aria-label="Portal"]')).toEqual(app.uses('portal'));
  expect(await uses('#depth2')).toEqual(app.uses('inner', 'inner', 'outer'));
  expect((await app.target('em')).source).toEqual({ ...app.element('dynamic'), via: 'stamp' });
  expect(await uses('em')).toEqual(app.uses('dynamic'));
  expect((await app.target('main > i')).item).toEqual({ index: 1, count: 2, key: '[email]' });
  for (const [label, use] of [
    ['On', 'on'],
    ['Off', 'off'],
    ['On', 'on'],
  ]) {
    await page.click('#kit');
    await page.getByLabel(label, { exact: true }).waitFor();
    expect(await uses(`[aria-label="${label}"]`)).toEqual(app.uses(use));
  }
  expect(complaints).toEqual([]);
});

test('edits, a file that does not parse, and a stale page never give a wrong line', async ({ page, makeApp }) => {
  const app = makeApp(react);
  await app.start(VITE);
  let frozen = false;
  await page.routeWebSocket(/token=/, (socket) =>
    socket.connectToServer().onMessage((message) => frozen || socket.send(message)),
  );
  await app.open(page);
  const good = app.read('src/ui/Card.jsx');
  app.write({ 'src/ui/Card.jsx': `${good}\nconst broken = <p></b>;` });
  await expect(page.locator('vite-error-overlay')).toHaveCount(1);
  expect(app.output).not.toMatch(/deixis/i);
  // Vite's watcher drops a change that comes within 50 ms of another.
  await page.waitForTimeout(200);
  app.write({ 'src/ui/Card.jsx': `\n\n${good.replace('data-t="panel"', '$& title="fixed"')}` });
  await expect(page.getByTitle('fixed')).toBeVisible();
  await connected(page);
  expect((await app.target('[data-t="panel"]')).source).toMatchObject(app.element('panel'));

  // From here the page hears of no edit. Other tags of the same name take the old places.
  frozen = true;
  app.edit('src/ui/Card.jsx', 'function Panel', 'function Other() {\n  return <div>other</div>;\n}\n$&');
  app.edit('src/Profile.tsx', '😀 <h2', '😀 <h2>Other</h2>\r\n$&');
  expect((await app.target('[data-t="panel"]')).source).toMatchObject(app.element('panel'));
  expect([undefined, app.element('title').line]).toContain((await app.target('h2')).source?.line);
});

for (const [name, file] of [
  ['vue', 'src/App.vue'],
  ['svelte', 'src/App.svelte'],
]) {
  test(`an edit of ${name} styles keeps the page's state and its lines`, async ({ page, makeApp }) => {
    const app = makeApp(['vite', name, `vite-${name}`]);
    await app.start(VITE);
    await app.open(page);
    await page.getByLabel('A second root').fill('typed');
    app.edit(file, 'color: navy;', 'color: rgb(1, 2, 3);\n\n');
    await expect(page.locator('main')).toHaveCSS('color', 'rgb(1, 2, 3)');
    await expect(page.getByLabel('A second root')).toHaveValue('typed');
    await expect.poll(async () => (await app.target('[data-t="held"]')).source).toMatchObject(app.element('held'));
  });
}

test.describe(() => {
  test.use({ ignoreHTTPSErrors: true });

  test('HTTPS, a base path and the options work, through a crash of the hub', async ({ page, makeApp }) => {
    const app = makeApp(react);
    app.edit(
      'vite.config.mjs',
      'export default { plugins: [',
      "import ssl from '@vitejs/plugin-basic-ssl';\nexport default { base: '/shop/', plugins: [ssl(), ",
    );
    app.edit('vite.config.mjs', 'deixis()', "deixis({ eval: false, hotkey: 'Alt+K' })");
    await app.start(VITE, { scheme: 'https', path: '/shop/' });
    await app.open(page);
    expect((await app.request('POST /eval', { js: 'return 1' })).status).toBe(403);
    await page.keyboard.press('Alt+k');
    await expect(overlay(page).pick).toHaveAttribute('aria-pressed', 'true');

    const { pid } = await app.api('GET /status');
    process.kill(pid, 'SIGKILL');
    const sessions = () => app.api('GET /sessions').catch(() => []);
    await expect
      .poll(async () => (await sessions()).length === 1 && (await app.api('GET /status')).pid !== pid)
      .toBe(true);
    expect((await app.target('h2')).source).toMatchObject(app.element('title'));
  });
});

test('the guards hold, and a note written after `stop` waits for the next hub', async ({ page, makeApp }) => {
  const app = makeApp(react);
  app.write({ '.deixis/artifacts/plan.html': '<!doctype html>' });
  app.edit('vite.config.mjs', '{ plugins', '{ server: { allowedHosts: true, cors: true }, plugins');
  await app.start(VITE);
  await app.open(page);
  const { origin } = new URL(app.url);
  const loader = `${app.url}__deixis/client.js`;
  expect(await status(loader, {})).toBe(200);
  expect(await status(loader, { host: 'tunnel.example' })).toBe(403);
  expect(await status(loader, { origin: 'http://localhost:1' })).toBe(403);
  expect((await fetch(loader)).headers.has('access-control-allow-origin')).toBe(false);
  expect(await status(`${app.url}.deixis/artifacts/plan.html`, {})).toBe(403);
  expect(await status(app.url, { host: 'tunnel.example' })).toBe(200);
  expect(await socketStatus(app.url, { origin })).toBe(101);
  expect(await socketStatus(app.url, {})).toBe(403);
  expect(await socketStatus(app.url, { origin: 'http://localhost:1' })).toBe(403);
  expect(await socketStatus(app.url, { origin: 'http://tunnel.example', headers: { host: 'tunnel.example' } })).toBe(
    403,
  );

  await app.cli(['stop']);
  await page.route(/\/__deixis\/(components|origin-clues)-/, (route) => route.abort());
  await page.reload();
  await overlay(page).pick.waitFor();
  await sendNote(page, 'h2', 'larger');
  await app.json(['start']);
  const { notes } = await app.api('POST /notes/watch', { agent: 'a' });
  expect(notes).toMatchObject([{ comment: 'larger', targets: [{ source: app.element('title') }] }]);
});

test('with remote use allowed, another host needs the key', async ({ makeApp }) => {
  const app = makeApp(react);
  await app.start(VITE, { env: { DEIXIS_ALLOW_REMOTE: '1' } });
  await app.json(['status']);
  const [query] = await until(() => /\?deixis_key=\w+/.exec(app.output));
  const loader = `${app.url}__deixis/client.js`;
  expect(await status(loader, { host: 'tunnel.example' })).toBe(403);
  expect(await status(`${loader}${query}0`, { host: 'tunnel.example' })).toBe(403);
  expect(await status(loader + query, { host: 'tunnel.example' })).toBe(200);
});

test('a hub that cannot start costs one line', async ({ page, makeApp }) => {
  const app = makeApp(react);
  writeFileSync(app.env.DEIXIS_HOME, 'a file, where a folder should be');
  const complaints = [];
  page.on('console', (message) => /warn|error/.test(message.type()) && complaints.push(message.text()));
  await app.start(VITE);
  await page.goto(app.url);
  await page.reload();
  await expect(page.getByLabel('Save')).toBeVisible();
  await expect(overlay(page).root).toHaveCount(0);
  expect(app.output.split('\n').filter((line) => /deixis/i.test(line))).toEqual([
    expect.stringContaining('[deixis] Not running: '),
  ]);
  expect(complaints).toEqual([]);
});

test('under a test runner the plugin does nothing', async ({ makeApp }) => {
  const app = makeApp(react);
  await app.start(VITE, { env: { VITEST: 'true' } });
  for (const path of ['', 'src/App.tsx'])
    expect(await (await fetch(app.url + path)).text()).not.toMatch(/data-deixis|__deixis/);
  expect(existsSync(app.env.DEIXIS_HOME)).toBe(false);
});
