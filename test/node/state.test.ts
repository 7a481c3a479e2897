import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/node.ts';
import { until } from '../support/project.ts';
import { capture, draft, scriptedTab } from '../support/sockets.ts';

const LONG_AGO = new Date(Date.now() - 31 * 24 * 3600_000);
const WEBP = Buffer.from('RIFF\0\0\0\0WEBP').toString('base64');

const comments = async (project) =>
  (await project.api('GET /notes')).notes.map(({ id, comment }) => `${id} ${comment}`);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/** A stopped project with a file of every kind. */
async function withState(project, ...notes) {
  await project.json(['extension']);
  await project.json(['init', 'claude']);
  const { url } = await project.serve();
  const [, stamp] = /<h1 data-deixis-at="(.*?)"/.exec(await (await fetch(url)).text());
  const tab = await scriptedTab(project, url);
  for (const comment of notes)
    await tab.call('send', { drafts: [draft(comment, { reference: WEBP, captures: [capture({}, { stamp })] })] });
  await project.api('PUT /artifacts/plan', { html: '<!doctype html>one' });
  await project.json(['stop']);
  return { url, at: (...names) => join(project.stateDir(), ...names) };
}

function rewrite(path, fields) {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...fields }));
}

test("state is the user's alone, and every JSON file names its format", async ({ project }) => {
  await withState(project, 'bigger');
  const home = project.env.DEIXIS_HOME;
  expect(statSync(home).mode & 0o777).toBe(0o700);
  const files = [
    ...filesIn(project.stateDir()).map((name) => join(project.stateDir(), name)),
    join(home, 'extension/key.json'),
  ];
  for (const path of files) expect(statSync(path).mode & 0o777, path).toBe(0o600);
  const formats = files.filter((path) => path.endsWith('.json')).map((path) => JSON.parse(readFileSync(path)).format);
  expect(formats).toEqual([1, 1, 1, 1, 1, 1]);
});

test('a file of a newer format is refused, and stays as it is', async ({ project }) => {
  const { at } = await withState(project, 'bigger');
  const readers = [
    [at('hub.1.json'), 'start'],
    [at('sites.json'), 'start'],
    [at('notes/1.json'), 'start'],
    [at('skills.json'), 'init claude'],
    [join(project.env.DEIXIS_HOME, 'extension/key.json'), 'extension'],
    [at('artifacts/plan.versions/index.json'), 'artifact save plan --stdin'],
  ];
  for (const [path, command] of readers) {
    const [today, newer] = [readFileSync(path), '{"format":2,"all":"different"}'];
    writeFileSync(path, newer);
    const result = await project.cli(command.split(' '), { input: '<!doctype html>two' });
    expect(result, path).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/written by a newer Deixis\. Upgrade/),
    });
    expect(readFileSync(path, 'utf8')).toBe(newer);
    writeFileSync(path, today);
  }
  expect(project.read('.deixis/artifacts/plan.html')).toBe('<!doctype html>one');
  expect(await comments(project)).toEqual(['1 bigger']);
}, 60_000);

test('an accepted note is listed, and comes back whole when the person replies', async ({ project }) => {
  const { url } = await project.serve();
  const tab = await scriptedTab(project, url);
  for (const comment of ['first', 'second']) await tab.send(comment);
  await project.api('POST /notes/1/reply', { agent: 'a', status: 'dismissed', message: 'It is so already' });
  const dismissed = await project.api('GET /notes/1');
  await tab.answer(1, 'accept');
  const shown = async () => (await scriptedTab(project, url)).welcome.notes.map(({ id }) => id);
  expect(await shown()).toEqual([2]);
  expect(await comments(project)).toEqual(['1 first', '2 second']);

  await tab.answer(1, 'reply', 'It is not');
  expect(await shown()).toEqual([1, 2]);
  expect(await project.api('GET /notes/1')).toMatchObject({
    status: 'open',
    targets: dismissed.targets,
    thread: [{ message: 'It is so already' }, { message: 'It is not' }],
  });
});

test('a damaged file is set aside and reported, the rest is served, and no id is given twice', async ({ project }) => {
  const { at } = await withState(project, 'whole', 'empty', 'cut', 'no target', 'null');
  writeFileSync(at('notes/2.json'), '');
  writeFileSync(at('notes/3.json'), readFileSync(at('notes/3.json')).subarray(0, 99));
  rewrite(at('notes/4.json'), { targets: [null] });
  writeFileSync(at('notes/5.json'), 'null');
  writeFileSync(at('notes/6.json.123456'), '{"format":1,"id":6');
  rewrite(at('sites.json'), { sites: [null] });
  writeFileSync(at('hub.1.json'), '\0\0\0');

  const { url } = await project.serve();
  await (await scriptedTab(project, url)).send('next');
  expect(await comments(project)).toEqual(['1 whole', '6 next']);
  const aside = filesIn(at()).filter((name) => name.endsWith('.damaged'));
  expect(aside).toHaveLength(6);
  expect((await project.cli(['status'])).stdout).toMatch(/Damaged +6 files set aside in /);
});

test('what is old and finished is pruned; what is open, and artifacts, never', async ({ project }) => {
  const { at, url } = await withState(project, 'open', 'question', 'done', 'recent', 'dismissed', 'last');
  const statuses = ['open', 'question', 'done', 'done', 'dismissed', 'done'];
  for (const [index, status] of statuses.entries())
    rewrite(at(`notes/${index + 1}.json`), { status, updatedAt: index === 3 ? Date.now() : +LONG_AGO });
  const stale = ['versions/0ld.v1', `pictures/shot-${+LONG_AGO}-abc.webp`, 'a.tmp', 'pictures/note-9-after.webp.77'];
  for (const name of stale) writeFileSync(at(name), '');
  for (const name of filesIn(at())) utimesSync(at(name), LONG_AGO, LONG_AGO);
  appendFileSync(at('hub.log'), 'x'.repeat(1_100_000));
  const before = filesIn(at());

  await project.json(['start']);
  await until(() => !existsSync(at('a.tmp')) && existsSync(at('hub.log.old')));
  const gone = [3, 5].flatMap((id) => [`notes/${id}.json`, `pictures/note-${id}-reference.webp`]);
  expect(before.filter((name) => !existsSync(at(name))).sort()).toEqual([...gone, ...stale, 'stopped'].sort());
  expect(await comments(project)).toEqual(['1 open', '2 question', '4 recent', '6 last']);
  expect(project.log()).toBe('');
  project.edit('index.html', '<h1>', '\n\n<h1>');
  expect((await project.api('GET /notes/1')).brief).toContain('index.html:4:1');
  expect((await (await scriptedTab(project, url)).send('new')).id).toBe(7);
});

test('of recent finished notes, the newest 2,000 are kept', async ({ project }) => {
  const { at } = await withState(project, 'open');
  const note = JSON.parse(readFileSync(at('notes/1.json')));
  for (let id = 2; id <= 2010; id++) {
    const done = { ...note, id, key: `k${id}`, status: 'done', updatedAt: note.updatedAt + id };
    writeFileSync(at(`notes/${id}.json`), JSON.stringify(done));
  }
  await project.json(['start']);
  await until(async () => (await project.request('GET /notes/2')).status === 404);
  const kept = [1, 9, 10, 2010].map((id) => existsSync(at(`notes/${id}.json`)));
  expect(kept).toEqual([true, false, true, true]);
});

test('no count of versions makes an artifact lose its first', async ({ project }) => {
  const { at } = await withState(project);
  for (let version = 2; version <= 1200; version++)
    writeFileSync(at(`artifacts/plan.versions/${version}.html`), `<!doctype html>${version}`);
  await project.json(['start']);
  await project.api('PUT /artifacts/plan', { html: '<!doctype html>two' });
  await project.api('POST /artifacts/plan/restore', { version: 1 });
  expect(project.read('.deixis/artifacts/plan.html')).toBe('<!doctype html>one');
});
