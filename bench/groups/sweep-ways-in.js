// The proxy, the extension and each plugin, on a page of 2,000 elements and on one of 20,000.
import { evaluate } from '../../scripts/bundle.js';
import { servePlain } from '../plain-server.js';
import { launchBrowser, until } from '../scratch.js';
import { entries } from '../sweep/inputs.js';
import { load } from '../sweep/person.js';
import { compareIn, connected, inTwoSizes, ONCE, SMALL, tenTimes } from '../sweep/world.js';
import { timed } from '../timing.js';

export const onlyWhenNamed = true;

const { NEXT, TestApp, VITE, WEBPACK } = await evaluate('test/support/apps.ts', { packages: 'external' });
const { browserWithExtension } = await evaluate('test/support/extension.ts', {
  external: ['@playwright/test', '@puppeteer/browsers'],
});

const PLUGINS = {
  Vite: { parts: ['vite', 'jsx', 'vite-react'], command: VITE },
  webpack: { parts: ['jsx', 'webpack'], command: WEBPACK },
  Rspack: { parts: ['jsx', 'rspack'], command: ['@rspack/cli/bin/rspack.js', 'dev', '--host', 'localhost'] },
  Next: { parts: ['jsx', 'next'], command: NEXT, path: '/shop' },
};
const ENTRIES_A_MODULE = 25;

function inspect({ project }) {
  return timed(async () => {
    const { result } = await project.api(`GET /dom?selector=${encodeURIComponent('#entry-7 h2')}`);
    if (!result.source) throw new Error('It has no source.');
  });
}

async function compareUse(compare, name) {
  await compare(`${name}: page load`, load);
  await compare(`${name}: first inspect`, inspect, ONCE);
  await compare(`${name}: later inspect`, inspect);
}

async function throughProxy(world) {
  world.url = (await world.project.serve(await servePlain(world.project, 'site'))).url;
}

async function throughExtension(world) {
  const { project } = world;
  await project.json(['start']);
  const { page, enable } = await browserWithExtension(project);
  Object.assign(world, { page, url: await servePlain(project, 'site') });
  await page.goto(`${world.url}other.html`);
  await enable('project');
}

/** The tests' app, with the ledger in modules of 300 lines for its page. */
function ledgerApp(parts, modules) {
  const app = new TestApp(parts);
  const names = Array.from({ length: modules }, (_, index) => `Part${index}`);
  for (const [index, name] of names.entries()) {
    const markup = entries(ENTRIES_A_MODULE, index + 1).replaceAll('class=', 'className=');
    app.write({ [`src/${name}.jsx`]: `export default function ${name}() {\n  return <>\n${markup}\n</>;\n}\n` });
  }
  const imports = names.map((name) => `import ${name} from './${name}';`).join('\n');
  app.write({
    [parts.includes('next') ? 'src/App.jsx' : 'src/App.tsx']:
      `${imports}\nexport function App() {\n  return <main>${names.map((name) => `<${name} />`).join('')}</main>;\n}\n`,
  });
  return app;
}

async function throughPlugin(name, { parts, command, path }) {
  const apps = [4, 40].map((modules) => ledgerApp(parts, modules));
  try {
    const browser = await launchBrowser(apps[0]);
    const worlds = await Promise.all(apps.map(async (project) => ({ project, page: await browser.newPage() })));
    const { rows, compare } = compareIn(worlds);
    const start = async (world) => {
      await world.project.start(command, { path });
      world.url = world.project.url;
      await world.page.goto(world.url);
      await connected(world.page);
      await until(() => world.page.evaluate(() => document.querySelector('#entry-7') !== null), 60_000);
    };
    await compare(`${name}: dev server's start to the first page`, (world) => timed(() => start(world)), ONCE);
    for (const app of apps) await app.json(['status']);
    await compareUse(compare, name);
    return rows;
  } finally {
    for (const app of apps) await app.close();
  }
}

export async function measure() {
  const rows = [];
  for (const [name, prepare] of Object.entries({ Proxy: throughProxy, Extension: throughExtension })) {
    const compared = await inTwoSizes(SMALL, tenTimes(SMALL, 'elements'), async (compare, worlds) => {
      for (const world of worlds) await prepare(world);
      await compareUse(compare, name);
    });
    rows.push(...compared);
  }
  for (const [name, plugin] of Object.entries(PLUGINS)) rows.push(...(await throughPlugin(name, plugin)));
  return rows;
}
