import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { operations } from '../../src/hub/operations/index.ts';
import { ACCESS } from '../../src/hub/surface-access.ts';
import { Rpc } from '../../src/protocol/rpc.ts';
import { TestProject } from '../support/project.ts';

const project = new TestProject();
let origin = '';
let viewer = '';
beforeAll(async () => {
  origin = new URL((await project.json(['start'])).apiBase).origin;
  for (const id of ['mine', 'other']) await project.api(`PUT /artifacts/${id}`, { html: `<!doctype html>${id}` });
  viewer = new URL((await project.api('POST /artifacts/mine/open')).url).pathname;
});
afterAll(() => project.close());

async function connect(path, from = origin) {
  const socket = new WebSocket(origin.replace('http', 'ws') + path, { origin: from });
  const told = [];
  const rpc = new Rpc(
    (text) => socket.send(text),
    (_name, input) => told.push(input),
  );
  socket.on('message', (data) => rpc.receive(data.toString()));
  await once(socket, 'open');
  project.onClose(() => socket.terminate());
  const codeOf = (name) =>
    rpc.call(name, {}).then(
      () => 'ok',
      ({ code }) => code,
    );
  return { rpc, told, codeOf };
}

const newTicket = async () => new URL((await project.json(['dashboard'])).url).hash.slice(1);
const enter = {
  viewer: () => connect(`${viewer}/socket`),
  async dashboard() {
    const client = await connect('/dashboard/socket');
    await client.rpc.call('hello', { ticket: await newTicket() });
    return client;
  },
};

test.each(Object.keys(ACCESS))('the %s may call what its list names, and no other operation', async (surface) => {
  const { codeOf } = await enter[surface]();
  const allowed = [];
  for (const name of [...Object.keys(operations), 'constructor'])
    if ((await codeOf(name)) !== 'forbidden') allowed.push(name);
  expect(allowed.sort()).toEqual([...ACCESS[surface]].sort());
});

test('a viewer reaches only its own artifact', async () => {
  const { rpc } = await enter.viewer();
  expect((await rpc.call('loadArtifact', { id: 'other' })).html).toBe('<!doctype html>mine');
  for (const name of ACCESS.viewer) expect(operations[name].input.shape.id.safeParse('7/').success).toBe(false);
});

test("the dashboard's link works once, its key from then on, and it is never shown the token", async () => {
  const ticket = await newTicket();
  const first = await connect('/dashboard/socket');
  for (const name of ACCESS.dashboard) expect(await first.codeOf(name)).toBe('no_token');
  const { key } = await first.rpc.call('hello', { ticket });
  const second = await connect('/dashboard/socket');
  await expect(second.rpc.call('hello', { ticket, key: viewer.slice(-32) })).rejects.toThrow('has been used');
  await second.rpc.call('hello', { key });
  expect(JSON.stringify([key, await second.rpc.call('overview', {})])).not.toContain(project.apiBase.split('/')[3]);
});

test('every page and socket checks its key, Origin and Host', async () => {
  const { rpc, told } = await enter.viewer();
  await rpc.call('artifactVersions', {});
  const frame = told[0].view.frameUrl;
  const status = async (path, headers) =>
    (await once(get(origin + path, { headers }), 'response'))[0].resume().statusCode;
  for (const path of [viewer, frame, '/dashboard', '/assets/viewer.js']) {
    const tries = [{}, { host: 'rebound.test' }, { origin: 'http://localhost:1' }, { origin: 'null' }];
    expect(await Promise.all(tries.map((headers) => status(path, headers)))).toEqual([200, 403, 403, 403]);
  }
  const [viewerKey, frameKey] = [viewer.slice(-32), frame.slice(-32)];
  for (const path of ['/view/mine', `/view/other/${viewerKey}`, `/view/mine/${frameKey}`, `/${viewerKey}/api/status`])
    expect(await status(path)).toBe(401);
  for (const path of [`${viewer}/socket`, `${viewer}/page`, '/dashboard/socket'])
    for (const from of ['null', 'http://localhost:1', '']) await expect(connect(path, from)).rejects.toThrow('403');
  await expect(connect(`${frame}/page`)).rejects.toThrow('403');
});
