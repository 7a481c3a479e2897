// What pointing costs on a page of 10,000 elements: to start, to move, and to click.
import { setTimeout as sleep } from 'node:timers/promises';
import { cornerOf, forEachTool, inTab, LARGE, load, painted, row, TOOLS, withGrid } from '../in-page-app.js';
import { inTurn, median } from '../timing.js';

const MOVES = 30;
const third = { target: '≤ ⅓', met: ({ deixis, best }) => deixis <= best / 3 };

/** A cell's heading, its number and its padding in turn, so that the box changes its size and the label its words. */
function pointAt(index) {
  const [x, y] = cornerOf(index % 90);
  const [right, down] = [
    [30, 16],
    [12, 36],
    [3, 3],
  ][index % 3];
  return [x + right, y + down];
}

/** From the button's release to the focus, by listeners that come before any tool's. */
function timeFocus() {
  let releasedAt;
  addEventListener('pointerup', ({ timeStamp }) => (releasedAt = timeStamp), true);
  addEventListener(
    'focus',
    (event) => {
      if (event.composedPath()[0].localName === 'textarea') window.focusedAfter ??= performance.now() - releasedAt;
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
  await sleep(300);
  const moves = await meter.busy(async () => {
    // The browser answers each move with its frame.
    for (let move = 1; move <= MOVES; move++) await page.mouse.move(...pointAt(move * 7));
  });
  await page.mouse.move(...pointAt(21));
  await sleep(300);
  if (plain.equals(await page.screenshot({ clip })) !== (name === 'floor')) throw new Error(`${name} is not pointing.`);
  if (!TOOLS[name].comments) return { enter, move: moves / MOVES };
  await page.mouse.down();
  await sleep(60);
  await page.mouse.up();
  await sleep(200);
  const click = await (await page.waitForFunction('window.focusedAfter', null, { polling: 100 })).jsonValue();
  return { enter, move: moves / MOVES, click };
}

async function pointing(browser, urlOf) {
  const visits = forEachTool(() => []);
  const contestant = (name) => async () =>
    visits[name].push(await inTab(browser, (page, meter) => point(page, meter, name, urlOf(name, LARGE))));
  await inTurn(forEachTool(contestant), { rounds: 5, warmUp: 0 });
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
      note: 'By the clock, from the release, for the first click on the same page.',
    }),
  ];
}

export function measure() {
  return withGrid(pointing);
}
