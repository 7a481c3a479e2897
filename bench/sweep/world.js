// A project of a given size, with its hub, tabs and agent; and the comparison of two such projects.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { meterOf, VIEWPORT } from '../in-page-app.js';
import { startMcp } from '../mcp-servers.js';
import { inScratch, launchBrowser, until } from '../scratch.js';
import { inTurn } from '../timing.js';
import { ledger, sourceFiles, styleSheet } from './inputs.js';

export const USUAL = { elements: 2000, sheetKb: 200, tabs: 3, notes: 100, files: 2000, artifacts: 20 };
/** For a comparison in which one thing grows, and the rest stay out of the way. */
export const SMALL = { elements: 2000, sheetKb: 10, tabs: 1, notes: 0, files: 0, artifacts: 0 };
export const PINNED_ENTRIES = 10;

export function connected(page) {
  return page.locator('deixis-overlay .presence:not([data-status=away])').waitFor({ state: 'attached' });
}

/** A few notes are made as a person would, and their files copied: sending 10,000 would take minutes. */
async function addNotes(project, count) {
  for (let entry = 0; entry < PINNED_ENTRIES; entry++) {
    const { id } = await project.api('POST /notes', { comment: 'Reword this', selector: `#entry-${20 + entry} h2` });
    await until(async () => (await fetch(`${project.apiBase}/notes/${id}/image`)).ok, 60_000);
  }
  await project.cli(['stop']);
  const fileOf = (id) => join(project.stateDir(), 'notes', `${id}.json`);
  for (let id = PINNED_ENTRIES + 1; id <= count; id++) {
    const note = JSON.parse(readFileSync(fileOf((id % PINNED_ENTRIES) + 1), 'utf8'));
    writeFileSync(fileOf(id), JSON.stringify({ ...note, id, key: `copy-${id}`, pictures: undefined }));
  }
  await project.json(['start']);
}

/** The files, and a tab that has not been anywhere. */
export async function furnish(project, browser, size) {
  project.write({
    ...sourceFiles(size.files),
    'site/index.html': ledger(size.elements),
    'site/other.html': ledger(100, ''),
    'site/ledger.css': styleSheet(size.sheetKb),
  });
  const context = await browser.newContext({ viewport: VIEWPORT });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  return { project, size, context, page, meter: await meterOf(page) };
}

/** Serves the site, and fills in the tabs, notes and artifacts. The page is the tab last used. */
export async function populate(world) {
  const { project, size, context, page } = world;
  world.url = (await project.serve('site')).url;
  await page.goto(world.url);
  await connected(page);
  if (size.notes > 0) await addNotes(project, size.notes);
  for (let id = 0; id < size.artifacts; id++) await project.api(`PUT /artifacts/kept-${id}`, { html: ledger(100, '') });
  for (let tab = 1; tab < size.tabs; tab++) await (await context.newPage()).goto(`${world.url}other.html`);
  await until(async () => (await project.api('GET /sessions')).length === size.tabs, 60_000);
  await page.bringToFront();
  await page.keyboard.press('Shift');
  await until(async () => (await project.api('GET /page')).url === world.url);
  world.mcp = (await startMcp(project, 'deixis')).call;
}

/** `compare` runs an operation in both worlds in turn, and adds a row. It gets a world and the round, and returns its cost. */
export function compareIn(worlds) {
  const rows = [];
  async function compare(measure, operation, { rounds = 3, warmUp = 1, flat = false } = {}) {
    const [usual, tenfold] = worlds.map((world) => (round) => operation(world, round));
    const costs = await inTurn({ usual, tenfold }, { rounds, warmUp }).catch((thrown) => {
      console.error(`${measure} failed:`, thrown);
      return { usual: Number.NaN, tenfold: Number.NaN };
    });
    const limit = flat ? 2 : 12;
    const met = () => costs.tenfold <= limit * costs.usual;
    rows.push({ measure, unit: 'ms', deixis: costs.tenfold, usual: costs.usual, target: `≤ ${limit} ×`, met });
  }
  return { rows, compare };
}

/** Runs `use(compare, worlds)` with a project of each size, and gives the rows. */
export function inTwoSizes(usualSize, tenfoldSize, use) {
  return inScratch((small) =>
    inScratch(async (large) => {
      const browser = await launchBrowser(large);
      const worlds = [await furnish(small, browser, usualSize), await furnish(large, browser, tenfoldSize)];
      const { rows, compare } = compareIn(worlds);
      await use(compare, worlds);
      return rows;
    }),
  );
}

export const ONCE = { rounds: 1, warmUp: 0 };

export function tenTimes(size, ...fields) {
  const grown = fields.length > 0 ? fields : Object.keys(size);
  return { ...size, ...Object.fromEntries(grown.map((field) => [field, size[field] * 10])) };
}
