// What a tool costs a page of 10,000 elements while nobody uses it.
import { setTimeout as sleep } from 'node:timers/promises';
import { cornerOf, inTab, LARGE, load, row, TOOLS, withGrid } from '../in-page-app.js';
import { until } from '../scratch.js';
import { median } from '../timing.js';

const PINS = 100;
const SETTLE_MS = 12_000;
const REST_MS = 1500;
const FRAMES = 30;

/** The two tools that have pins get them. The others are measured as they rest. */
async function showPins(project, page, name) {
  const cells = Array.from({ length: PINS }, (_, index) => index);
  if (name === 'deixis') {
    for (const cell of cells) await project.api('POST /notes', { comment: 'Rename', selector: `#cell-${cell} h3` });
    // Each note's picture is taken after it is sent.
    await until(async () => (await fetch(`${project.apiBase}/notes/${PINS}/image`)).ok, 120_000);
    await page.reload();
    await page
      .locator('.pin:visible')
      .nth(PINS - 1)
      .waitFor();
  } else if (name === 'agentation') {
    const notes = cells.map((cell) => {
      const [x, y] = cornerOf(cell).map((corner) => corner + 16);
      return {
        id: String(cell),
        x: x / 12.8,
        y,
        comment: 'Rename',
        element: 'h3',
        elementPath: `#cell-${cell} > h3`,
        timestamp: Date.now(),
      };
    });
    await page.evaluate(
      (list) => localStorage.setItem(`feedback-annotations-${location.pathname}`, JSON.stringify(list)),
      notes,
    );
    await page.reload();
    await page.getByRole('button', { name: 'Start feedback mode' }).click();
    await page
      .locator('[data-annotation-marker]')
      .nth(PINS - 1)
      .waitFor();
  }
}

/** As a live dashboard does: in each frame, fifty numbers get new text and a new attribute. */
async function churn(frames) {
  const numbers = [...document.querySelectorAll('.cell b')].slice(0, 50);
  for (let frame = 0; frame < frames; frame++) {
    for (const number of numbers) Object.assign(number, { textContent: frame % 10, title: frame });
    await new Promise(requestAnimationFrame);
  }
}

async function resting(browser, urlOf, project) {
  const [rest, changing] = [{}, {}];
  for (const name of Object.keys(TOOLS)) {
    await inTab(browser, async (page, meter) => {
      await load(page, meter, urlOf(name, LARGE));
      await showPins(project, page, name);
      // For some ten seconds after a load the browser has chores of its own, such as collecting its garbage.
      await sleep(SETTLE_MS);
      const sample = async (work) => median([await meter.busy(work), await meter.busy(work), await meter.busy(work)]);
      rest[name] = (await sample(() => sleep(REST_MS))) / (REST_MS / 1000);
      changing[name] = (await sample(() => page.evaluate(churn, FRAMES))) / FRAMES;
    });
  }
  const note = 'Only Deixis and agentation have pins.';
  return [
    row('Main thread at rest, 100 pins shown', 'ms/s', rest, {
      target: 'the floor, within 0.2',
      met: ({ deixis, floor }) => deixis <= floor + 0.2,
      note,
    }),
    row('Main thread a frame of a changing page, 100 pins', 'ms', changing, {
      target: '≤ 1.25 × floor',
      met: ({ deixis, floor }) => deixis <= 1.25 * floor,
      note,
    }),
  ];
}

export function measure() {
  return withGrid(resting);
}
