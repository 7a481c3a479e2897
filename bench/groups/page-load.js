// What a tool adds to the main thread's work while a page loads.
import { forEachTool, inTab, load, row, withGrid } from '../in-page-app.js';
import { inTurn } from '../timing.js';

async function atLoad(browser, urlOf) {
  const contestant = (name) => () =>
    inTab(browser, async (page, meter) => {
      await load(page, meter, urlOf(name, 20));
      return meter.spent();
    });
  const { floor, ...totals } = await inTurn(forEachTool(contestant), { rounds: 7, warmUp: 1 });
  const added = Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, total - floor]));
  return row(
    'Main thread added at load',
    'ms',
    { ...added, floor: 0 },
    {
      quoted: { 'ai-annotator': 21 },
      target: '≤ ¼ of code-inspector',
      met: ({ deixis, peers }) => deixis <= peers['code-inspector'] / 4,
      note: `With an empty cache. The app alone takes ${Math.round(floor)} ms.`,
    },
  );
}

export async function measure() {
  return [await withGrid(atLoad)];
}
