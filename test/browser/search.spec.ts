import { expect, sendNote, test, visit } from '../support/browser.ts';
import { lineOf } from '../support/project.ts';
import { targetOf } from '../support/rules.ts';
import { measureSearch, serveTemplateApp, TEMPLATE_APPS } from '../support/search-accuracy.ts';

for (const [name, app] of Object.entries(TEMPLATE_APPS)) {
  test(`the search finds the lines of templates: ${name}`, async ({ page, project }) => {
    const { misses, ...counts } = await measureSearch(page, project, app, 80);
    const report = misses.join('\n');
    expect(counts.written).toBeGreaterThan(150);
    expect(counts.right / counts.written, report).toBeGreaterThanOrEqual(0.8);
    expect(counts.wrong / counts.elements, report).toBeLessThanOrEqual(0.01);
    expect(counts.amongCandidates / counts.written, report).toBeGreaterThanOrEqual(0.95);
  });
}

test('twins give candidates, copies and ignored files are passed over, and edits are seen', async ({
  page,
  project,
}) => {
  const url = await serveTemplateApp(project, TEMPLATE_APPS.nunjucks);
  const pager = project.read('views/partials/pager.njk');
  const built = await (await fetch(`${url}home`)).text();
  project.write({ '.gitignore': 'cache/', 'cache/pager.njk': pager, 'public/index.html': built });
  await visit(page, `${url}home`);
  await sendNote(page, 'nav.pager', 'centre it');
  expect((await project.api('POST /notes/watch', {})).notes[0].brief.split('\n').slice(3)).toEqual([
    '  views/partials/pager.njk:1:1 (found by search)',
    '  1 | <nav class="pager">',
    '  contains: span "1" line 4, a "2" line 6, a "3" line 6',
  ]);

  project.write({ 'views/partials/old-pager.njk': `\n${pager}` });
  await visit(page, `${url}home`);
  const { source, candidates } = await targetOf(project, 'nav.pager');
  expect(source).toBeNull();
  expect(candidates.slice(0, 2)).toEqual(
    expect.arrayContaining([
      { file: 'views/partials/pager.njk', line: 1 },
      { file: 'views/partials/old-pager.njk', line: 2 },
    ]),
  );
});

test('text is traced to translations and data, and only when it is not at the element', async ({ page, project }) => {
  const url = await serveTemplateApp(project, TEMPLATE_APPS.nunjucks);
  const at = (file, text) => ({ file, line: lineOf(project.read(file), text) });
  const textSource = async (selector) => (await targetOf(project, selector)).textSource;
  await visit(page, `${url}cart`);
  expect(await textSource('h1')).toEqual(at('locales/en.json', 'Your basket'));
  expect(await textSource('.account')).toEqual(at('locales/en.json', 'Good to see'));
  expect(await textSource('footer p')).toEqual(at('locales/en.json', '"about"'));
  // Three keys in two languages say "Save".
  expect(await textSource('form button')).toEqual({
    file: 'locales/en.json',
    line: at('locales/en.json', 'Your basket').line + 1,
  });
  expect(await textSource('header button')).toBeUndefined();
  expect(await textSource('td')).toEqual(at('data/shop.json', 'Boston fern'));
});
