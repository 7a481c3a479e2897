// What a person does in the page, with real input. Each returns its cost in ms, and leaves the overlay idle.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { painted } from '../in-page-app.js';
import { until } from '../scratch.js';
import { timed } from '../timing.js';
import { connected } from './world.js';

const MOVES = 12;

async function middleOf(page, selector) {
  const { x, y, width, height } = await page.evaluate(
    (css) => document.querySelector(css).getBoundingClientRect().toJSON(),
    selector,
  );
  return [x + width / 2, y + height / 2];
}

async function whilePicking({ page }, use) {
  await page.keyboard.press('Alt+p');
  await painted(page);
  const cost = await use();
  await page.keyboard.press('Alt+p');
  await painted(page);
  return cost;
}

export function load({ page, url }) {
  return timed(() => page.goto(url).then(() => connected(page)));
}

export async function enterPicking({ page, meter }) {
  const cost = await meter.busy(() => page.keyboard.press('Alt+p').then(() => painted(page)));
  await page.keyboard.press('Alt+p');
  return cost;
}

export function hover(world) {
  const { page, meter } = world;
  const moves = async () => {
    for (let move = 0; move < MOVES; move++) await page.mouse.move(40 + move * 97, 30 + move * 53);
  };
  return whilePicking(world, async () => (await meter.busy(moves)) / MOVES);
}

/** From the click until the hub has the element's source and rules. */
export function pick(world, round) {
  const { page, project } = world;
  return whilePicking(world, async () => {
    const point = await middleOf(page, `#entry-${round % 4} button`);
    const since = Date.now();
    return timed(async () => {
      await page.mouse.click(...point);
      const isResolved = (target) => target?.timestamp >= since && target.source && target.rules.length > 0;
      await until(async () => isResolved(await project.api('GET /selection')), 60_000);
    });
  });
}

export function dragArea(world) {
  const { page, project } = world;
  return whilePicking(world, async () => {
    const since = Date.now();
    await page.mouse.move(2, 2);
    await page.mouse.down();
    await page.mouse.move(500, 300, { steps: 2 });
    return timed(async () => {
      await page.mouse.up();
      await until(async () => (await project.api('GET /selection'))?.timestamp >= since, 60_000);
    });
  });
}

/** Opens the comment box on a button, and types. */
export async function write({ page }, round) {
  await page.keyboard.press('Alt+p');
  await page.mouse.click(...(await middleOf(page, `#entry-${round % 4} button`)));
  await page.keyboard.insertText('Make this blue');
}

/** From Enter until the note is on disk. */
export async function send(world, round) {
  const { page, project, meter } = world;
  const folder = join(project.stateDir(), 'notes');
  const next = Math.max(0, ...readdirSync(folder).map((name) => Number.parseInt(name, 10))) + 1;
  await write(world, round);
  // A person types for longer than the page takes over the pick.
  await project.api('GET /selection');
  await meter.quiet(30, 300);
  return timed(async () => {
    await page.keyboard.press('Enter');
    while (!existsSync(join(folder, `${next}.json`))) await sleep(1);
  });
}

export async function scroll({ page, meter }) {
  const scrollBy = (top) => page.evaluate((by) => scrollTo(0, by), top).then(() => painted(page));
  return (await meter.busy(() => scrollBy(200).then(() => scrollBy(0)))) / 2;
}

export async function openPanel({ page }) {
  const root = page.locator('deixis-overlay');
  const cost = await timed(async () => {
    await root.locator('.pill [title=Notes]').dispatchEvent('click');
    await root.locator('.panel li').first().waitFor();
  });
  await root.locator('.pill [title=Notes]').dispatchEvent('click');
  await root.locator('.panel').waitFor({ state: 'hidden' });
  return cost;
}
