import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, html, openSite, test, visit } from '../support/browser.ts';
import { lineOf } from '../support/project.ts';
import { rulesOf, summary } from '../support/rules.ts';
import { requireSite } from '../support/sites.ts';
import { sendHtml, startUpstream } from '../support/upstream.ts';

const load = (name) => import(pathToFileURL(requireSite.resolve(name)).href);

const SASS = {
  'scss/main.scss': '@use "card";\n// a comment with a { and an apostrophe\'s\n.page { margin: 1px }\n',
  'scss/_card.scss': `$pad: 4px;
.card {
  padding: $pad * 2;

  &__title {
    color: #123456;
  }
  .wide & {
    @media (min-width: 1px) { top: 1px }
  }
}
`,
};
const CARD = '<div class="wide"><div class="card"><h2 class="card__title">Title</h2></div></div>';

for (const style of ['expanded', 'compressed']) {
  test(`Sass through its source map, ${style}`, async ({ page, project }) => {
    project.write(SASS);
    const { css, sourceMap } = requireSite('sass').compile(join(project.root, 'scss/main.scss'), {
      sourceMap: true,
      style,
    });
    sourceMap.sources = sourceMap.sources.map((source) => `../scss/${source.split('/').at(-1)}`);
    await openSite(page, project, {
      'index.html': html(CARD, '<link rel="stylesheet" href="css/main.css">'),
      'css/main.css': `${css}\n/*# sourceMappingURL=main.css.map */`,
      'css/main.css.map': JSON.stringify(sourceMap),
    });
    expect(summary(await rulesOf(project, 'h2'))).toEqual(['.card__title scss/_card.scss:5 color: #123456']);
    expect(summary(await rulesOf(project, '.card'))).toEqual([
      '.wide .card scss/_card.scss:8 top: 1px',
      '.card scss/_card.scss:2 padding: 8px',
    ]);
  });
}

for (const devSourcemap of [false, true]) {
  test(`Vite behind the proxy, ${devSourcemap ? 'with' : 'without'} CSS maps: Sass, modules, components, hot updates`, async ({
    page,
    project,
  }) => {
    project.write({
      ...SASS,
      'index.html': html(
        `${CARD}<p id="plain">P</p><p id="module">M</p><div id="app"></div><script type="module" src="/main.js"></script>`,
        '<style>\n#plain { left: 9px }</style>',
      ),
      'main.js': `import { createApp } from 'vue'; import App from './App.vue'; import './plain.css'; import './scss/main.scss';
        import './other.module.css'; import styles from './box.module.css';
        document.querySelector('#module').className = styles.box; createApp(App).mount('#app');`,
      'plain.css': '@import "./more.css";\n\n#plain { top: 2px }',
      'more.css': '#plain { right: 2px }',
      'box.module.css': '.lid { top: 0 }\n.box {\n  top: 3px }',
      'other.module.css': '.box { top: 3px }',
      'App.vue':
        '<template><b class="tag">V</b></template>\n<style scoped lang="scss">\nb {\n  &.tag { top: 4px }\n}\n</style>',
    });
    const vue = (await load('@vitejs/plugin-vue')).default;
    const server = await (await load('vite')).createServer({
      root: project.root,
      configFile: false,
      logLevel: 'error',
      plugins: [vue()],
      css: { devSourcemap },
      resolve: { alias: { vue: requireSite.resolve('vue/dist/vue.runtime.esm-browser.js') } },
      optimizeDeps: { noDiscovery: true },
      server: { port: 0, fs: { strict: false } },
    });
    project.onClose(() => server.close());
    await server.listen();
    await visit(page, (await project.serve(server.resolvedUrls.local[0])).url);
    await page.locator('b.tag').waitFor();
    const places = async (selector) => (await rulesOf(project, selector)).map(({ file, line }) => `${file}:${line}`);
    expect(await places('#plain')).toEqual(['plain.css:3', 'more.css:1', 'index.html:4']);
    expect(await places('#module')).toEqual(['box.module.css:2']);
    expect(await places('b.tag')).toEqual(['App.vue:4']);
    expect(await places('.card')).toEqual(['scss/_card.scss:8', 'scss/_card.scss:2']);

    await page.evaluate(() => Object.assign(window, { sameLoad: true }));
    project.edit('scss/_card.scss', '$pad: 4px;', '\n\n$pad: 5px;');
    await expect(page.locator('div.wide > .card')).toHaveCSS('padding-top', '10px');
    expect(await page.evaluate(() => window.sameLoad)).toBe(true);
    expect(await places('.card')).toEqual(['scss/_card.scss:10', 'scss/_card.scss:4']);
  });
}

test("a server's static folder, its template's <style>, and a library's sheet", async ({ page, project }) => {
  const template = html(
    '<p class="note">A</p>',
    '<link rel="stylesheet" href="/static/shop/site.0a1b2c3d4e5f.css"><link rel="stylesheet" href="/lib.css">\n<style>\n{% if wide %}.note { left: {{ left }}px }{% endif %}</style>',
  );
  project.write({
    '.gitignore': 'collected/',
    'shop/static/shop/site.css': '\n.note { top: 1px }',
    'collected/shop/site.css': '\n.note { top: 1px }',
    'blog/static/blog/site.css': '.note { top: 1px }',
    'unused.css': '.note { right: 3px } .other { top: 0 } .third { top: 0 }',
    'shop/templates/page.html': template,
  });
  const upstream = await startUpstream(project, ({ url }, response) => {
    if (!url.endsWith('.css'))
      return sendHtml(response, requireSite('nunjucks').renderString(template, { wide: true, left: 2 }));
    response
      .writeHead(200, { 'content-type': 'text/css' })
      .end(url === '/lib.css' ? '.note { right: 3px }' : project.read('collected/shop/site.css'));
  });
  await visit(page, (await project.serve(upstream.url)).url);
  expect(summary(await rulesOf(project, '.note'))).toEqual([
    `.note shop/templates/page.html:${lineOf(template, '.note {')} left: 2px`,
    '.note null:null right: 3px',
    '.note shop/static/shop/site.css:2 top: 1px',
  ]);
});

test("Tailwind's classes are named as utilities, and the project's own rule is traced past the bundle", async ({
  page,
  project,
}) => {
  const input = '@import "tailwindcss";\n\n.fancy {\n  @apply mt-2;\n  left: 1px;\n}\n';
  const classes = ['p-4', 'md:text-red-500', 'w-1/2', 'fancy'];
  const content = readFileSync(requireSite.resolve('tailwindcss/index.css'), 'utf8');
  const compiler = await requireSite('tailwindcss').compile(input, {
    loadStylesheet: async () => ({ base: '', path: '', content }),
  });
  await openSite(page, project, {
    'index.html': html(`<p class="${classes.join(' ')}">A</p>`, '<link rel="stylesheet" href="out.css">'),
    'in.css': input,
    'out.css': compiler.build(classes),
  });
  const utilities = (await rulesOf(project, 'p')).filter(({ utility }) => utility);
  expect(utilities.map(({ utility, file }) => [utility, file])).toEqual([
    ['md:text-red-500', null],
    ['p-4', null],
    ['w-1/2', null],
  ]);
  const brief = await (await project.mcp()).text('inspect', { selector: 'p' });
  expect(brief).toContain('.fancy in.css:3 { margin-top: calc(var(--spacing) * 2); left: 1px }');
  expect(brief).toContain('utility classes: md:text-red-500 p-4 w-1/2');
  expect(brief).not.toContain('box-sizing');
});
