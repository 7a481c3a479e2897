// One thing at a time grows to its extreme: the page, the notes, the project, the console, the page's changes.
import { setTimeout as sleep } from 'node:timers/promises';
import { servePlain } from '../plain-server.js';
import { MCP, opening, REST, restart } from '../sweep/agent.js';
import * as person from '../sweep/person.js';
import { connected, inTwoSizes, ONCE, populate, SMALL, tenTimes } from '../sweep/world.js';
import { timed } from '../timing.js';

export const onlyWhenNamed = true;

const [rest, tool] = [Object.fromEntries(REST), Object.fromEntries(MCP)];

/** Grows one field tenfold from `usual`. Each step is a name, an operation and the options of `compare`. */
function growing(title, usual, steps, prepare = populate) {
  const size = { ...SMALL, ...usual };
  return inTwoSizes(size, tenTimes(size, Object.keys(usual)[0]), async (compare, worlds) => {
    for (const world of worlds) await prepare(world);
    for (const [name, operation, options] of steps) {
      for (const { meter } of worlds) await meter.quiet();
      await compare(`${title}: ${name}`, operation, options);
    }
  });
}

/** Through the proxy nothing is stamped, so the source has to be searched for. */
async function proxied(world) {
  await world.page.goto((await world.project.serve(await servePlain(world.project, 'site'))).url);
  await connected(world.page);
}

/** The browser's own console is silenced: reporting each line to the benchmark would cost far more than we do. */
async function muted(world) {
  await world.page.addInitScript(() => Object.assign(console, { debug() {} }));
  await populate(world);
}

function flood({ page, meter, size }) {
  return meter.busy(async () => {
    await page.evaluate((lines) => {
      for (let line = 0; line < lines; line++) console.debug('Tick', line, { at: line });
    }, size.lines);
    await sleep(400);
  });
}

/** From here on, each frame rewrites so many cells. */
async function restless(world) {
  await populate(world);
  await world.page.evaluate((count) => {
    const cells = [...document.querySelectorAll('td')].slice(-count);
    const change = (time) => {
      for (const cell of cells) cell.textContent = Math.round(time);
      requestAnimationFrame(change);
    };
    change(0);
  }, world.size.cells);
  // It never rests.
  world.meter.quiet = () => sleep(200);
}

export async function measure() {
  const flat = { flat: true, rounds: 7 };
  return [
    ...(await growing('1 → 10 MB page', { elements: 20_000, notes: 0 }, [
      ['serving it', ({ url }) => timed(async () => (await fetch(url)).arrayBuffer())],
      ['first pick', person.pick, ONCE],
      ['pointer move', person.hover, ONCE],
      ['send', person.send, ONCE],
      ['inspect', tool.inspect],
      ['element screenshot', tool.screenshot],
      ['viewport screenshot', rest['POST /screenshot'], ONCE],
    ])),
    ...(await growing('0.2 → 2 MB sheet', { sheetKb: 200 }, [
      ['entering pick mode', person.enterPicking],
      ['first pick', person.pick, ONCE],
      ['later pick', person.pick],
    ])),
    ...(await growing('1,000 → 10,000 notes', { notes: 1000 }, [
      ['pointer move', person.hover, flat],
      ['send', person.send, flat],
      ['watch', rest['POST /notes/watch'], flat],
      ['notes tool', tool.notes],
      ['GET /notes', rest['GET /notes'], ONCE],
      ['page load', person.load],
      ['dashboard', opening('POST /dashboard', (page) => page.getByText('Reword this').first()), ONCE],
      ['hub start', restart, ONCE],
    ])),
    ...(await growing(
      '2,000 → 20,000 files, proxied',
      { files: 2000 },
      [
        ['first search', rest['GET /dom'], ONCE],
        ['later search', rest['GET /dom']],
      ],
      proxied,
    )),
    ...(await growing(
      '10,000 → 100,000 console lines',
      { lines: 10_000 },
      [
        ['main thread', flood],
        ['logs', (world) => flood(world).then(() => tool.logs(world))],
      ],
      muted,
    )),
    ...(await growing(
      '40 → 400 changes a frame',
      { cells: 40, notes: 10 },
      [
        ['pick', person.pick],
        ['send', person.send],
        ['finding a target again', rest['GET /notes/:id/locate']],
        ['done, with the check', rest['POST /notes/:id/reply'], ONCE],
      ],
      restless,
    )),
  ];
}
