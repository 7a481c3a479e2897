// A grid of any size in the Vite app, with each tool set up as its own README says, and the ways to drive each.
import { setTimeout as sleep } from 'node:timers/promises';
import { inScratch, launchBrowser } from './scratch.js';
import { startVite, writeApp } from './vite-app.js';

export const VIEWPORT = { width: 1280, height: 800 };
export const CELL = { width: 128, height: 64, elements: 5 };
/** How many cells make 10,000 elements. */
export const LARGE = 10_000 / CELL.elements;

const GRID = `function Cell({ index }) {
  return (
    <div className="cell" id={'cell-' + index}>
      <h3>Plan {index}</h3>
      <p><b>{index % 97}</b> beds <button type="button">Choose</button></p>
    </div>
  );
}
export function Grid() {
  const length = Number(new URLSearchParams(location.search).get('cells'));
  return <main>{Array.from({ length }, (_, index) => <Cell key={index} index={index} />)}</main>;
}
`;

const STYLE = `body { margin: 0; font: 12px sans-serif; }
main { display: grid; grid-template-columns: repeat(10, ${CELL.width}px); grid-auto-rows: ${CELL.height}px; }
.cell { padding: 6px; border: 1px solid #dde; }
.cell :is(h3, p) { margin: 2px; }
button:hover { background: #eef; }
`;

async function hold(page, ...keys) {
  for (const key of keys) await page.keyboard.down(key);
}

/** `plugin` is its Vite plugin; `imports` and `beside` go in the app's entry; `enter` starts pointing. */
export const TOOLS = {
  floor: { enter: (page) => page.keyboard.press('Alt+p') },
  deixis: { plugin: 'deixis', enter: (page) => page.keyboard.press('Alt+p'), comments: true },
  'code-inspector': { plugin: 'code-inspector', enter: (page) => hold(page, 'Alt', 'Shift') },
  'react-grab': {
    imports: "import { init } from 'react-grab/core';\nwindow.grab = init({ telemetry: false });",
    enter: (page) => page.evaluate('grab.comment()'),
    comments: true,
  },
  agentation: {
    imports: "import { Agentation } from 'agentation';",
    beside: '<Agentation />',
    enter: (page) => page.keyboard.press('Control+Shift+F'),
    comments: true,
  },
};

/** Starts a dev server for each plugin, and gives the address of a tool's page with so many cells. */
export async function serveGrid(project) {
  writeApp(project);
  project.write({ 'src/grid.jsx': GRID, 'src/grid.css': STYLE });
  const servers = {};
  for (const [name, { imports = '', beside = '' }] of Object.entries(TOOLS)) {
    project.write({
      [`${name}.html`]: `<!doctype html>\n<html><head><title>Grid</title></head><body><div id="app"></div><script type="module" src="/src/${name}.jsx"></script></body></html>\n`,
      [`src/${name}.jsx`]: `import { createRoot } from 'react-dom/client';\nimport { Grid } from './grid';\nimport './grid.css';\n${imports}\ncreateRoot(document.getElementById('app')).render(<><Grid />${beside}</>);\n`,
    });
  }
  for (const { plugin = 'none' } of Object.values(TOOLS)) servers[plugin] ??= await startVite(project, plugin);
  await project.json(['start']);
  return (name, cells) => `${servers[TOOLS[name].plugin ?? 'none'].url}${name}.html?cells=${cells}`;
}

/** Reads a tab's main thread: `busy(work)` is its CPU time in ms for some work, and `quiet()` waits until it rests. */
export async function meterOf(page) {
  const session = await page.context().newCDPSession(page);
  // CPU time, unlike the clock, hardly depends on what else the machine does.
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const metric = async (wanted) =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === wanted).value;
  const spent = async () => (await metric('TaskDuration')) * 1000;
  const busy = async (work) => {
    const before = await spent();
    await work();
    return (await spent()) - before;
  };
  // Some tools never rest, so there is a limit.
  const quiet = async (tries = 30, windowMs = 60) => {
    while (tries-- > 0 && (await busy(() => sleep(windowMs))) > windowMs / 30);
  };
  return { session, metric, spent, busy, quiet };
}

export function painted(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/** Runs `use` on a new tab with an empty cache. */
export async function inTab(browser, use) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  try {
    return await use(page, await meterOf(page));
  } finally {
    await page.close();
  }
}

/** Loads a page, and waits until its main thread has gone quiet, or as quiet as it gets. */
export async function load(page, { quiet }, url) {
  await page.goto(url);
  // Not a locator, whose own script would count as the page's work.
  while (!(await page.evaluate(() => document.querySelector('.cell') !== null))) await sleep(100);
  await sleep(300);
  await quiet(5, 150);
}

/** The top left corner of one of the cells in view. */
export const cornerOf = (cell) => [(cell % 10) * CELL.width, (Math.floor(cell / 10) % 10) * CELL.height];

export const forEachTool = (make) => Object.fromEntries(Object.keys(TOOLS).map((name) => [name, make(name)]));

export function row(measure, unit, { deixis, floor, ...peers }, rest) {
  return { measure, unit, deixis, peers, floor, ...rest };
}

/** Runs `use(browser, urlOf, project)` with the grid served. */
export function withGrid(use) {
  return inScratch(async (project) => {
    const urlOf = await serveGrid(project);
    return use(await launchBrowser(project), urlOf, project);
  });
}
