// How often a target is found again after its source file is edited, beside selector generators and a text locator.
import { bundleForBrowser, evaluate } from '../../scripts/bundle.js';
import { REPEATED_PAGE } from '../repeated-page.js';
import { inPage } from '../scratch.js';

const TARGETS_PER_PAGE = 20;
const REPEATED_TARGETS = 30;
/** Not the seed that the tests use. */
const SEED = 2;

/** Both generators are kept from our stamps, which would only harm them: a stamp changes with every edit. */
const PEERS = `
import { finder } from '@medv/finder';
import { getCssSelector } from 'css-selector-generator';
window.peers = {
  finder: (element) => finder(element),
  'css-selector-generator': (element) => getCssSelector(element, { blacklist: [/data-deixis/] }),
};`;

const generatedBy = (name) => async (element) =>
  `css:light=${await element.evaluate((each, peer) => window.peers[peer](each), name)}`;
const GENERATORS = Object.fromEntries(['finder', 'css-selector-generator'].map((name) => [name, generatedBy(name)]));
const LOCATORS = {
  'text alone': (_element, { tag, text }) => `xpath=//body//${tag}[normalize-space()=${JSON.stringify(text)}]`,
  "the target's own selector": (_element, { selector }) => `css:light=${selector}`,
};

const MEASURES = {
  right: ['Same element after an edit, right', '≥ 95', (value) => value >= 95],
  wrong: ['Same element after an edit, wrong', '≤ 1', (value) => value <= 1],
  gone: ['A deleted element reported gone', '≥ 99', (value) => value >= 99],
};

export async function measure() {
  const load = (name) => evaluate(`test/support/${name}.ts`, { packages: 'external' });
  const { measureRefinding, summarize, REFIND_PAGES } = await load('refind-accuracy');
  const { measureListRefinding } = await load('refind-list');
  const { TestApp } = await load('apps');
  const stdin = { contents: PEERS, resolveDir: import.meta.dirname };
  const [script] = (await bundleForBrowser({ stdin, format: 'iife', write: false })).outputFiles;

  const casesOf = (site, targets, rivals) =>
    inPage(async (page, project) => {
      await page.addInitScript(script.text);
      return measureRefinding(page, project, site, { targets, seed: SEED, rivals });
    });

  const rowsOf = (cases, where, keys = Object.keys(MEASURES)) =>
    keys.map((key) => {
      const [measure, target, isMet] = MEASURES[key];
      const percent = (rival) => 100 * summarize(cases.map((each) => ({ ...each, ...each.rivals?.[rival] })))[key];
      return {
        measure: `${measure}, ${where}`,
        unit: '%',
        deixis: percent(),
        peers: Object.fromEntries(Object.keys(cases[0].rivals ?? {}).map((name) => [name, percent(name)])),
        higherIsBetter: key !== 'wrong',
        target,
        met: ({ deixis }) => isMet(deixis),
        note: `${cases.filter(({ deleted }) => key === 'wrong' || deleted === (key === 'gone')).length} cases.`,
      };
    });

  const real = [];
  for (const site of REFIND_PAGES.unseen) real.push(...(await casesOf(site, TARGETS_PER_PAGE, GENERATORS)));
  const repeated = await casesOf(REPEATED_PAGE, REPEATED_TARGETS, LOCATORS);
  const list = [];
  for (const keyed of [true, false]) {
    const app = new TestApp(['vite', 'jsx', 'vite-react']);
    list.push(...(await inPage((page) => measureListRefinding(page, app, { keyed })).finally(() => app.close())));
  }
  const { rightLines, wrongLines } = summarize(real);
  return [
    ...rowsOf(real, 'real pages'),
    {
      measure: "Wrong source line in a waiting note's brief, after those edits",
      unit: '%',
      deixis: 100 * wrongLines,
      target: '0',
      met: ({ deixis }) => deixis === 0,
      note: `${(100 * rightLines).toFixed(1)}% are right, and the rest say unknown.`,
    },
    ...rowsOf(list, 'a React list under hot update'),
    ...rowsOf(repeated, 'repeated labels'),
    ...['high', 'medium', 'low'].flatMap((level) => {
      const cases = repeated.filter(({ confidence }) => confidence === level);
      return cases.length > 0 ? rowsOf(cases, `repeated labels, ${level} confidence`, ['right', 'wrong']) : [];
    }),
  ];
}
