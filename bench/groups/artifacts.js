// What the host adds to an agent's own time, and what the store's operations cost at the usual size and ten times it.
import { startMcp } from '../mcp-servers.js';
import { inScratch, launchBrowser } from '../scratch.js';
import { inTurn, timed } from '../timing.js';

const HINTS = 13;
const SCALES = [
  { count: 20, bytes: 100_000, size: '100 kB' },
  { count: 200, bytes: 1_000_000, size: '1 MB' },
];

/** A report of about that size: hints, then sections with a paragraph and a table each. */
function report(bytes, mark = '') {
  const hints = Array.from({ length: HINTS }, (_, n) => `<button data-deixis-target="view-${n}">Hint ${n}</button>`);
  const row =
    '<tr><td>Northern region</td><td>12,480 orders</td><td><b>Up</b> by four percent on last year</td></tr>\n';
  const section = (n) =>
    `<section id="part-${n}"><h2>Part ${n}</h2>\n<p>${'Sales rose in spring and held through summer. '.repeat(8)}</p>\n<table>${row.repeat(6)}</table></section>\n`;
  let body = '';
  for (let n = 0; body.length < bytes; n++) body += section(n);
  return `<!doctype html><html lang="en"><head><title>Report ${mark}</title></head><body><nav>${hints.join('\n')}</nav>\n<main>${body}</main></body></html>`;
}

/** From the click to the new view having the focus, on the frame's own clock. */
async function hintClick(project, browser, bytes) {
  const mcp = await startMcp(project, 'deixis');
  const id = `hinted-${bytes}`;
  await project.api(`PUT /artifacts/${id}`, { html: report(bytes) });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto((await project.api(`POST /artifacts/${id}/open`)).url);
  const frame = page.frameLocator('iframe');
  await frame.locator('deixis-overlay').waitFor({ state: 'attached' });
  const body = await frame.locator('body').elementHandle();
  async function once(round) {
    const watching = mcp.call('watch');
    await page.getByRole('status').getByText('Watching').waitFor();
    const { x, y } = await frame.locator(`[data-deixis-target="view-${round}"]`).boundingBox();
    const clock = await body.evaluateHandle((_, view) => {
      let clickedAt;
      addEventListener('click', (event) => (clickedAt = event.timeStamp), { once: true });
      const took = new Promise((done) =>
        addEventListener('focusin', ({ target }) => target.id === view && done(performance.now() - clickedAt)),
      );
      return { took };
    }, `view-${round}`);
    const clicking = page.mouse.click(x + 4, y + 4);
    const job = JSON.parse((await watching).text.split('\n').at(-1));
    const html = `<p id="view-${round}">Built on request.</p>`;
    const mutations = [{ op: 'after', target_ref: job.events.at(-1).ancestorRefs[0], html }];
    await mcp.call('artifact', {
      action: 'answer',
      job: job.id,
      answer: { decision: 'mutate', intent: '', mutations },
    });
    await clicking;
    const took = await clock.evaluate(({ took }) => took);
    // A person reads before the next click.
    await page.waitForTimeout(500);
    return took;
  }
  const { took } = await inTurn({ took: once }, { rounds: HINTS - 2 });
  await page.close();
  return took;
}

/** Times by way and operation. Every save and validation is of new bytes, so that no cache answers it. */
async function storeOperations(project, { count, bytes }) {
  const mcp = await startMcp(project, 'deixis');
  const others = report(100_000);
  for (let n = 1; n < count; n++) await project.api(`PUT /artifacts/other-${n}`, { html: others });
  await project.api('PUT /artifacts/report', { html: report(bytes) });
  async function cli(args, input) {
    const { code, stderr } = await project.cli(['artifact', ...args], { input });
    if (code !== 0) throw new Error(stderr);
  }
  const tool = (action, fields) => mcp.call('artifact', { action, id: 'report', ...fields });
  const calls = {
    'list CLI': () => cli(['list']),
    'list REST': () => project.api('GET /artifacts'),
    'list MCP': () => tool('list'),
    'load CLI': () => cli(['load', 'report']),
    'load REST': () => project.api('GET /artifacts/report'),
    'load MCP': () => tool('load', { full: true }),
    'validate CLI': (html) => cli(['validate', '--stdin'], html),
    'validate REST': (html) => project.api('POST /artifacts/validate', { html }),
    'validate MCP': (html) => tool('validate', { html }),
    'save CLI': (html) => cli(['save', 'report', '--stdin'], html),
    'save REST': (html) => project.api('PUT /artifacts/report', { html }),
    'save MCP': (html) => tool('save', { html }),
  };
  const contestants = Object.entries(calls).map(([name, call]) => [
    name,
    (round) => {
      const html = report(bytes, `${name} ${round}`);
      return timed(() => call(html));
    },
  ]);
  return inTurn(Object.fromEntries(contestants), { rounds: 7 });
}

export async function measure() {
  const [usual, large] = [{}, {}];
  for (const [index, figures] of [usual, large].entries()) {
    await inScratch(async (project) => {
      await project.json(['start']);
      figures.operations = await storeOperations(project, SCALES[index]);
      figures.hint = await hintClick(project, await launchBrowser(project), SCALES[index].bytes);
    });
  }
  const tenfold = (measure, deixis, base) => ({
    measure,
    unit: 'ms',
    deixis,
    usual: base,
    target: '≤ 10 ×',
    met: () => deixis <= 10 * base,
  });
  return [
    {
      measure: 'Hint click to focused view, 100 kB artifact',
      unit: 'ms',
      deixis: usual.hint,
      target: '< 100',
      met: ({ deixis }) => deixis < 100,
      note: 'A real MCP client answers at once, so all of it is the host: job, validation, the synced write and the patch.',
    },
    tenfold('Artifact: hint click to focused view', large.hint, usual.hint),
    ...Object.entries(large.operations).map(([name, ms]) =>
      tenfold(`Artifact: ${name.replace(' ', ' by ')}`, ms, usual.operations[name]),
    ),
  ];
}
