// An agent's calls into the page, through a real MCP client. Each tool has its own browser, on the same page.
import { startMcp } from '../mcp-servers.js';
import { servePlain } from '../plain-server.js';
import { inScratch, installed, launchBrowser, until } from '../scratch.js';
import { inTurn, timed } from '../timing.js';
import { usualPage } from '../usual-page.js';

const ELEMENT = '#card-1';

/** Times a call, and fails if its answer is not the one asked for. */
const checked = (call, isRight) => async (round) => {
  let answer;
  const took = await timed(async () => {
    answer = await call(round);
  });
  if (!isRight(answer, round)) throw new Error(`Wrong answer: ${JSON.stringify(answer).slice(0, 300)}`);
  return took;
};

async function bareCapture(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(url);
  await page.addScriptTag({ path: installed('modern-screenshot/dist/index.js') });
  return () =>
    page.evaluate(async (selector) => {
      const start = performance.now();
      await modernScreenshot.domToWebp(document.querySelector(selector), { quality: 0.8 });
      return performance.now() - start;
    }, ELEMENT);
}

export function measure() {
  return inScratch(async (project) => {
    project.write(usualPage());
    const { url } = await project.serve();
    // The peers get the page without our client in it.
    const plainUrl = await servePlain(project);
    const browser = await launchBrowser(project);
    await (await browser.newPage({ viewport: { width: 1280, height: 800 } })).goto(url);
    await until(async () => (await project.api('GET /sessions')).length === 1);
    const ours = await startMcp(project, 'deixis');
    const playwright = await startMcp(project, 'Playwright MCP');
    await playwright.call('browser_navigate', { url: plainUrl });
    const devtools = await startMcp(project, 'chrome-devtools-mcp');
    await devtools.call('navigate_page', { url: plainUrl });
    const uid = /uid=(\S+) article/g;
    const [, [, card]] = (await devtools.call('take_snapshot', { verbose: true })).text.matchAll(uid);

    const sum = ({ text }, round) => text.includes(String(7000 + round));
    const script = (round) => ({ function: `() => 7000 + ${round}` });
    const { deixis, floor, ...peers } = await inTurn(
      {
        deixis: checked((round) => ours.call('eval', { js: `return 7000 + ${round}` }), sum),
        floor: () => timed(() => ours.client.ping()),
        'Playwright MCP': checked((round) => playwright.call('browser_evaluate', script(round)), sum),
        'chrome-devtools-mcp': checked(
          (round) => devtools.call('evaluate_script', { ...script(round), waitForStableDom: false }),
          sum,
        ),
      },
      { rounds: 101, warmUp: 10 },
    );

    const pictured = ({ image }) => image?.data.length > 1000;
    const pictures = await inTurn({
      deixis: checked(() => ours.call('screenshot', { selector: ELEMENT }), pictured),
      floor: await bareCapture(browser, plainUrl),
      'Playwright MCP': checked(() => playwright.call('browser_take_screenshot', { target: ELEMENT }), pictured),
      'chrome-devtools-mcp': checked(() => devtools.call('take_screenshot', { uid: card }), pictured),
    });
    const { deixis: ourPicture, floor: barePicture, ...peerPictures } = pictures;

    return [
      {
        measure: 'eval round trip by MCP',
        unit: 'ms',
        deixis,
        peers,
        floor,
        target: '≤ ½ of best',
        met: ({ best }) => deixis <= best / 2,
        note: "The peers' settling is off. The floor is an MCP ping.",
      },
      {
        measure: 'Element screenshot by MCP',
        unit: 'ms',
        deixis: ourPicture,
        peers: peerPictures,
        quoted: { 'ai-annotator': 16 },
        floor: barePicture,
        target: '≤ ½ of best, or 1.25 × floor',
        met: ({ best }) => ourPicture <= Math.max(best / 2, 1.25 * barePicture),
        note: 'The floor is modern-screenshot making a WebP, timed inside the page.',
      },
    ];
  });
}
