// Measures the search for server templates against the truth. A test or a benchmark can call it.
// The truth comes from rendering each page a second time, from templates whose every start tag names its own line.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { asEjs } from './as-ejs.ts';
import { visit } from './browser.ts';
import { REPO } from './project.ts';
import { targetOf } from './rules.ts';
import { requireSite } from './sites.ts';
import { sendHtml, startUpstream } from './upstream.ts';

const GOVUK = join(REPO, 'test/sites/node_modules/govuk-frontend/dist/govuk');
const ADMIN_LTE = 'test/sites/node_modules/admin-lte';

/** `render` gets a function that reads a template by its path in the project. */
export const TEMPLATE_APPS = {
  nunjucks: {
    folder: 'test/fixtures/shop',
    pages: ['home', 'product', 'cart', 'orders'],
    render(page, read, project) {
      const words = JSON.parse(project.read('locales/en.json'));
      const t = (key, values) =>
        key
          .split('.')
          .reduce((group, name) => group[name], words)
          .replace(/\{(\w+)\}/, (_, name) => values[name]);
      const loader = { getSource: (name) => ({ src: read(`views/${name}`), path: name }) };
      const environment = new (requireSite('nunjucks').Environment)(loader);
      return environment.render(`pages/${page}.njk`, { ...JSON.parse(project.read('data/shop.json')), page, t });
    },
  },
  // Templates that others wrote, full of macros and conditions, filled with their own examples.
  'govuk-frontend': {
    pages: ['0', '1', '2', '3'],
    prepare(project) {
      const filter = (path) => !basename(path).includes('.') || path.endsWith('.njk');
      cpSync(GOVUK, join(project.root, 'views'), { recursive: true, filter });
    },
    render(page, read) {
      const loader = {
        isRelative: (name) => name.startsWith('.'),
        resolve: (from, name) => posix.join(posix.dirname(from), name),
        getSource: (name) => ({ src: read(`views/${name}`), path: name }),
      };
      const environment = new (requireSite('nunjucks').Environment)(loader);
      const parts = readdirSync(join(GOVUK, 'components'), { withFileTypes: true })
        .filter((entry, index) => entry.isDirectory() && index % 4 === Number(page))
        .flatMap(({ name }) => {
          const { fixtures } = requireSite(join(GOVUK, 'components', name, 'fixtures.json'));
          // Markup that is passed in as data is no template's, and may be just what one prints.
          return fixtures
            .filter(({ options }) => !JSON.stringify(options).includes('<'))
            .slice(0, 2)
            .map(({ options }) => environment.render(`components/${name}/template.njk`, { params: options }));
        });
      return `<!doctype html><body>${parts.join('\n')}</body>`;
    },
  },
  // A real site with its scripts running, cut into EJS partials and loops by a program.
  'admin-lte as EJS': {
    pages: ['general', 'invoice', 'profile', 'simple'],
    assets: ADMIN_LTE,
    prepare(project) {
      const pages = ['UI/general', 'examples/invoice', 'examples/profile', 'tables/simple'];
      const read = (page) => readFileSync(join(REPO, ADMIN_LTE, `pages/${page}.html`), 'utf8');
      project.write(
        asEjs(Object.fromEntries(pages.map((page) => [basename(page), read(page)])), ['header', 'aside', 'footer']),
      );
    },
    render(page, read, project) {
      const data = JSON.parse(project.read('.data.json'));
      const partial = (name) => requireSite('ejs').render(read(`views/${name}.ejs`), { data, partial });
      return partial(page);
    },
  },
};

function marked(file, template) {
  const lines = template.split('\n');
  return lines
    .map((text, index) =>
      text.replace(/<(h?\{\{.*?\}\}|[a-z][\w-]*(?=[\s>/{<]|$))/g, `$& data-truth=${file}:${index + 1} `),
    )
    .join('\n');
}

/** Serves an app through the proxy, and gives the site's URL. `?truth` gives a page with its marks. */
export async function serveTemplateApp(project, app) {
  if (app.folder) project.copy(app.folder);
  app.prepare?.(project);
  const upstream = await startUpstream(project, ({ url }, response) => {
    const [path, truth] = url.slice(1).split('?');
    if (!app.pages.includes(path)) {
      if (!app.assets || !/\.(css|js)$/.test(path)) return response.writeHead(404).end();
      response.setHeader('content-type', path.endsWith('css') ? 'text/css' : 'text/javascript');
      return response.end(readFileSync(join(REPO, app.assets, path)));
    }
    const read = (file) => (truth ? marked(file, project.read(file)) : project.read(file));
    sendHtml(response, app.render(path, read, project), { 'content-type': 'text/html; charset=utf-8' });
  });
  return (await project.serve(upstream.url)).url;
}

function listElements() {
  const pathOf = (element) =>
    element === document.body
      ? 'body'
      : `${pathOf(element.parentElement)} > :nth-child(${[...element.parentElement.children].indexOf(element) + 1})`;
  return [...document.querySelectorAll('body *:not(script, deixis-overlay)')].map((element) => ({
    selector: pathOf(element),
    truth: element.dataset.truth,
  }));
}

/** `written` counts the elements that a template writes. For any other, an answer is a wrong one. */
export async function measureSearch(page, project, app, perPage = Number.POSITIVE_INFINITY) {
  const url = await serveTemplateApp(project, app);
  const result = { elements: 0, written: 0, right: 0, wrong: 0, amongCandidates: 0, misses: [] };
  for (const path of app.pages) {
    await page.goto(`${url}${path}?truth`);
    const all = await page.evaluate(listElements);
    await visit(page, url + path);
    for (const { selector, truth } of all.filter(
      (_, index) => index % Math.max(1, Math.ceil(all.length / perPage)) === 0,
    )) {
      const { source, candidates = [], outerHTMLSnippet } = await targetOf(project, selector);
      const [found, ...others] = [source, ...candidates].map((place) => place && `${place.file}:${place.line}`);
      result.elements++;
      if (truth) result.written++;
      if (found) result[found === truth ? 'right' : 'wrong']++;
      if (truth && [found, ...others].includes(truth)) result.amongCandidates++;
      if ((found ?? undefined) !== truth)
        result.misses.push(`${path} ${truth} → ${found ?? others} ${outerHTMLSnippet.slice(0, 70)}`);
    }
  }
  return result;
}
