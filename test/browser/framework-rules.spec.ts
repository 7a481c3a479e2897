import { test, VITE } from '../support/apps.ts';
import { expect, visit } from '../support/browser.ts';
import { rulesOf } from '../support/rules.ts';

const NEXT = {
  parts: ['next'],
  path: '/shop',
  files: {
    'src/app/page.jsx': `import './globals.css'; import styles from './page.module.css';
      export default function Page() { return <h1 className={styles.title}>Before</h1>; }`,
    'src/app/globals.css': 'p { top: 0 }\n\nh1 {\n  left: 1px;\n}\n',
    'src/app/page.module.css': '.other { top: 0 }\n.title {\n  top: 2px;\n}\n',
  },
  edited: 'src/app/page.jsx',
  places: ['src/app/page.module.css:2', 'src/app/globals.css:3'],
};
const COMPONENT =
  '<h1 class="title">Before</h1>\n<style>\n  h1 { left: 1px }\n  .title,\n  .unused { top: 2px }\n</style>\n';

const APPS = {
  'Next with Turbopack': { ...NEXT, command: ['next/dist/bin/next', 'dev'] },
  'Next with webpack': { ...NEXT, command: ['next/dist/bin/next', 'dev', '--webpack'] },
  Svelte: {
    parts: ['vite', 'vite-svelte'],
    command: VITE,
    files: { 'src/App.svelte': COMPONENT },
    edited: 'src/App.svelte',
    places: ['src/App.svelte:4', 'src/App.svelte:3'],
  },
};

for (const [name, { parts, command, path, files, edited, places }] of Object.entries(APPS)) {
  test(`${name} behind the proxy: rules have their lines, and hot reload works`, async ({ page, makeApp }) => {
    const app = makeApp(parts);
    app.write(files);
    await app.start(command, { env: { NO_PLUGIN: '1' }, path });
    await visit(page, (await app.serve(app.url)).url);
    const heading = page.locator('h1');
    await expect(heading).toHaveCSS('top', '2px');
    expect((await rulesOf(app, 'h1')).map(({ file, line }) => `${file}:${line}`)).toEqual(places);
    app.edit(edited, 'Before', 'After');
    await expect(heading).toHaveText('After', { timeout: 30_000 });
  });
}

test("with the Vite plugin, the tab reads a linked sheet and a component's for the hub", async ({ page, makeApp }) => {
  const app = makeApp(['vite', 'vite-svelte']);
  app.write({ 'src/App.svelte': COMPONENT, 'src/linked.css': '\nh1 { right: 3px }' });
  app.edit('index.html', '</head>', '<link rel="stylesheet" href="/src/linked.css"></head>');
  await app.start(VITE);
  await visit(page, app.url);
  await app.json(['status']);
  await expect(page.locator('h1')).toHaveCSS('top', '2px');
  const places = (await rulesOf(app, 'h1')).map(({ file, line }) => `${file}:${line}`);
  expect(places).toEqual(['src/App.svelte:4', 'src/App.svelte:3', 'src/linked.css:2']);
});
