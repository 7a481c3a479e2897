import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestProject } from '../support/project.ts';
import { raw, startUpstream } from '../support/upstream.ts';

const STACK = /^\s+at |node:internal/m;
const project = new TestProject();
let taken = '';

beforeAll(async () => {
  project.write({ 'index.html': '<h1>Shop</h1>' });
  taken = String((await startUpstream(project, () => {})).port);
  await project.json(['start']);
});
afterAll(() => project.close());

test.each([
  ['serve nowhere', 1, /no folder or file at .*nowhere\. Check the path/],
  ['status --root nowhere', 1, /no folder or file at .*nowhere\. Check the path/],
  ['serve . --port TAKEN', 1, /Port \d+ is taken\. Name another/],
  ['stop 1', 1, /No site is named 1\. `deixis status`/],
  ['reply 9 --status done', 1, /no note 9\. List them/],
  ['eval 1', 1, /No tab is connected\. Open the site/],
  ['', 2, /Usage: deixis/],
  ['sevre', 2, /Did you mean serve/],
  ['serve', 2, /missing required argument 'target'[\s\S]*--help/],
  ['serve . --prot 1', 2, /Did you mean --port/],
  ['serve . --port eighty', 2, /Give a whole number/],
  ['serve . --port 70000', 2, /port: .*65535/],
  ['serve . --owner-pid 99999999999', 2, /No process has the id/],
  ['status --root index.html', 2, /is not a folder\. Give --root/],
  ['reply 1 --status finished', 2, /progress/],
  ['watch --timeout-ms soon', 2, /timeout/],
  ['watch --as <b>', 2, /use 1-64 letters/],
])('deixis %s exits %i with the cause and the next step', async (line, code, message) => {
  const result = await project.cli(line.replace('TAKEN', taken).split(' ').filter(Boolean));
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(STACK);
});

test.each([
  [{ DEIXIS_PORT: 'TAKEN' }, 1, /Port \d+ is taken\. Set DEIXIS_PORT/],
  [{ DEIXIS_PORT: 'eighty' }, 2, /DEIXIS_PORT is not a port\. Set/],
  [{ DEIXIS_HOST: '0.0.0.0' }, 2, /Set DEIXIS_ALLOW_REMOTE=1/],
  [{ DEIXIS_URL: 'localhost' }, 2, /DEIXIS_URL is not an HTTP URL\. Set/],
  [{ DEIXIS_HOME: 'a-file' }, 1, /Could not write .*a-file.* make the folder writable/],
])('a hub that cannot start with %j says why, in JSON too', async (variables, code, message) => {
  const fresh = new TestProject();
  project.onClose(() => fresh.close());
  writeFileSync(join(fresh.root, 'a-file'), '');
  const env = JSON.parse(JSON.stringify(variables).replace('TAKEN', taken));
  const result = await fresh.cli(['start', '--json'], { env });
  expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(STACK);
  expect(JSON.parse(result.stdout).error).toMatch(message);
});

test.each([
  ['POST /notify', '{"message":', 400, /not JSON.*Send a JSON object/],
  ['POST /notify', '[]', 400, /not a JSON object/],
  ['POST /notify', '{"text":"hi"}', 400, /^message: .*It takes: message, status/],
  ['POST /notes/watch', '{"timeoutMs":"soon"}', 400, /^timeoutMs: /],
  ['POST /notes/1/claim', '{"agent":{}}', 400, /^agent: /],
  ['GET /notes/seven', '', 400, /^id: /],
  ['GET /notes/%E0%A4', '', 400, /percent-encoding/],
  ['GET /notes?status=lost', '', 400, /^status: .*open/],
  ['GET /notes/7', '', 404, /no note 7/],
  ['PUT /notes', '', 404, /GET \/ on the API lists/],
  ['GET /sessions/none/page', '', 404, /no tab none/],
  ['GET /page', '', 503, /No tab is connected/],
])('%s %s gives %i', async (route, body, status, message) => {
  const [method, path] = route.split(' ');
  const answer = await raw(project.apiBase, new URL(project.apiBase).pathname + path, { method, body });
  expect([answer.status, JSON.parse(answer.text)]).toEqual([
    status,
    { error: expect.stringMatching(message), code: expect.any(String) },
  ]);
});

test('what is not HTTP is refused, and the hub stays up', async () => {
  const socket = connect(new URL(project.apiBase).port, '127.0.0.1').end('\x16\x03\x01 hello\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1\.1 400 /);
  expect((await project.api('GET /health')).status).toBe('ok');
});
