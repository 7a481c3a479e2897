// How often the CSS rules, and the search for server templates, name the right place.
import { evaluate } from '../../scripts/bundle.js';
import { inPage } from '../scratch.js';
import { median } from '../timing.js';

const ELEMENTS_PER_PAGE = 300;

function share(measure, part, whole, target, met) {
  const deixis = (100 * part) / whole;
  return { measure, unit: '%', deixis, target, met: () => met(deixis), note: `${part} of ${whole} elements.` };
}

export async function measure() {
  const { measureRules, REAL_SITES } = await evaluate('test/support/rule-accuracy.ts', { packages: 'external' });
  const { measureSearch, TEMPLATE_APPS } = await evaluate('test/support/search-accuracy.ts', { packages: 'external' });
  const rows = [];
  for (const [name, site] of Object.entries(REAL_SITES)) {
    const { right, elements, briefBytes } = await inPage((page, project) =>
      measureRules(page, project, site, ELEMENTS_PER_PAGE),
    );
    const bytes = median(briefBytes);
    rows.push(
      share(`Winning rule as in CDP, ${name}`, right, elements, '≥ 99', (value) => value >= 99),
      {
        measure: `An element's part of a brief, ${name}`,
        unit: 'bytes',
        deixis: bytes,
        target: '≤ 740',
        met: () => bytes <= 740,
      },
    );
  }
  for (const [name, app] of Object.entries(TEMPLATE_APPS)) {
    const found = await inPage((page, project) => measureSearch(page, project, app, ELEMENTS_PER_PAGE));
    rows.push(
      share(`Search right, ${name}`, found.right, found.written, '≥ 80', (value) => value >= 80),
      share(`Search wrong, ${name}`, found.wrong, found.elements, '≤ 1', (value) => value <= 1),
      share(`Among the candidates, ${name}`, found.amongCandidates, found.written, '≥ 95', (value) => value >= 95),
    );
  }
  return rows;
}
