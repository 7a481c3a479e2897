import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestProject } from '../support/project.ts';
import { scriptedAgent } from '../support/scripted-agent.ts';

const project = new TestProject();
beforeAll(() => project.json(['start']));
afterAll(() => project.close());

const page = (body, title = 'Plan') => `<!doctype html><title>${title}</title>${body}`;
const artifact = (args, input) => project.cli(['artifact', ...args], { input });
const put = (id, html) => project.api(`PUT /artifacts/${id}`, { html });
const fileOf = (id) => `.deixis/artifacts/${id}.html`;
const versionsOf = async (id) => (await project.api(`GET /artifacts/${id}/versions`)).versions;

test('save, list, load, history, restore and remove', async () => {
  const first = `\ufeff${page('é\r\n')}`;
  await artifact(['save', 'plan', '--stdin', '--label', 'work'], first);
  expect((await artifact(['load', 'plan'])).stdout).toBe(first);
  const sha256 = createHash('sha256').update(first).digest('hex');
  expect((await project.json(['artifact', 'list'])).artifacts).toMatchObject([
    { id: 'plan', title: 'Plan', label: 'work', size: Buffer.byteLength(first), sha256 },
  ]);
  await put('plan', page('two'));
  await artifact(['restore', 'plan', '1']);
  expect(project.read(fileOf('plan'))).toBe(first);
  expect((await artifact(['history', 'plan'])).stdout).toMatch(/^3 .* restored .*\n2 .* saved\n1 .* saved\n$/);

  expect((await artifact(['remove', 'plan'])).code).toBe(2);
  expect(project.read(fileOf('plan'))).toBe(first);
  await artifact(['remove', 'plan', '--yes']);
  expect((await project.request('GET /artifacts/plan/versions')).status).toBe(404);
});

test('what is refused says why, and changes nothing', async () => {
  await put('kept', page('good'));
  const bad = page('\n<script>fetch("/x")</script>');
  expect(await artifact(['save', 'kept', '--stdin'], bad)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('line 2, network'),
  });
  const verdict = await artifact(['validate', '--stdin', '--json'], bad);
  expect([verdict.code, JSON.parse(verdict.stdout)]).toMatchObject([
    1,
    { valid: false, errors: [{ code: 'network', line: 2 }] },
  ]);
  expect((await artifact(['validate', '--stdin'], page('x'.repeat(3 << 20)))).stdout).toContain('too_large');
  expect((await project.request('PUT /artifacts/kept', { html: page('x'.repeat(3 << 20)) })).status).toBe(413);
  for (const id of ['..%2Fout', '.hidden', 'Caps', 'x'.repeat(81)])
    expect((await project.request(`PUT /artifacts/${id}`, { html: page('') })).status).toBeOneOf([400, 413]);
  expect(project.read(fileOf('kept'))).toBe(page('good'));
});

test('racing saves all become versions', async () => {
  await Promise.all(Array.from({ length: 20 }, (_, index) => put('race', page(index))));
  const loads = (await versionsOf('race')).map(({ version }) => project.api(`GET /artifacts/race?version=${version}`));
  const texts = (await Promise.all(loads)).map(({ html }) => html);
  expect(new Set(texts).size).toBe(20);
  expect(project.read(fileOf('race'))).toBe(texts.at(-1));
});

test('files written by hand become versions, whatever their encoding; links are not followed', async () => {
  const legacy = Buffer.from(page('<meta charset="windows-1252">', 'Café'), 'latin1');
  project.write({ [fileOf('hand')]: legacy, 'secret.txt': 'secret' });
  symlinkSync(join(project.root, 'secret.txt'), join(project.root, fileOf('link')));
  expect(await project.api('GET /artifacts/hand')).toMatchObject({ title: 'Café', version: 1 });
  expect((await project.request('GET /artifacts/link')).status).toBe(404);
  await put('link', page(''));
  expect(project.read('secret.txt')).toBe('secret');

  project.write({ [fileOf('hand')]: 'broken' });
  await put('hand', page('saved'));
  expect((await project.api('GET /artifacts/hand?version=2')).html).toBe('broken');
  rmSync(join(project.root, fileOf('hand')));
  await project.api('POST /artifacts/hand/restore', { version: 1 });
  expect(readFileSync(join(project.root, fileOf('hand')))).toEqual(legacy);
});

test('a damaged index is rebuilt with every version', async () => {
  await put('index', page('one'));
  await put('index', page('two'));
  await project.killHub();
  writeFileSync(join(project.stateDir(), 'artifacts/index.versions/index.json'), '{"format":1,"ti');
  expect((await project.json(['artifact', 'list'])).artifacts).toContainEqual(
    expect.objectContaining({ id: 'index', title: 'Plan', version: 2 }),
  );
  expect((await project.api('GET /artifacts/index?version=1')).html).toBe(page('one'));
});

test('generate drafts, reviews once, and retries with the errors', async () => {
  const answers = [
    page('draft'),
    page('<img src="a.png">'),
    `Here:\n\`\`\`html\n${page('<pre>```</pre>')}\n\`\`\`\nEnjoy.`,
  ];
  const agent = scriptedAgent(project, `console.log(${JSON.stringify(answers)}[turn - 1])`);
  project.write({ 'data.csv': 'owls,7' });
  const command = [
    'generate',
    'made',
    '--description',
    'Count birds',
    '--data-file',
    'data.csv',
    '--agent',
    agent.command,
  ];
  expect((await artifact(command)).code).toBe(0);
  expect(project.read(fileOf('made'))).toBe(`${page('<pre>```</pre>')}\n`);
  expect(agent.turns()).toMatchObject([
    { files: [], prompt: expect.stringMatching(/360 px.*Count birds.*owls,7/s) },
    { prompt: expect.stringMatching(/draft.*Review/s) },
    { prompt: expect.stringContaining('line 1, external') },
  ]);
  expect(await artifact(command)).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(agent.turns()).toHaveLength(3);
});

test('generate saves nothing when no answer is valid', async () => {
  const agent = scriptedAgent(project, 'console.log("Sorry")', 'sorry.mjs');
  const { code, stderr } = await artifact(['generate', 'none', '--description', 'x', '--agent', agent.command]);
  expect([code, existsSync(join(project.root, fileOf('none')))]).toEqual([1, false]);
  expect(stderr).toContain('incomplete');
});

test('the MCP tool keeps its answers short, and removes only when told to', async () => {
  const { text, call } = await project.mcp();
  const html = page('é'.repeat(20_000));
  await text('artifact', { action: 'save', id: 'long', html });
  expect(Buffer.byteLength(await text('artifact', { action: 'load', id: 'long' }))).toBeLessThan(8000);
  expect(await text('artifact', { action: 'load', id: 'long', full: true })).toBe(html);
  expect(await text('artifact', { action: 'list' })).toMatch(/^long "Plan" version 1/);
  expect((await call('artifact', { action: 'remove', id: 'long' })).isError).toBe(true);
  expect(await text('artifact', { action: 'remove', id: 'long', yes: true })).toContain('Removed');
});
