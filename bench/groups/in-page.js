// What a tool costs the page that it sits in: at load, while pointing, and at rest.
import { setTimeout as sleep } from 'node:timers/promises';
import { CELL, inTab, load, painted, serveGrid, TOOLS } from '../in-page-app.js';
import { inScratch, launchBrowser } from '../scratch.js';
import { inTurn, median } from '../timing.js';

const LARGE = 10_000 / CELL.elements;
const MOVES = 60;
const PINS = 100;
const REST_MS = 3000;
const FRAMES = 60;

const forEachTool = (make) => Object.fromEntries(Object.keys(TOOLS).map((name) => [name, make(name)]));
const third = { target: '≤ ⅓', met: ({ deixis, best }) => deixis <= best / 3 };

/** On the heading of one of the cells in view. */
const pointAt = (index) => [(index % 10) * CELL.width + 30, (Math.floor(index / 10) % 9) * CELL.height + 16];

function row(measure, unit, { deixis, floor, ...peers }, rest) {
  return { measure, unit, deixis, peers, floor, ...rest };
}

async function atLoad(browser, urlOf) {
  const contestant = (name) => () =>
    inTab(browser, async (page, meter) => {
      await load(page, meter, urlOf(name, 20));
      return meter.spent();
    });
  const { floor, ...totals } = await inTurn(forEachTool(contestant), { rounds: 15, warmUp: 1 });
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

/** From the press to the focus, by listeners that come before any tool's. */
function timeFocus() {
  let pressedAt;
  addEventListener('pointerdown', ({ timeStamp }) => (pressedAt = timeStamp), true);
  addEventListener(
    'focus',
    (event) => {
      if (event.composedPath()[0].localName === 'textarea') window.focusedAfter ??= performance.now() - pressedAt;
    },
    true,
  );
}

/** One visit of a tool: it starts pointing, moves over the cells, and clicks one. Each is the first of its kind. */
async function point(page, meter, name, url) {
  await page.addInitScript(timeFocus);
  await load(page, meter, url);
  await page.mouse.move(...pointAt(0));
  const clip = { x: 0, y: 0, width: 640, height: 400 };
  const plain = await page.screenshot({ clip });
  const enter = await meter.busy(async () => {
    await TOOLS[name].enter(page);
    await page.mouse.move(...pointAt(1));
    await painted(page);
  });
  await sleep(500);
  const moves = await meter.busy(async () => {
    // The browser answers each move with its frame.
    for (let move = 1; move <= MOVES; move++) await page.mouse.move(...pointAt(move * 7));
  });
  await page.mouse.move(...pointAt(22));
  await sleep(300);
  if (plain.equals(await page.screenshot({ clip })) !== (name === 'floor')) throw new Error(`${name} is not pointing.`);
  if (!TOOLS[name].comments) return { enter, move: moves / MOVES };
  await page.mouse.down();
  await page.mouse.up();
  await sleep(200);
  const click = await (await page.waitForFunction('window.focusedAfter', null, { polling: 100 })).jsonValue();
  return { enter, move: moves / MOVES, click };
}

async function pointing(browser, urlOf) {
  const visits = forEachTool(() => []);
  const contestant = (name) => async () =>
    visits[name].push(await inTab(browser, (page, meter) => point(page, meter, name, urlOf(name, LARGE))));
  await inTurn(forEachTool(contestant), { rounds: 7, warmUp: 0 });
  const figures = (field) =>
    Object.fromEntries(
      Object.entries(visits).flatMap(([name, list]) =>
        field in list[0] ? [[name, median(list.map((visit) => visit[field]))]] : [],
      ),
    );
  return [
    row('Main thread a pointer move, 10,000 nodes', 'ms', figures('move'), third),
    row('Entering pick mode, same page', 'ms', figures('enter'), {
      ...third,
      note: 'Main thread, up to the first highlight.',
    }),
    row('Click to focused comment box', 'ms', figures('click'), {
      quoted: { 'ai-annotator': 16 },
      target: '≤ 8, ⅛ of agentation',
      met: ({ deixis, peers }) => deixis <= Math.min(8, peers.agentation / 8),
      note: 'By the clock, from the press, for the first click on the same page.',
    }),
  ];
}

/** The two tools that have pins get them. The others are measured as they rest. */
async function showPins(project, page, name) {
  const cells = Array.from({ length: PINS }, (_, index) => index);
  if (name === 'deixis') {
    for (const cell of cells) await project.api('POST /notes', { comment: 'Rename', selector: `#cell-${cell} h3` });
    await page
      .locator('.pin:visible')
      .nth(PINS - 1)
      .waitFor();
  } else if (name === 'agentation') {
    const notes = cells.map((cell) => {
      const [x, y] = pointAt(cell);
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

async function resting(project, browser, urlOf) {
  const [rest, changing] = [{}, {}];
  for (const name of Object.keys(TOOLS)) {
    await inTab(browser, async (page, meter) => {
      await load(page, meter, urlOf(name, LARGE));
      await showPins(project, page, name);
      await sleep(REST_MS);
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
  return inScratch(async (project) => {
    const urlOf = await serveGrid(project);
    const browser = await launchBrowser(project);
    const only = process.env.ONLY ?? 'lpr';
    return [
      ...(only.includes('l') ? [await atLoad(browser, urlOf)] : []),
      ...(only.includes('p') ? await pointing(browser, urlOf) : []),
      ...(only.includes('r') ? await resting(project, browser, urlOf) : []),
    ];
  });
}
