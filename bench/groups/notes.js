// From the person's Enter to the agent's hands, and what the agent then has. Real input, on a Vite and React app.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { evaluate } from '../../scripts/bundle.js';
import { startMcp } from '../mcp-servers.js';
import { freePort, inScratch, launchBrowser, until } from '../scratch.js';
import { inTurn, median, timed } from '../timing.js';
import { SECTIONS, startVite, writeApp } from '../vite-app.js';

/** A person takes far longer to type. Both tools get this time for whatever they do after a click. */
const TYPING_MS = 400;
const KINDS = ['button', 'h2', 'em'];

const targetOf = (round) => `#section-${round % SECTIONS} ${KINDS[round % KINDS.length]}`;

async function openApp(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(() =>
    addEventListener('keydown', ({ timeStamp }) => Object.assign(window, { lastKeyAt: timeStamp }), true),
  );
  await page.goto(url);
  await page.locator('#section-0').waitFor();
  return page;
}

/** The page's clock less ours, from the quickest of several readings. */
async function clockOffset(page) {
  let best = { took: Number.POSITIVE_INFINITY };
  for (let reading = 0; reading < 30; reading++) {
    const start = performance.now();
    const theirs = await page.evaluate(() => performance.now());
    const took = performance.now() - start;
    if (took < best.took) best = { took, offset: theirs - start - took / 2 };
  }
  return best.offset;
}

/** One round: pick, type, Enter; timed from the key's own time stamp until `receive` has the words. */
function contestant(page, { beforePick, receive, answer }, briefs) {
  return async (round) => {
    const comment = `Make this blue (${round})`;
    await beforePick?.();
    const { x, y, width, height } = await page.locator(targetOf(round)).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
    await page.mouse.click(x + width / 2, y + height / 2);
    await page.locator('textarea:focus').waitFor();
    await page.keyboard.insertText(comment);
    await sleep(TYPING_MS);
    const received = receive(comment).then((brief) => ({ brief, at: performance.now() }));
    await sleep(20);
    await page.keyboard.press('Enter');
    const { brief, at } = await received;
    const sentAt = (await page.evaluate(() => window.lastKeyAt)) - (await clockOffset(page));
    if (!brief.includes(comment)) throw new Error(`Not the note that was sent: ${brief}`);
    briefs.push({ brief, round });
    await answer(brief);
    await page.locator('textarea:focus').waitFor({ state: 'detached' });
    await sleep(TYPING_MS);
    return at - sentAt;
  };
}

/** Whether a brief names the line on which the picked element is written, so that no search is needed. */
function namesItsLine(project, { brief, round }) {
  const tag = KINDS[round % KINDS.length];
  const file = tag === 'button' ? 'button.tsx' : 'app.tsx';
  const lines = project.read(`src/${file}`).split('\n');
  const from = Math.max(
    0,
    lines.findIndex((line) => line.includes(`"section-${round % SECTIONS}"`)),
  );
  const line = lines.findIndex((text, index) => index >= from && text.includes(`<${tag}`)) + 1;
  return new RegExp(`${file}:${line}\\b`).test(brief);
}

async function deixisRound(project, browser, briefs) {
  const page = await openApp(browser, (await startVite(project, 'deixis')).url);
  await until(async () => (await project.json(['status'])).tabs.length === 1);
  const { call } = await startMcp(project, 'deixis');
  const steps = {
    beforePick: () => page.keyboard.press('Alt+p'),
    receive: async () => (await call('watch')).text,
    // With no edit, `done` would reload the page to check it.
    answer: (brief) => call('reply', { id: Number(/^Note (\d+)/.exec(brief)[1]), status: 'dismissed' }),
  };
  return contestant(page, steps, briefs);
}

async function agentationRound(project, browser, briefs) {
  const port = await freePort();
  const { call } = await startMcp(project, 'agentation-mcp', '--port', String(port));
  const vite = await startVite(project, 'agentation', { VITE_AGENTATION: `http://localhost:${port}` });
  const page = await openApp(browser, vite.url);
  await page.getByRole('button', { name: 'Start feedback mode' }).click();
  const steps = {
    // Its watch tool waits a second at least, so polling with no pause is its quickest.
    async receive(comment) {
      for (const deadline = Date.now() + 10_000; ; ) {
        const { text } = await call('agentation_get_all_pending');
        if (text.includes(comment) || Date.now() > deadline) return text;
      }
    },
    answer: (brief) => call('agentation_resolve', { annotationId: JSON.parse(brief).annotations[0].id }),
  };
  return contestant(page, steps, briefs);
}

export function measure() {
  return inScratch(async (project) => {
    writeApp(project);
    const browser = await launchBrowser(project);
    const briefs = { deixis: [], agentation: [] };
    const { writeDurably } = await evaluate('src/store/files.ts');
    const { deixis, floor, ...peers } = await inTurn({
      floor: (round) => timed(() => writeDurably(join(project.scratch, `note-${round}`), Buffer.alloc(5000))),
      deixis: await deixisRound(project, browser, briefs.deixis),
      'agentation, polling': await agentationRound(project, browser, briefs.agentation),
    });
    const size = (all) => median(all.map(({ brief }) => Buffer.byteLength(brief))) / 1000;
    const exact = (all) => all.filter((each) => namesItsLine(project, each)).length;
    // One call to get the note and one to answer it; a search and a read more where the line is not given.
    const calls = (all) => 2 + 2 * (1 - exact(all) / all.length);
    const allExact = exact(briefs.deixis) === briefs.deixis.length;
    const counts = Object.entries(briefs).map(([name, all]) => `${name} ${exact(all)} of ${all.length}`);
    return [
      {
        measure: "Send to brief in the agent's hands",
        unit: 'ms',
        deixis,
        peers,
        floor,
        quoted: { 'ai-annotator': 13 },
        target: '≤ 7, and ≤ ⅓ of best',
        met: ({ best }) => deixis <= Math.min(7, best / 3),
        note: 'Ours is on disk first, and the floor is that synced write alone. agentation runs on its memory store: its SQLite module is not compiled.',
      },
      {
        measure: 'Brief for one element',
        unit: 'kB',
        deixis: size(briefs.deixis),
        peers: { agentation: size(briefs.agentation) },
        target: '≤ 0.8, with the source',
        met: (row) => row.deixis <= 0.8 && allExact,
      },
      {
        measure: 'Tool calls a fix, beside the edit',
        unit: '',
        deixis: calls(briefs.deixis),
        peers: { agentation: calls(briefs.agentation) },
        target: '2, and no search',
        met: (row) => row.deixis === 2,
        note: `Counted, with no model: 2, and a search and a read when the brief lacks the right line. It has it for: ${counts.join(', ')}.`,
      },
    ];
  });
}
