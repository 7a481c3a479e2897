// Apps with no plugin, through the proxy.
import { expectTrueLines, expectTrueUses, NEXT, placesOf, test, VITE, WEBPACK } from '../support/apps.ts';
import { expect } from '../support/browser.ts';

const env = { NO_PLUGIN: '1' };
const react = ['vite', 'jsx', 'vite-react'];

const APPS = {
  'React 19': { parts: react, command: VITE },
  'React 18': { parts: react, command: VITE, install: 'older' },
  Svelte: { parts: ['vite', 'svelte', 'vite-svelte'], command: VITE, key: null },
};

for (const [name, { parts, command, key, ...options }] of Object.entries(APPS)) {
  test(`${name} gives true lines and uses, after an edit too`, async ({ page, makeApp }) => {
    const app = makeApp(parts, options);
    await app.start(command, { env });
    await app.openProxied(page);
    await expectTrueLines(page, app, 'runtime');
    await expectTrueUses(app, { key });

    const { file, line } = app.element('held');
    expect(await app.target(`${file}:${line}`)).toMatchObject({ text: 'Held by the card' });
    app.edit(file, /<main data-t="main">/, '$&\n<p>Added</p>\n');
    await page.getByText('Added').waitFor();
    await expectTrueLines(page, app, 'runtime');
  });
}

test('React 19 gives no line of the branch that was shown before', async ({ page, makeApp }) => {
  const app = makeApp(react);
  app.write({
    'src/App.tsx': `import { useState } from 'react';
function Status({ on }) {
  if (on) return <p data-t="status-on">On</p>;
  return <p data-t="status-off">Off</p>;
}
export function App() {
  const [on, set] = useState(false);
  return <main data-t="main" onClick={() => set(true)}>
    <Status on={on} />
    {on ? <b data-t="on">On</b>
      : <b data-t="off">Off</b>}
  </main>;
}`,
  });
  await app.start(VITE, { env });
  await app.openProxied(page);
  expect((await app.target('p')).source).toMatchObject(app.element('status-off'));
  await page.click('b');
  await page.locator('[data-t="on"]').waitFor();
  expect((await app.target('b')).source).toMatchObject(app.element('on'));
  expect([undefined, app.element('status-on').line]).toContain((await app.target('p')).source?.line);
});

test('Vue gives the line of every element that its file tells apart', async ({ page, makeApp }) => {
  const app = makeApp(['vite', 'vue', 'vite-vue']);
  await app.start(VITE, { env });
  await app.openProxied(page);
  await expectTrueLines(page, app, 'runtime');
  expect(placesOf(await app.target('[aria-label="Cancel"]'))).toEqual(app.uses('cancel', 'profile'));
});

test('Astro gives true lines, after its toolbar has removed its attributes', async ({ page, makeApp }) => {
  const app = makeApp(['astro'], { newerNode: true });
  await app.start(['astro/bin/astro.mjs', 'dev']);
  await app.openProxied(page);
  await expect(page.locator('main[data-astro-source-file]')).toHaveCount(0);
  await expectTrueLines(page, app, 'runtime', 14);
  expect((await app.target('[aria-label="pear"]')).item).toEqual({ index: 2, count: 3, key: null });
});

test('Angular gives the line of an element that its template tells apart, and no other', async ({ page, makeApp }) => {
  const app = makeApp(['angular'], { newerNode: true });
  await app.start(['@angular/cli/bin/ng.js', 'serve'], { env: { NG_CLI_ANALYTICS: 'false' } });
  await app.openProxied(page);
  for (const name of ['main', 'profile', 'title', 'button', 'panel', 'held', 'other', 'bare', 'list', 'row'])
    expect.soft((await app.target(`[data-t="${name}"]`)).source, name).toMatchObject(app.element(name));
  expect((await app.target('[data-t="twin-2"]')).source?.via).not.toBe('runtime');
  expect(placesOf(await app.target('[aria-label="Cancel"]'))[0]).toEqual(app.uses('cancel')[0]);
});

test("Next's server and client components give true lines", async ({ page, makeApp }) => {
  const app = makeApp(['jsx', 'next']);
  await app.start(NEXT, { env, path: '/shop' });
  await app.openProxied(page);
  await expect.poll(async () => (await app.target('[aria-label="pear"]')).usedAt.length).toBeGreaterThan(0);
  await expectTrueLines(page, app, 'runtime');
  await expectTrueUses(app);
});

for (const devtool of ['eval-source-map', 'eval']) {
  test(`webpack's ${devtool} gives the original position, or none`, async ({ page, makeApp }) => {
    const app = makeApp(['jsx', 'webpack']);
    await app.start(WEBPACK, { env: { ...env, DEVTOOL: devtool } });
    await app.openProxied(page);
    if (devtool !== 'eval') return expectTrueLines(page, app, 'runtime');
    for (const name of ['main', 'title', 'button', 'row'])
      expect([undefined, app.element(name).line]).toContain((await app.target(`[data-t="${name}"]`)).source?.line);
  });
}

test('a module that webpack has hot-swapped is not read by its old map', async ({ page, makeApp }) => {
  const app = makeApp(['jsx', 'webpack']);
  const paragraphs = (...names) => names.map((name) => `<p key="${name}" data-t="${name}">${name}</p>`).join('\n');
  app.write({
    'src/App.tsx': `export const App = () => <main data-t="main">\n${paragraphs('one', 'two', 'six')}\n</main>;`,
    'src/main.jsx': `import { createRoot } from 'react-dom/client';
import { App } from './App';
const root = createRoot(document.body.appendChild(document.createElement('div')));
root.render(<App />);
module.hot.accept('./App', () => root.render(<App />));`,
  });
  await app.start(WEBPACK, { env: { ...env, DEVTOOL: 'eval-source-map' } });
  // Bound to a name, it gives hot updates only to pages of that name.
  await app.openProxied(page);
  await expectTrueLines(page, app, 'runtime', 4);
  await page.evaluate(() => Object.assign(window, { sameLoad: true }));
  app.edit('src/App.tsx', '<p key="one"', `${paragraphs('new')}\n$&`);
  await page.locator('[data-t="new"]').waitFor();
  await expectTrueLines(page, app, 'runtime', 5);
  expect(await page.evaluate(() => window.sameLoad)).toBe(true);
});

test('a production bundle never gives a position in itself', async ({ page, makeApp }) => {
  const app = makeApp(react);
  await app.run([...VITE, 'build']);
  await app.start([...VITE, 'preview']);
  await app.openProxied(page);
  for (const name of ['main', 'title', 'button', 'row']) {
    const { source, usedAt } = await app.target(`[data-t="${name}"]`);
    expect([null, { ...app.element(name), via: 'search' }]).toContainEqual(source);
    expect(usedAt).toEqual([]);
  }
});
