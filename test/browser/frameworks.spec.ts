import { expectTrueLines, expectTrueUses, NEXT, placesOf, test, VITE, WEBPACK } from '../support/apps.ts';
import { expect } from '../support/browser.ts';

const nextApp = { parts: ['jsx', 'next'], path: '/shop' };

const APPS = {
  'Vite 8 and React 19': { parts: ['vite', 'jsx', 'vite-react'], command: VITE, build: [...VITE, 'build'] },
  'Vite 6 and React 18': { parts: ['vite', 'jsx', 'vite-react'], command: VITE, install: 'older' },
  Preact: { parts: ['vite', 'jsx', 'vite-preact'], command: VITE },
  Solid: { parts: ['vite', 'jsx', 'vite-solid'], command: VITE, key: null },
  Vue: { parts: ['vite', 'vue', 'vite-vue'], command: VITE, build: [...VITE, 'build'] },
  Svelte: { parts: ['vite', 'svelte', 'vite-svelte'], command: VITE, key: null },
  SvelteKit: { parts: ['svelte', 'sveltekit'], command: [...VITE, 'dev'], key: null },
  Nuxt: { parts: ['vue', 'nuxt'], command: ['nuxt/bin/nuxt.mjs', 'dev', '--host', 'localhost'], newerNode: true },
  webpack: {
    parts: ['jsx', 'webpack'],
    command: WEBPACK,
    build: ['webpack/bin/webpack.js', '--mode', 'production', '--no-optimization-minimize'],
  },
  Rspack: {
    parts: ['jsx', 'rspack'],
    command: ['@rspack/cli/bin/rspack.js', 'dev', '--host', 'localhost'],
    build: ['@rspack/cli/bin/rspack.js', 'build'],
  },
  'Next 16 with Turbopack': { ...nextApp, command: NEXT },
  'Next 16 with webpack': { ...nextApp, command: [...NEXT, '--webpack'] },
  'Next 15 with Turbopack': { ...nextApp, command: [...NEXT, '--turbopack'], install: 'older' },
  'Next 15 with webpack': { ...nextApp, command: NEXT, install: 'older' },
};

for (const [name, { parts, command, build, path, key, ...options }] of Object.entries(APPS)) {
  test(`${name}: every element gives its line, uses and list item, and nothing warns`, async ({ page, makeApp }) => {
    const app = makeApp(parts, options);
    await app.start(command, { path });
    const complaints = await app.open(page);
    // A server-rendered page knows its components once it has hydrated.
    await expect.poll(async () => (await app.target('[aria-label="pear"]')).usedAt.length).toBeGreaterThan(0);
    await expectTrueLines(page, app, 'stamp');
    await expectTrueUses(app, { key });
    if (parts.includes('next')) {
      const [cloned] = placesOf(await app.target('[aria-label="Cloned"]'));
      expect([undefined, app.uses('slotted')[0]]).toContainEqual(cloned);
    }
    expect(complaints).toEqual([]);
    // Nuxt gives this warning with no plugin too.
    expect(app.output.replace(/.*css\.devSourcemap.*/g, '')).not.toMatch(/deixis|warn|error/i);
    // Nuxt gives Vite its source folder as the root.
    expect((await app.api('GET /status')).sites).toMatchObject([
      { kind: 'plugin', target: expect.stringContaining(app.root) },
    ]);
  });

  if (!build) continue;
  test(`${name}: a production build is byte for byte the same`, async ({ makeApp }) => {
    const app = makeApp(parts, options);
    const without = await app.build(build, 'dist', { NO_PLUGIN: '1' });
    expect(Object.keys(without).length).toBeGreaterThan(1);
    expect(await app.build(build, 'dist')).toEqual(without);
    expect(() => app.stateDir()).toThrow();
  });
}
