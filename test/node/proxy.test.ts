import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { TestProject } from '../support/project.ts';
import { requireSite } from '../support/sites.ts';
import { raw, rawOpen, sendHtml, startUpstream } from '../support/upstream.ts';

const PAGE = '<!doctype html><head></head><h1>Héllo</h1>';
const LOADER = /<script src="\/__deixis\/client\.js"[^>]*><\/script>/;
const NAVIGATION = { 'sec-fetch-dest': 'document', 'accept-encoding': 'gzip, br' };
const project = new TestProject();
const app = { handle: (_request, response) => response.end(), upstream: undefined, url: '' };

beforeAll(async () => {
  app.upstream = await startUpstream(project, (request, response) => app.handle(request, response));
  app.url = (await project.serve(app.upstream.url)).url;
});
afterAll(() => project.close());

test.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
  ['deflate', deflateSync],
])('an upstream that always sends %s', async (encoding, compress) => {
  const body = compress(PAGE);
  app.handle = ({ url }, response) =>
    response
      .writeHead(200, {
        'content-type': url === '/' ? 'text/html' : 'text/css',
        'content-encoding': encoding,
        'content-length': body.length,
      })
      .end(body);
  const page = await raw(app.url, '/', { headers: NAVIGATION });
  expect(page.text.split(LOADER)).toEqual(['<!doctype html><head>', '</head><h1>Héllo</h1>']);
  expect([page.headers['content-encoding'], page.headers['content-length']]).toEqual([undefined, undefined]);
  expect(await raw(app.url, '/a.css')).toMatchObject({
    bytes: body,
    headers: { 'content-encoding': encoding, 'content-length': `${body.length}` },
  });
});

test.each([
  ['streamed HTML', { 'content-type': 'text/html' }],
  ['streamed, compressed HTML', { 'content-type': 'text/html', 'content-encoding': 'gzip' }],
  ['server-sent events', { 'content-type': 'text/event-stream' }],
])('%s is passed on as it comes, and ends upstream when the reader leaves', async (_, headers) => {
  const left = new Promise((resolve) => {
    app.handle = (_request, response) => {
      response.writeHead(200, headers).on('close', resolve);
      if (!headers['content-encoding']) return response.write(PAGE);
      const gzip = createGzip();
      gzip.pipe(response);
      gzip.write(PAGE);
      gzip.flush();
    };
  });
  const answer = await rawOpen(app.url, '/');
  const [first] = await once(answer, 'data');
  expect(String(first).replace(LOADER, '')).toBe(PAGE);
  answer.destroy();
  await left;
});

test('an event stream that has said nothing yet is already open', async () => {
  app.handle = (_request, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const answer = await rawOpen(app.url, '/');
  expect(answer.headers['content-type']).toBe('text/event-stream');
  answer.destroy();
});

test.each([
  ['a fragment that a script fetches', { 'content-type': 'text/html' }, { 'sec-fetch-dest': 'empty' }],
  [
    'the same over plain HTTP, where browsers name no destination',
    { 'content-type': 'text/html' },
    { 'user-agent': 'Mozilla/5.0', accept: '*/*' },
  ],
  ['an SVG', { 'content-type': 'image/svg+xml' }, NAVIGATION],
  ['a download', { 'content-type': 'text/html', 'content-disposition': 'attachment; filename=a.html' }, NAVIGATION],
])('%s is not injected', async (_, answerHeaders, headers) => {
  app.handle = (_request, response) => response.writeHead(200, answerHeaders).end(PAGE);
  expect((await raw(app.url, '/', { headers })).text).toBe(PAGE);
});

test('304 passes through, but a page is always sent anew', async () => {
  app.handle = ({ headers }, response) =>
    headers['if-none-match'] ? response.writeHead(304, { etag: '"1"' }).end() : sendHtml(response, PAGE);
  const headers = { 'if-none-match': '"1"' };
  expect(await raw(app.url, '/a.js', { headers })).toMatchObject({ status: 304, text: '', headers: { etag: '"1"' } });
  expect((await raw(app.url, '/', { headers: { ...headers, ...NAVIGATION } })).text).toMatch(LOADER);
});

test('a large upload arrives whole, with a length or in chunks', async () => {
  const digest = (bytes) => createHash('sha1').update(bytes).digest('hex');
  app.handle = async (request, response) => response.end(digest(await buffer(request)));
  const body = randomBytes(40 << 20);
  expect((await raw(app.url, '/', { method: 'POST', body })).text).toBe(digest(body));
  expect((await raw(app.url, '/', { method: 'DELETE', body, headers: { 'transfer-encoding': 'chunked' } })).text).toBe(
    digest(body),
  );
});

test('an answer that breaks off is not passed for a whole one', async () => {
  for (const type of ['text/html', 'text/plain']) {
    app.handle = (_request, response) =>
      response.writeHead(200, { 'content-type': type }).write(PAGE, () => response.destroy());
    await expect(raw(app.url, '/')).rejects.toThrow();
  }
});

test("a WebSocket carries bytes both ways, and a foreign Origin meets the app's own check", async () => {
  const { server, url } = app.upstream;
  const sockets = new WebSocketServer({ server, verifyClient: ({ origin }) => origin === url });
  sockets.on('connection', (socket) => socket.on('message', (data) => socket.send(data)));
  const open = (origin) => new WebSocket(app.url.replace('http', 'ws'), { origin });
  const socket = open(new URL(app.url).origin);
  const bytes = randomBytes(1 << 20);
  await once(socket, 'open');
  socket.send(bytes);
  expect(bytes.equals((await once(socket, 'message'))[0])).toBe(true);
  socket.terminate();
  await expect(once(open('http://localhost:1'), 'open')).rejects.toThrow('401');
});

test("the .deixis folder is never served, and our own path inherits no CORS; the app's paths stay its own", async () => {
  app.handle = ({ url }, response) => response.writeHead(200, { 'access-control-allow-origin': '*' }).end(url);
  for (const path of ['/.deixis/artifacts/a.html', '/@fs/p/%2Edeixis/a.html?raw', '/x/..%2f.DEIXIS%5ca.html'])
    expect((await raw(app.url, path)).status, path).toBe(403);
  for (const path of ['/api/health', '//double//slash', '/100%?file=/.deixis/'])
    expect((await raw(app.url, path)).text).toBe(path);
  expect((await raw(app.url, '/__deixis/client.js')).headers['access-control-allow-origin']).toBeUndefined();
  expect((await raw(app.url, '/', { headers: { host: 'rebound.test' } })).status).toBe(403);
});

test('an upstream on ::1 only, and one with a self-signed certificate', async () => {
  const { private: key, cert } = requireSite('selfsigned').generate(undefined, { keySize: 2048 });
  for (const options of [{ host: '::1' }, { tls: { key, cert } }]) {
    const upstream = await startUpstream(
      project,
      (request, response) =>
        request.url === '/'
          ? sendHtml(response, PAGE)
          : response.writeHead(302, { location: `${upstream.url}/` }).end(),
      options,
    );
    const { url } = await project.serve(upstream.url);
    expect((await raw(url, '/')).text).toMatch(LOADER);
    expect((await raw(url, '/old')).headers.location).toBe(url);
  }
});

test('an app that insists on its own name does not redirect for ever', async () => {
  const upstream = await startUpstream(project, ({ headers, url }, response) =>
    `http://${headers.host}` === upstream.url
      ? sendHtml(response, PAGE)
      : response.writeHead(301, { location: upstream.url + url }).end(),
  );
  const { url } = await project.serve(`http://127.0.0.1:${upstream.port}`);
  expect((await raw(url, '/a')).headers).toMatchObject({ location: `${url}a`, 'cache-control': 'no-store' });
  expect((await raw(url, '/a')).text).toMatch(LOADER);
});

test('a policy that names the upstream also names the site', async () => {
  const { port } = app.upstream;
  app.handle = (_request, response) =>
    sendHtml(response, PAGE, { 'content-security-policy': `img-src http://localhost:${port}/img/` });
  expect((await raw(app.url, '/')).headers['content-security-policy']).toBe(
    `img-src http://localhost:${port}/img/ ${app.url}img/`,
  );
});

test('`open` proxies a URL as people write it, comes back with the hub, and stops', async () => {
  const { port } = await startUpstream(project, (_request, response) => sendHtml(response, PAGE));
  const agent = await project.mcp();
  const [url] = (await agent.text('open', { target: `localhost:${port}/admin?tab=1` })).split(' ');
  expect(url).toMatch(/^http:\/\/localhost:\d+\/admin\?tab=1$/);
  await project.killHub();
  await project.json(['start']);
  expect((await raw(url, '/')).text).toMatch(LOADER);
  expect(await agent.text('open', { target: `http://localhost:${port}`, stop: true })).toContain('Stopped');
});

test('what is not a local dev server is refused, with the next step', async () => {
  const refusal = async (...args) => (await project.cli(['serve', ...args, '--background'])).stderr;
  expect(await refusal('http://dev.invalid:3000')).toContain('Use localhost');
  expect(await refusal('ftp://localhost')).toContain('http://localhost:3000');
  expect(await refusal(app.url)).toContain("Give the dev server's own URL");
});
