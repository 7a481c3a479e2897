import { expect, html, openSite, overlay, sendNote, test } from '../support/browser.ts';
import { until } from '../support/project.ts';
import { isAlive, scriptedAgent } from '../support/scripted-agent.ts';

const FILES = { 'index.html': html('<h1>Plans</h1>\n<button id="buy">Buy</button>') };
const EDIT = `fs.writeFileSync('index.html', fs.readFileSync('index.html', 'utf8').replace('>Buy<', '>Order<'));`;

async function startRunner(project, body, ...flags) {
  const agent = scriptedAgent(project, body);
  const runner = project.spawn(['run', '--json', '--agent', agent.command, ...flags]);
  await runner.line();
  return { ...runner, ...agent, outcome: async () => JSON.parse(await runner.line()) };
}

async function answerAtPin(page, id, words) {
  await overlay(page).pin(id).click();
  await overlay(page).thread.getByRole('textbox').fill(words);
  await page.keyboard.press('Enter');
}

test('the runner shows progress, edits the project and answers with the summary', async ({ page, project }) => {
  await openSite(page, project, FILES);
  const runner = await startRunner(
    project,
    `console.log('Reading the page'); while (!fs.existsSync('../go')) await sleep(10); ${EDIT} console.log('It says Order.')`,
  );
  await sendNote(page, '#buy', 'say Order');
  await overlay(page).pin(1).click();
  await expect(overlay(page).thread).toContainText('Reading the page');
  project.write({ '../go': '' });
  expect(await runner.outcome()).toMatchObject({ note: 1, status: 'done' });
  await expect(page.locator('#buy')).toHaveText('Order');
  expect((await project.api('GET /notes/1')).thread.at(-1).message).toContain('It says Order.');
  expect(runner.turns()).toMatchObject([
    { cwd: project.root, prompt: expect.stringMatching(/say Order[\s\S]*index\.html:6:1/) },
  ]);
  await project.cli(['stop']);
  expect(await runner.exited).toBe(0);
});

test('a failure reopens the note with the reason, and only the person has it tried again', async ({
  page,
  project,
}) => {
  await openSite(page, project, FILES);
  const runner = await startRunner(
    project,
    `if (turn === 1) { console.error('Not logged in'); process.exit(1) } console.log('QUESTION: Which blue?')`,
  );
  await sendNote(page, 'h1', 'make it blue');
  expect(await runner.outcome()).toMatchObject({ note: 1, status: 'failed' });
  // The next turn goes to a later note, although the first is open and ahead of it.
  await sendNote(page, '#buy', 'this too');
  expect(await runner.outcome()).toMatchObject({ note: 2, status: 'question', message: 'Which blue?' });
  const failed = await project.api('GET /notes/1');
  expect(failed).toMatchObject({ status: 'open', holder: null });
  expect(failed.thread.at(-1).message).toContain('Not logged in');
  await answerAtPin(page, 1, 'logged in now');
  expect(await runner.outcome()).toMatchObject({ note: 1, status: 'question' });
  expect(runner.turns().at(-1).prompt).toContain('logged in now');
});

test('a take-over or Ctrl-C ends the agent, and loses no note', async ({ page, project }) => {
  await openSite(page, project, FILES);
  const runner = await startRunner(project, 'await sleep(60_000)');
  await sendNote(page, '#buy', 'one');
  await until(() => runner.turns().length === 1);
  await project.api('POST /notes/1/claim', { agent: 'other', takeOver: true });
  expect(await runner.outcome()).toMatchObject({ note: 1, status: 'left' });
  await sendNote(page, 'h1', 'two');
  await until(() => runner.turns().length === 2);
  runner.child.kill('SIGINT');
  expect(await runner.exited).toBe(0);
  expect(runner.turns().map(({ pid }) => isAlive(pid))).toEqual([false, false]);
  await expect
    .poll(async () => (await project.api('GET /notes')).notes.map(({ holder }) => holder))
    .toEqual(['other', null]);
});
