// State as a release wrote it, which every later one must open. Add a sample for a new format; never change an old one.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/node.ts';
import { REPO } from '../support/project.ts';
import { scriptedTab } from '../support/sockets.ts';

/** Puts a sample where that release would have left it. The names are worked out here, so that a change to them shows. */
async function install(project, sample) {
  // A first start finds two free ports.
  const { url, apiBase } = await project.serve();
  await project.json(['stop']);
  rmSync(project.env.DEIXIS_HOME, { recursive: true });
  const hash = createHash('sha256').update(project.root).digest('hex');
  const state = join(project.env.DEIXIS_HOME, 'projects', `project-${hash.slice(0, 12)}`);
  project.copy(`test/fixtures/${sample}/project`);
  cpSync(join(REPO, 'test/fixtures', sample, 'state'), state, { recursive: true });
  const blanks = {
    '<root>': project.root,
    '<site>': hash.slice(0, 8),
    '<hub port>': Number(new URL(apiBase).port),
    '<site port>': Number(new URL(url).port),
  };
  for (const name of readdirSync(state, { recursive: true }).filter((each) => each.endsWith('.json'))) {
    const filled = JSON.parse(readFileSync(join(state, name), 'utf8'), (_key, value) => blanks[value] ?? value);
    writeFileSync(join(state, name), JSON.stringify(filled));
  }
  return url;
}

test('the state of 0.1 opens: address, site, notes, pictures, places and artifact', async ({ project }) => {
  const url = await install(project, 'state-0.1');
  expect(await project.json(['start'])).toMatchObject({
    apiBase: expect.stringContaining('/sample/api'),
    sites: [{ url }],
  });
  const notes = [
    { id: 1, status: 'open', comment: 'make it green' },
    { id: 2, status: 'claimed', holder: 'ada' },
    { id: 3, status: 'question', thread: [{ message: 'All of it?' }] },
    { id: 4, status: 'done', check: { verdict: 'changed' } },
  ];
  expect(await project.api('GET /notes')).toMatchObject({ notes });
  expect((await scriptedTab(project, url)).welcome).toMatchObject({ notes });
  expect((await fetch(`${project.apiBase}/notes/4/image?which=after`)).headers.get('content-type')).toBe('image/webp');

  project.edit('index.html', '<h1>', '<nav></nav>\n<h1>');
  project.edit('style.css', '#buy', 'h1 {}\n#buy');
  const { brief } = (await project.api('POST /notes/watch', { agent: 'bob' })).notes[0];
  expect(brief).toMatch(/index\.html:8:1\n.*>Buy<.*\n {2}#buy style\.css:2 /);

  await project.api('POST /artifacts/plan/restore', { version: 1 });
  expect(project.read('.deixis/artifacts/plan.html')).toContain('one');
  expect((await project.cli(['init', 'claude'])).stderr + project.log()).toBe('');
});
