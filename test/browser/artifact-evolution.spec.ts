import { FILE, mutation, nextJob, openArtifact, PAGE, save, showViewer } from '../support/artifacts.ts';
import { expect, test } from '../support/browser.ts';
import { until } from '../support/project.ts';
import { isAlive, scriptedAgent } from '../support/scripted-agent.ts';

const VIEW = '<section id="habits">They perch.</section><script>window.runs = (window.runs ?? 0) + 1</script>';
/** For a scripted agent: `job`, and `reply(html)`, which puts the markup after what was clicked. */
const HELPERS = `const job = JSON.parse(prompt.trim().split('\\n').at(-1));
  const reply = (html, target_ref = job.events.at(-1).ref) =>
    console.log(JSON.stringify({ decision: 'mutate', intent: 'Added it', mutations: [{ op: 'after', target_ref, html }] }));
  const released = async () => { while (!fs.existsSync(process.env.HOME + '/go')) await sleep(20); };`;

async function withAgent(page, project, body, env = {}) {
  await project.json(['start'], { env });
  await save(project, PAGE);
  const agent = scriptedAgent(project, `${HELPERS}\n${body}`);
  const command = project.spawn(['artifact', 'open', 'notes', '--agent', agent.command, '--json'], { env });
  const viewer = await showViewer(page, JSON.parse(await command.line()).url);
  await expect(viewer.status).toHaveText('Watching');
  return { ...viewer, agent, command, release: () => project.write({ '../home/go': '' }) };
}

async function useThenHint({ frame, inside }) {
  await frame.locator('#count').click();
  await frame.locator('#name').pressSequentially('Ada');
  await frame.locator('summary').click();
  await frame.locator('#hint').click();
  return inside(() => scrollY);
}

async function expectBuiltWithStateKept({ frame, inside }, project, scroll) {
  await expect(frame.locator('#habits')).toBeFocused();
  await expect(frame.locator('#name')).toHaveValue('Ada');
  expect(scroll).toBeGreaterThan(500);
  expect(await inside(() => [scrollY, count, runs, more.open])).toEqual([scroll, 1, 1, true]);
  expect(project.read(FILE)).toBe(PAGE.replace('Habits</button>', `Habits</button>${VIEW}`));
}

async function expectUnharmed({ frame, inside }, project, stored = PAGE) {
  expect(project.read(FILE)).toBe(stored);
  const before = await inside(() => count);
  await frame.locator('#count').click();
  await expect(frame.locator('#count')).toHaveText(`Count ${before + 1}`);
}

test('an agent command builds a hinted view, frozen meanwhile, with state kept', async ({ page, project }) => {
  const viewer = await withAgent(
    page,
    project,
    `console.log('interrupt'); await released(); reply(${JSON.stringify(VIEW)});`,
  );
  const scroll = await useThenHint(viewer);
  await expect(viewer.status).toHaveText('Frozen');
  await viewer.inside(() => document.querySelector('#name').focus({ preventScroll: true }));
  await page.keyboard.type('lost');
  viewer.release();
  await expectBuiltWithStateKept(viewer, project, scroll);
  await expect(viewer.status).toHaveText('Watching');
  expect(viewer.agent.turns()).toMatchObject([{ files: [] }]);
  expect(viewer.agent.turns()[0].prompt).not.toContain('Ada');
});

test('an MCP client builds a hinted view, and then one whose refs follow the first change', async ({
  page,
  project,
}) => {
  const mcp = await project.mcp();
  await mcp.text('artifact', { action: 'save', id: 'notes', html: PAGE });
  await project.json(['status']);
  const viewer = await showViewer(page, (await mcp.text('artifact', { action: 'open', id: 'notes' })).split('\n')[0]);
  const answer = async (html) => {
    const brief = await mcp.text('watch');
    expect(Buffer.byteLength(brief)).toBeLessThan(8000);
    const job = JSON.parse(brief.split('\n').at(-1));
    const bad = await mcp.call('artifact', { action: 'answer', job: job.id, answer: mutation('remove', '#hint') });
    expect(bad).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('unknown_ref') }] });
    const good = mutation('after', job.events.at(-1).ref, { html });
    return mcp.text('artifact', { action: 'answer', job: job.id, answer: good });
  };
  const scroll = await useThenHint(viewer);
  expect(await answer(VIEW)).toContain('Applied as version 2');
  await expectBuiltWithStateKept(viewer, project, scroll);

  await viewer.frame.locator('#spore').click();
  await answer('\n<p data-spore-view="diet">Voles.</p>');
  await expect(viewer.frame.getByText('Voles.')).toBeFocused();
  expect(project.read(FILE)).toContain('Diet</a>\n<p data-spore-view');
  expect(await viewer.inside(() => [count, runs])).toEqual([1, 1]);
});

test('three clicks make one job, clicks during it the next, and a script none', async ({ page, project }) => {
  const { frame, inside, status } = await openArtifact(page, project, PAGE, 'all');
  const mcp = await project.mcp();
  const watch = async () => JSON.parse((await mcp.text('watch')).split('\n').at(-1));
  const first = watch();
  await expect(status).toHaveText('Watching');
  const script = () =>
    inside(() => {
      for (const id of ['hint', 'agree', 'dead']) document.getElementById(id).click();
      document.getElementById('ask').requestSubmit();
    });
  await script();
  await frame.locator('#prose').click({ position: { x: 10, y: 8 } });
  await script();
  await frame.locator('#dead').click();
  await frame.locator('#count').click();
  const job = await first;
  expect(job.events.map(({ name }) => name)).toEqual(['Owls hunt silently at dusk.', 'Dead', 'Count 0']);
  expect(job.events[0]).toMatchObject({ type: 'click', word: 'Owls', elapsedMs: 0 });
  expect(job.refs[job.events[1].ref]).toBe('<button id="dead">Dead</button>');
  expect(Object.keys(job.refs)).toEqual(expect.arrayContaining(['document-head', 'document-body']));

  await frame.locator('#agree').click();
  await frame.getByLabel('Question').pressSequentially('mail ada@example.com');
  await page.keyboard.press('Enter');
  expect(await nextJob(project, 200)).toBeUndefined();
  await mcp.text('artifact', { action: 'answer', job: job.id, answer: '{"decision":"no_change","intent":""}' });
  expect((await watch()).events.map(({ type, control }) => [type, control])).toEqual([
    ['change', { type: 'checkbox', value: 'on', checked: true }],
    ['input', { type: 'text' }],
    ['submit', { type: 'form', fields: [{ name: 'question', value: 'mail [email]' }] }],
  ]);
});

test('by default, controls that respond make no job; a 1 MB page makes a small one', async ({ page, project }) => {
  const rows = Array.from({ length: 9100 }, (_, i) => `<p id="p${i}">${'Lorem ipsum dolor sit. '.repeat(4)}</p>`);
  const echo = `<p id="echo"></p><script>oninput = ({ target }) => { echo.textContent = 'Hello ' + target.value; target.setAttribute('value', target.value) }</script>`;
  const big = PAGE.replace('</main>', `${rows.join('\n')}</main>`).replace('<details', `${echo}<details`);
  expect(big.length).toBeGreaterThan(1_000_000);
  const { frame, status } = await openArtifact(page, project, big);
  const waiting = nextJob(project, 60_000);
  await expect(status).toHaveText('Watching');
  await frame.locator('#count').click();
  await frame.locator('#name').pressSequentially('Grace Hopper');
  // A batch lasts five seconds. Had that one become a job, it would be the one that arrives below.
  await page.waitForTimeout(6000);
  await frame.locator('#name').click();
  await page.keyboard.type('s');
  await frame.locator('#echo').click({ position: { x: 60, y: 8 } });
  await frame.locator('#hint').click();
  const job = await waiting;
  expect(job.events.map(({ type }) => type)).toEqual(['click', 'input', 'click', 'click']);
  expect(JSON.stringify(job).length).toBeLessThan(20_000);
  expect(JSON.stringify(job) + project.stored()).not.toMatch(/Grace|Hopper/);
});

test('bad answers go back with their errors, three tries in all, and harm nothing', async ({ page, project }) => {
  const viewer = await withAgent(
    page,
    project,
    `console.log('interrupt');
    [() => console.log('{"decision": oops}'), () => reply('<p>x</p>', 'e999'), () => reply('<div><b>x</div>'),
     () => reply('x'.repeat(140_000)), () => reply('<script>fetch("/x")</script>'), () => reply('<div></section></div>')][turn - 1]();`,
  );
  for (const turns of [3, 6]) {
    await viewer.frame.locator('#hint').click();
    await until(() => viewer.agent.turns().length === turns);
    await expect(viewer.status).toHaveText('Failed');
    await expect(viewer.alert).toContainText('refused 3 times');
    await expectUnharmed(viewer, project);
  }
  const errors = viewer.agent.turns().map(({ prompt }) => /refused:\n(?:line \d+, )?(\w+)/.exec(prompt)?.[1]);
  expect(errors).toEqual([undefined, 'bad_json', 'unknown_ref', undefined, 'too_large', 'network']);
});

test('an MCP client that answers badly, too late or never harms nothing', async ({ page, project }) => {
  await project.json(['start'], { env: { DEIXIS_JOB_MS: '8000' } });
  const viewer = await openArtifact(page, project);
  const mcp = await project.mcp();
  const watch = async () => JSON.parse((await mcp.text('watch')).split('\n').at(-1));
  const answer = ({ id }, given) => mcp.text('artifact', { action: 'answer', job: id, answer: given });
  const add = (job, html) => answer(job, mutation('append', 'document-body', { html }));
  const frozenJob = async () => {
    await viewer.frame.locator('#hint').click();
    const job = await watch();
    await mcp.text('artifact', { action: 'interrupt', job: job.id });
    await expect(viewer.status).toHaveText('Frozen');
    return job;
  };
  let job = await frozenJob();
  expect(await answer(job, '{"decision": oops}')).toMatch(/bad_json.*tries left: 2/s);
  expect(await add(job, '<div><b>x</div>')).toMatch(/unbalanced.*tries left: 1/s);
  await expect(viewer.status).toHaveText('Frozen');
  expect(await add(job, 'x'.repeat(140_000))).toMatch(/too_large.*This job is over/s);
  await expect(viewer.status).toHaveText('Failed');
  await expectUnharmed(viewer, project);

  job = await frozenJob();
  expect(await add(job, '<script>fetch("/x")</script>')).toContain('network');
  const saved = PAGE.replace('Field notes', 'Owl notes');
  await mcp.text('artifact', { action: 'save', id: 'notes', html: saved });
  expect(await add(job, VIEW)).toContain('stale');
  job = await watch();
  expect(await answer(job, '{"decision":"no_change","intent":"\\ninterrupt\\n"}')).toContain('Nothing changed');
  await expect(viewer.frame.locator('h1')).toHaveText('Owl notes');
  await expectUnharmed(viewer, project, saved);

  job = await frozenJob();
  await expect(viewer.alert).toContainText('did not answer in time', { timeout: 20_000 });
  expect(await add(job, VIEW)).toContain('is over');
  await expectUnharmed(viewer, project, saved);
});

test('an agent command gets three clicks as one job, and outlasts kill -9 of the hub', async ({ page, project }) => {
  const body = `console.log('interrupt'); await released(); reply(${JSON.stringify(VIEW)});`;
  const viewer = await withAgent(page, project, body);
  await viewer.inside(() => hint.click());
  for (const id of ['dead', 'count', 'prose']) await viewer.frame.locator(`#${id}`).click();
  await expect(viewer.status).toHaveText('Frozen');
  await project.killHub();
  await expect(viewer.status).toHaveText(/Offline|No agent|Watching/);
  await expectUnharmed(viewer, project);
  const jobs = viewer.agent.turns().map(({ prompt }) => JSON.parse(prompt.trim().split('\n').at(-1)));
  expect(jobs[0].events.map(({ path }) => path.split('#').at(-1))).toEqual(['dead', 'count', 'prose']);

  // The answer to the job that died with the hub is dropped, and the runner takes the next.
  viewer.release();
  await expect(viewer.status).toHaveText('Watching');
  await viewer.frame.locator('#hint').click();
  await expect(viewer.frame.locator('#habits')).toBeFocused();
  expect(project.read(FILE)).toBe(PAGE.replace('Habits</button>', `Habits</button>${VIEW}`));
});

test('a save in between is kept, and the job is issued again', async ({ page, project }) => {
  const viewer = await withAgent(
    page,
    project,
    `console.log('interrupt'); await released(); reply(${JSON.stringify(VIEW)});`,
  );
  await viewer.frame.locator('#name').pressSequentially('Ada');
  await viewer.frame.locator('#hint').click();
  await expect(viewer.status).toHaveText('Frozen');
  project.edit(FILE, '<h1>', '<p id="mine">By hand</p>\n<h1>');
  const edited = project.read(FILE);
  await expect(viewer.frame.locator('#mine')).toBeVisible();
  await expect(viewer.frame.locator('#name')).toHaveValue('Ada');
  await expectUnharmed(viewer, project, edited);
  viewer.release();
  await expect(viewer.frame.locator('#habits')).toBeFocused();
  expect(project.read(FILE)).toBe(edited.replace('Habits</button>', `Habits</button>${VIEW}`));
  const { versions } = await project.api('GET /artifacts/notes/versions');
  expect(versions.map(({ origin }) => origin)).toEqual(['saved', 'edited', 'evolved']);
});

test('a hung agent is stopped, and the frame thaws', async ({ page, project }) => {
  const viewer = await withAgent(page, project, `console.log('interrupt'); await sleep(60_000);`, {
    DEIXIS_JOB_MS: '6000',
  });
  await viewer.frame.locator('#hint').click();
  await expect(viewer.status).toHaveText('Frozen');
  await expect(viewer.status).toHaveText('Failed');
  await expectUnharmed(viewer, project);
  await until(() => !isAlive(viewer.agent.turns()[0].pid));
});

test('the frame thaws when the MCP server dies, and when the hub does', async ({ page, project }) => {
  const viewer = await openArtifact(page, project);
  const freeze = async () => {
    const mcp = await project.mcp();
    await viewer.frame.locator('#hint').click();
    await mcp.text('artifact', {
      action: 'interrupt',
      job: JSON.parse((await mcp.text('watch')).split('\n').at(-1)).id,
    });
    await expect(viewer.status).toHaveText('Frozen');
    return mcp;
  };
  process.kill((await freeze()).pid, 'SIGKILL');
  await expect(viewer.alert).toContainText('went away');
  await expectUnharmed(viewer, project);

  await freeze();
  await project.killHub();
  await expect(viewer.status).toHaveText('Offline');
  await expectUnharmed(viewer, project);
  await project.json(['start']);
  await expect(viewer.status).toHaveText('No agent attached');
  await viewer.frame.locator('#hint').click();
  expect((await nextJob(project)).events).toMatchObject([{ hint: { target: 'habits' } }]);
});

test('"interrupt" inside an answer freezes nothing', async ({ page, project }) => {
  const body = `process.stdout.write('{"decision":"no_change","intent":"No need to\\\\ninterrupt\\\\n"\\n'); await released(); console.log('}');`;
  const viewer = await withAgent(page, project, body);
  await viewer.frame.locator('#hint').click();
  await until(() => viewer.agent.turns().length === 1);
  await expectUnharmed(viewer, project);
  await expect(viewer.status).toHaveText('Asking');
  viewer.release();
  await expect(page.getByRole('status')).toHaveText('Watching No need to interrupt');
});

test('replaced markup keeps what was typed, and a changed script reloads the frame', async ({ page, project }) => {
  const { frame, inside } = await openArtifact(page, project);
  const change = async (answerTo) => {
    await frame.locator('#hint').click();
    const job = await nextJob(project);
    expect(await project.api(`POST /jobs/${job.id}/answer`, answerTo(job))).toMatchObject({ applied: true });
  };
  const refTo = (job, start) => Object.keys(job.refs).find((ref) => job.refs[ref].startsWith(start));
  await frame.locator('#count').click();
  await frame.getByLabel('Question').pressSequentially('why');
  const form = '<form id="ask"><b>New</b><input name="question" aria-label="Question"></form>';
  await change((job) => mutation('replace_outer', refTo(job, '<form'), { html: form }));
  await expect(frame.getByText('New')).toBeVisible();
  await expect(frame.getByLabel('Question')).toHaveValue('why');
  expect(await inside(() => count)).toBe(1);

  const scroll = await inside(() => scrollY);
  await change((job) => mutation('replace_inner', refTo(job, '<script'), { html: 'window.count = 40;' }));
  await expect.poll(() => inside(() => [window.count, scrollY]).catch(String)).toEqual([40, scroll]);
  await expect(frame.getByLabel('Question')).toHaveValue('why');
});
