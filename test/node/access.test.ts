// Who may do what. Routes and messages are read from the product's own tables, and what each caller may use is
// written out here, so a new one fails until it is given a place.
import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { operations } from '../../src/hub/operations/index.ts';
import { SOCKET_PATH } from '../../src/protocol/constants.ts';
import { EXTENSION_ID, EXTENSION_PATH, proofText } from '../../src/protocol/extension-calls.ts';
import { fromLink } from '../../src/protocol/link-calls.ts';
import { fromPage } from '../../src/protocol/page-calls.ts';
import { TestProject } from '../support/project.ts';
import { draft, hello, openSocket, pageSocket, scriptedTab } from '../support/sockets.ts';
import { raw } from '../support/upstream.ts';

const AS_PAGE =
  'activity allowsEval answer evict forbidEval getPicture hello openInEditor pins prompt refind scripts select send state';
const MAY_SEND = {
  agent: 'cancel hello run',
  page: AS_PAGE,
  'page before its hello': 'hello',
  'page in a viewer': AS_PAGE,
  extension: 'disable enable join state',
  'extension before its proof': 'challenge',
  'extension that has joined': AS_PAGE,
  dashboard: 'answerAsPerson noteDetail notePicture openArtifact overview removeArtifact',
  'dashboard before its key': 'hello',
  viewer:
    'artifactChanges artifactVersions cancelJob loadArtifact reportInteraction reportResponse restoreArtifact setEvolveMode',
};
const MESSAGES = new Set([
  ...[operations, fromPage, fromLink].flatMap(Object.keys),
  ...Object.values(MAY_SEND).flatMap((names) => names.split(' ')),
  ...['constructor', '__proto__'],
]);
const ROUTES = Object.values(operations).flatMap(({ rest, page }) => {
  const [method, path] = rest?.replace(/:\w+/g, '1').split(' ') ?? [];
  return path ? [path, ...(page ? [`/sessions/none${path}`] : [])].map((each) => [method, each]) : [];
});

const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`;
const ENABLED = 'http://localhost:3000';
/** Reached through this address, a server sees a peer that is not loopback. A machine with no network has none. */
const OWN_ADDRESS = Object.values(networkInterfaces())
  .flat()
  .find(({ internal, family }) => !internal && family === 'IPv4')?.address;

/** 101 if the socket opens, else the status that refused it. */
function upgradeStatus(url, headers) {
  return openSocket(url, { headers }).then(
    ({ socket }) => socket.terminate() ?? 101,
    ({ message }) => Number(/\d{3}$/.exec(message)),
  );
}

describe.each([
  ['on loopback', false],
  ['with remote use allowed', true],
])('%s', (_mode, remote) => {
  const project = new TestProject();
  const at = { hub: '', site: '', viewer: '', frame: '' };
  const keys = { token: '', dashboard: '', viewer: '', frame: '', extension: '', site: 'none' };
  const newTicket = async () => new URL((await project.api('POST /dashboard')).url).hash.slice(1);
  const ownSocket = (path) => openSocket(at.hub + path, { origin: at.hub });
  const then = async (opening, ...calls) => {
    const opened = await opening;
    for (const [name, input] of calls) await opened.call(name, input);
    return opened;
  };
  const dial = () => openSocket(at.hub + EXTENSION_PATH, { origin: EXTENSION_ORIGIN });
  async function extension() {
    const opened = await dial();
    const { nonce } = await opened.call('challenge', { nonce: 'n' });
    const hub = { project: hello(project).project, port: Number(new URL(at.hub).port) };
    const text = proofText('extension', hub, ['n', nonce]);
    return then(opened, ['prove', { proof: createHmac('sha256', keys.extension).update(text).digest('base64') }]);
  }
  const enter = {
    agent: () => openSocket(`${project.apiBase}/link`),
    page: () => scriptedTab(project, at.site),
    'page before its hello': () => pageSocket(at.site),
    'page in a viewer': () => then(ownSocket(`${at.viewer}/page`), ['hello', hello(project)]),
    extension,
    'extension before its proof': dial,
    'extension that has joined': () =>
      then(extension(), ['enable', { origin: ENABLED }], ['join', { origin: ENABLED }], ['hello', hello(project)]),
    dashboard: () => then(ownSocket('/dashboard/socket'), ['hello', { key: keys.dashboard }]),
    'dashboard before its key': () => ownSocket('/dashboard/socket'),
    viewer: () => ownSocket(`${at.viewer}/socket`),
  };

  beforeAll(async () => {
    project.write({ 'index.html': '<h1>Shop</h1>', 'other/index.html': '<h1>Other</h1>' });
    if (remote) Object.assign(project.env, { DEIXIS_HOST: '0.0.0.0', DEIXIS_ALLOW_REMOTE: '1' });
    keys.extension = JSON.parse(readFileSync(join((await project.json(['extension'])).path, 'key.json'))).key;
    const site = new URL((await project.serve('.', ...(remote ? ['--host', '0.0.0.0', '--allow-remote'] : []))).url);
    at.site = `http://127.0.0.1:${site.port}`;
    at.hub = new URL(project.apiBase).origin;
    for (const id of ['mine', 'other']) await project.api(`PUT /artifacts/${id}`, { html: `<!doctype html>${id}` });
    at.viewer = new URL((await project.api('POST /artifacts/mine/open')).url).pathname;
    const viewer = await then(enter.viewer(), ['artifactVersions', {}]);
    at.frame = viewer.told[0].input.view.frameUrl;
    Object.assign(keys, {
      token: project.apiBase.split('/')[3],
      dashboard: (await (await ownSocket('/dashboard/socket')).call('hello', { ticket: await newTicket() })).key,
      viewer: at.viewer.slice(-32),
      frame: at.frame.slice(-32),
      site: site.searchParams.get('deixis_key') ?? 'none',
    });
  });
  afterAll(() => project.close());

  test("every route takes the hub's token and no other key, and no foreign Origin", async () => {
    const { token, ...lesser } = keys;
    const own = `/${token}/api`;
    const bearer = (key) => ({ authorization: `Bearer ${key}` });
    const callers = [
      ['in', own, {}],
      ['in', '/api', bearer(token)],
      [remote ? 'in' : 403, own, { host: 'rebound.test' }],
      [401, '/api', {}],
      [401, '/api', { origin: at.hub, cookie: `token=${token}` }],
      [401, `/${token.slice(0, -1)}/api`, {}],
      ...Object.values(lesser).map((key) => [401, '/api', bearer(key)]),
      ...[at.site, 'null', EXTENSION_ORIGIN].map((origin) => [403, own, { origin }]),
    ];
    for (const [expected, base, headers] of callers) {
      for (const [method, path] of ROUTES) {
        // A body that does not parse shows that a request got in, and keeps it from doing anything.
        const body = method === 'GET' ? '' : '{';
        const sent = { ...headers, 'content-length': body.length };
        const answer = await raw(at.hub, base + path, { method, body, headers: sent });
        const got = [401, 403].includes(answer.status) ? answer.status : 'in';
        expect(got, `${method} ${base}${path} ${JSON.stringify(headers)}`).toBe(expected);
        expect(answer.headers).not.toHaveProperty('access-control-allow-origin');
      }
      expect(await upgradeStatus(`${at.hub}${base}/link`, headers)).toBe(expected === 'in' ? 101 : expected);
    }
    expect((await raw(at.site, `${own}/status`)).status).toBe(404);
  });

  test.each(Object.keys(MAY_SEND))('the %s may send its own messages and no other', async (caller) => {
    let client = await enter[caller]();
    const taken = [];
    for (const name of MESSAGES) {
      // Input that no schema takes: a message that gets as far as its schema would have been served.
      const failure = await client
        .call(name, { id: {}, agent: 1, key: 1, multi: 1, ticket: {} })
        .catch((thrown) => thrown);
      if (failure.code === 'disconnected') client = await enter[caller]();
      else if (failure.code === 'bad_input') taken.push(name);
      else expect(failure.message, name).toMatch(/may not|has not shown its key/);
    }
    expect(taken.sort().join(' ')).toBe(MAY_SEND[caller]);
  });

  test("every page and socket of a browser's checks its Host, Origin and key", async () => {
    const hubPages = [at.viewer, at.frame, '/dashboard', '/assets/viewer.js'];
    const hubSockets = [`${at.viewer}/socket`, `${at.viewer}/page`, '/dashboard/socket'];
    // Each of these has a key of its own, or holds nothing but our code.
    const rebound = remote ? 'in' : 403;
    const doors = [
      ...hubPages.map((path) => [at.hub, path, 'page', undefined, rebound]),
      ...hubSockets.map((path) => [at.hub, path, 'socket', at.hub, rebound]),
      [at.hub, EXTENSION_PATH, 'socket', EXTENSION_ORIGIN, 403],
      [at.site, SOCKET_PATH, 'socket', at.site, 403],
      [at.site, '/__deixis/client.js', 'page', undefined, 403],
    ];
    for (const [base, path, kind, origin, underAnotherName] of doors) {
      const knock = async (headers) => {
        const status =
          kind === 'socket' ? await upgradeStatus(base + path, headers) : (await raw(base, path, { headers })).status;
        return status <= 200 ? 'in' : status;
      };
      const named = origin === EXTENSION_ORIGIN ? origin : 'http://rebound.test';
      const tries = [
        origin ? { origin } : {},
        { host: 'rebound.test', origin: named },
        ...['null', 'http://localhost:1'].map((foreign) => ({ origin: foreign })),
        {},
      ];
      const expected = ['in', underAnotherName, 403, 403, origin ? 403 : 'in'];
      expect(await Promise.all(tries.map(knock)), path).toEqual(expected);
    }
    const borrowed = Object.values(keys).flatMap((key) => [`/view/other/${key}`, `/artifact/other/${key}`]);
    for (const path of ['/view/mine', `/view/mine/${keys.frame}`, ...borrowed])
      expect((await raw(at.hub, path)).status).toBe(401);
    expect(await upgradeStatus(`${at.hub}${at.frame}/page`, { origin: at.hub })).toBe(403);
  });

  test('from another address: nothing, unless remote use is allowed and the key is shown', async () => {
    const outside = (base) => (OWN_ADDRESS ? base.replace('127.0.0.1', OWN_ADDRESS) : base);
    // A peer can write any Host, so where there is an outside address it claims to be local.
    const host = OWN_ADDRESS ? 'localhost' : 'other.test';
    const knock = async (base, path, headers) => {
      const options = { headers: { host, origin: `http://${host}`, ...headers } };
      if (path.endsWith('socket')) return (await upgradeStatus(outside(base) + path, options.headers)) === 101;
      return raw(outside(base), path, options).then(
        ({ status }) => status === 200,
        () => false,
      );
    };
    const cookie = (key) => ({ cookie: `deixis_key_${new URL(at.site).port}=${key}` });
    for (const path of ['/', '/__deixis/client.js', SOCKET_PATH]) {
      const shown = [{}, cookie(keys.token), cookie(keys.site)];
      expect(await Promise.all(shown.map((each) => knock(at.site, path, each))), path).toEqual([false, false, remote]);
    }
    expect(await knock(at.site, SOCKET_PATH, { ...cookie(keys.site), origin: 'http://localhost:1' })).toBe(false);
    expect([await knock(at.hub, '/api/status'), await knock(at.hub, `/${keys.token}/api/status`)]).toEqual([
      false,
      remote,
    ]);
    expect(await upgradeStatus(outside(at.hub) + EXTENSION_PATH, { host, origin: EXTENSION_ORIGIN })).not.toBe(101);
  });

  test("a page reaches only its own site's notes", async () => {
    const owner = await scriptedTab(project, (await project.api('POST /sites', { target: 'other' })).url);
    const stranger = await enter.page();
    const { id, key } = await owner.send('between us');
    await project.api(`POST /notes/${id}/claim`, { agent: 'a' });
    const reaching = {
      answer: { id, key: 'k', action: 'dismiss' },
      getPicture: { id, which: 'before' },
      pins: { ids: [id] },
      send: { drafts: [draft('mine', { key })] },
    };
    const naming = Object.keys(fromPage).filter((name) => fromPage[name].shape?.id ?? fromPage[name].shape?.ids);
    expect(Object.keys(reaching)).toEqual(expect.arrayContaining(naming));
    for (const [name, input] of Object.entries(reaching)) expect(await stranger.outcome(name, input)).toBe('forbidden');
    await stranger.call('evict', { agent: 'a' });
    expect(await project.api(`GET /notes/${id}`)).toMatchObject({ holder: 'a', thread: [] });
    const heard = JSON.stringify([stranger.told, (await enter.page()).welcome]);
    for (const secret of ['between us', keys.token]) expect(heard).not.toContain(secret);
  });

  test('a page can name no file but a source file of the project', async () => {
    const tab = await enter.page();
    const planted = '<h1>PLANTED</h1>';
    project.write({ '.env': planted, 'server.pem': planted, '../outside.html': planted, 'plain.html': planted });
    const promptFor = (file) => {
      const { captures, ...rest } = draft('read');
      return tab.call('prompt', {
        ...rest,
        captures: [{ ...captures[0], clues: { ...captures[0].clues, stamp: `${file}:1:1` } }],
      });
    };
    expect(await promptFor('plain.html')).toContain('PLANTED');
    for (const file of ['.env', 'server.pem', '../outside.html', join(project.scratch, 'outside.html')])
      expect(await promptFor(file), file).not.toContain('PLANTED');
  });

  test('a viewer reaches only its own artifact', async () => {
    expect((await (await enter.viewer()).call('loadArtifact', { id: 'other' })).html).toBe('<!doctype html>mine');
    for (const name of MAY_SEND.viewer.split(' '))
      expect(operations[name].input.shape.id.safeParse('7/').success).toBe(false);
  });

  test("the dashboard's link works once, no other key will do, and it is never shown the token", async () => {
    const ticket = await newTicket();
    await (await ownSocket('/dashboard/socket')).call('hello', { ticket });
    const second = await ownSocket('/dashboard/socket');
    for (const key of [keys.viewer, keys.site]) expect(await second.outcome('hello', { ticket, key })).toBe('no_token');
    expect(JSON.stringify([keys.dashboard, await (await enter.dashboard()).call('overview', {})])).not.toContain(
      keys.token,
    );
  });
});
