import { readdirSync } from 'node:fs';
import { parse } from 'parse5';
import { expect, test } from '../support/browser.ts';
import { capture, scriptedTab } from '../support/sockets.ts';

/** Every element that has a start tag in the file, in document order, as parse5 places it. */
function writtenIn(node, file) {
  const { startLine, startCol } = node.sourceCodeLocation?.startTag ?? {};
  const own = startLine ? [`${node.tagName} ${file}:${startLine}:${startCol}`] : [];
  return [...own, ...(node.childNodes ?? []).flatMap((child) => writtenIn(child, file))];
}

test("every element of a real site's files reports its true line and column", async ({ page, project }) => {
  project.copy('node_modules/startbootstrap-sb-admin-2');
  const { url } = await project.serve();
  const script = await scriptedTab(project, url, { id: 'script' });
  // The site's scripts remove and reorder table rows, and the judge knows only the file.
  await page.route(/\/(vendor|js)\/.*\.js$/, (route) => route.abort());
  let total = 0;
  for (const file of readdirSync(project.root).filter((name) => name.endsWith('.html'))) {
    await page.goto(url + file);
    const elements = await page.evaluate(() =>
      [...document.querySelectorAll('[data-deixis-at]')].map((each) => [each.localName, each.dataset.deixisAt]),
    );
    const reported = [];
    // The browser's stamps go to the hub by script: a full pick of each, with its rules, takes minutes.
    while (elements.length > 0) {
      const multi = elements.splice(0, 100).map(([tag, stamp]) => capture({ tag }, { stamp }));
      await script.call('select', { multi });
      const { selections } = await project.api('GET /sessions/script/selections');
      reported.push(...selections.map(({ tag, source }) => `${tag} ${source.file}:${source.line}:${source.column}`));
    }
    expect(reported).toEqual(writtenIn(parse(project.read(file), { sourceCodeLocationInfo: true }), file));
    total += reported.length;
  }
  expect(total).toBe(3253);
});
