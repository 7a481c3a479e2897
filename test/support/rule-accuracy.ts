// Compares `rules` with the browser's own matched-styles data. A test or a benchmark can call it.
import { visit } from './browser.ts';
import { targetOf } from './rules.ts';

/** Each longhand, with the shorthands that can set it. */
const PROPERTIES = {
  color: [],
  'background-color': ['background'],
  'font-size': ['font'],
  'padding-top': ['padding'],
  'padding-left': ['padding'],
};

export const REAL_SITES = {
  'sb-admin-2': {
    folder: 'node_modules/startbootstrap-sb-admin-2',
    pages: ['index.html', 'buttons.html', 'login.html'],
  },
  'admin-lte': {
    folder: 'test/sites/node_modules/admin-lte',
    pages: ['index2.html', 'pages/UI/general.html', 'pages/forms/general.html'],
  },
};

/** What DevTools would show as the winner. Its list is in cascade order, the weakest first. */
function winnerByBrowser({ inlineStyle, matchedCSSRules }, longhand) {
  const setters = [
    ...matchedCSSRules.filter(({ rule }) => rule.origin === 'regular'),
    { rule: { style: inlineStyle } },
  ].flatMap((match) =>
    (match.rule.style?.cssProperties ?? [])
      .filter(
        ({ name, parsedOk, disabled }) =>
          [longhand, ...PROPERTIES[longhand]].includes(name) && parsedOk !== false && !disabled,
      )
      .map(({ important }) => ({ ...match, important })),
  );
  return setters.findLast(({ important }) => important) ?? setters.at(-1);
}

const bare = (selector) => selector.replace(/[\s"']/g, '');

function agrees(ours, theirs, sheets, project) {
  if (!ours || !theirs) return !ours && !theirs;
  const { selectorList, styleSheetId } = theirs.rule;
  if (!selectorList) return ours.selector === 'element.style';
  if (!theirs.matchingSelectors.some((index) => bare(selectorList.selectors[index].text) === bare(ours.selector)))
    return false;
  const sheet = sheets.get(styleSheetId);
  // A sheet that a script made has no file.
  if (!sheet.sourceURL || (!sheet.isInline && /\.html$/.test(sheet.sourceURL))) return true;
  if (ours.file === decodeURI(new URL(sheet.sourceURL).pathname.slice(1))) {
    const { startLine, startColumn } = selectorList.selectors[0].range;
    return ours.line === sheet.startLine + startLine + 1 && (!ours.column || ours.column === startColumn + 1);
  }
  // Through a source map, which CDP does not follow: a rule must at least open on that line.
  return !!sheet.sourceMapURL && !!ours.file && /[{,]/.test(project.read(ours.file).split('\n')[ours.line - 1]);
}

/** Samples up to `perPage` elements of each page, evenly. Only properties that one side finds set are counted. */
export async function measureRules(page, project, { folder, pages }, perPage) {
  project.copy(folder);
  const site = await project.serve();
  const agent = await project.mcp();
  const cdp = await page.context().newCDPSession(page);
  const sheets = new Map();
  cdp.on('CSS.styleSheetAdded', ({ header }) => sheets.set(header.styleSheetId, header));
  await cdp.send('DOM.enable');
  await cdp.send('CSS.enable');
  const result = { elements: 0, right: 0, compared: 0, misses: [], briefBytes: [] };
  for (const path of pages) {
    await visit(page, site.url + path);
    const count = await page.evaluate((wanted) => {
      const all = [...document.querySelectorAll('body *:not(deixis-overlay)')].filter((element) =>
        element.checkVisibility(),
      );
      const sample = all.filter((_, index) => index % Math.ceil(all.length / wanted) === 0);
      for (const [index, element] of sample.entries()) element.dataset.sample = index;
      return sample.length;
    }, perPage);
    const { root } = await cdp.send('DOM.getDocument');
    for (let index = 0; index < count; index++) {
      const selector = `[data-sample="${index}"]`;
      const { nodeId } = await cdp.send('DOM.querySelector', { nodeId: root.nodeId, selector });
      // A chart may have redrawn itself.
      if (!nodeId) continue;
      const matched = await cdp.send('CSS.getMatchedStylesForNode', { nodeId });
      const target = await targetOf(project, selector);
      if (!target) continue;
      const brief = (await agent.text('inspect', { selector })).replace(/.*\n/, '');
      const misses = Object.entries(PROPERTIES).flatMap(([longhand, shorthands]) => {
        const ours = target.rules.find(
          (rule) => !rule.inheritedFrom && [longhand, ...shorthands].some((name) => name in rule.declarations),
        );
        const theirs = winnerByBrowser(matched, longhand);
        if (ours || theirs) result.compared++;
        return agrees(ours, theirs, sheets, project)
          ? []
          : { path, longhand, ours, theirs: theirs?.rule.selectorList?.text };
      });
      result.elements++;
      result.right += Number(misses.length === 0);
      result.misses.push(...misses);
      result.briefBytes.push(Buffer.byteLength(brief));
    }
  }
  return result;
}
