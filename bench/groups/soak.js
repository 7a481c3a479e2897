// Ten minutes of notes, edits, answers and reloads: the memory of the hub and of the page must stay flat.
import { heapOfHub, mebibytes } from '../memory.js';
import { inScratch, launchBrowser } from '../scratch.js';
import * as person from '../sweep/person.js';
import { furnish, populate, USUAL } from '../sweep/world.js';
import { median } from '../timing.js';

export const onlyWhenNamed = true;

const SOAK_MS = 10 * 60_000;
const CYCLE_MS = 2000;
const RELOAD_EVERY = 5;

/** A note is sent, claimed, fixed in the style sheet, answered, and let go. */
async function fixOne(world, cycle) {
  const { page, project, mcp } = world;
  await page.bringToFront();
  await person.write(world, cycle);
  await page.keyboard.press('Enter');
  const id = Number(/^Note (\d+)/.exec((await mcp('watch')).text)[1]);
  await mcp('screenshot', { selector: '#entry-1' });
  await mcp('eval', { js: `console.info('Cycle', ${cycle})` });
  project.edit('site/ledger.css', /\.act \{.*/, `.act { color: #${100_000 + cycle} }`);
  await mcp('reply', { id, status: 'done', message: 'It is blue now.' });
  await page.getByRole('dialog', { name: 'Thread' }).getByRole('button', { name: 'Accept' }).click();
}

async function pageMemory({ session, metric }) {
  await session.send('HeapProfiler.collectGarbage');
  return { heap: (await metric('JSHeapUsedSize')) / 2 ** 20, nodes: await metric('Nodes') };
}

export function measure() {
  return inScratch(async (project) => {
    const browser = await launchBrowser(project);
    const size = { ...USUAL, tabs: 1, notes: 0 };
    // A reload frees what a page has leaked, so one tab is never reloaded and the other often.
    const kept = await furnish(project, browser, size);
    await populate(kept);
    const reloaded = { ...kept, page: await kept.context.newPage(), url: `${kept.url}?again` };
    const { pid } = await project.api('GET /status');
    const collectHub = await heapOfHub(project, pid);
    const parts = [];
    let cycle = 0;
    while (parts.length < 5) {
      const samples = [];
      for (const end = Date.now() + SOAK_MS / 5; Date.now() < end; cycle++) {
        const paced = kept.page.waitForTimeout(CYCLE_MS);
        if (cycle % RELOAD_EVERY === 0) await person.load(reloaded);
        await fixOne(cycle % RELOAD_EVERY === 0 ? reloaded : kept, cycle);
        await paced;
        samples.push({ hub: mebibytes(pid), ...(await pageMemory(kept.meter)) });
      }
      // Only once in each fifth, so that the resident size is that of a hub left to itself.
      const hubHeap = await collectHub();
      parts.push(samples.map((sample) => ({ ...sample, hubHeap })));
    }
    const row = (measure, field, unit) => {
      const fifths = parts.map((samples) => median(samples.map((each) => each[field])));
      return {
        measure: `Soak: ${measure}, last fifth`,
        unit,
        deixis: fifths[4],
        floor: fifths[1],
        target: '≤ 1.05 × the second fifth',
        met: ({ deixis, floor }) => deixis <= 1.05 * floor,
        note: `${cycle} notes. By fifths: ${fifths.map((value) => Number(value.toPrecision(4))).join(', ')}.`,
      };
    };
    return [
      row('hub, resident', 'hub', 'MiB'),
      row("hub's heap", 'hubHeap', 'MiB'),
      row("page's heap", 'heap', 'MiB'),
      row("page's nodes", 'nodes', ''),
    ];
  });
}
