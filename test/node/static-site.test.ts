import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestProject } from '../support/project.ts';
import { raw } from '../support/upstream.ts';

const PAGE = '<!doctype html><h1>Page</h1>';
const project = new TestProject();
const site = { url: '' };
const get = (path, headers = {}) => raw(site.url, path, { headers });

beforeAll(async () => {
  project.write({
    'site/index.html': PAGE,
    'site/docs/index.html': PAGE,
    'site/loose/a b%#é.html': PAGE,
    'site/loose/.hidden.html': PAGE,
    'site/part.html': '<li>Part</li>',
    'site/logo.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
    'site/a.wasm': '0123456789',
    'site/a.mjs': '',
    'site/data.json': '"PRIVATE"',
    'site/.env': 'PRIVATE',
    'site/docs/.git/config': 'PRIVATE',
    'site/.deixis/artifacts/a.html': 'PRIVATE',
    'site-two/x': 'PRIVATE',
  });
  symlinkSync(join(project.root, 'site-two'), join(project.root, 'site/out'));
  symlinkSync(join(project.root, 'site/.env'), join(project.root, 'site/env.txt'));
  site.url = (await project.serve('site')).url;
});
afterAll(() => project.close());

test('a page keeps every byte, apart from the client and the stamps', async () => {
  const { text } = await get('/');
  expect(text).toContain('data-deixis-at="site/index.html:1:16@');
  expect(text.replace(/<script src="\/__deixis[^>]*><\/script>| data-deixis-at="[^"]*"/g, '')).toBe(PAGE);
});

test('folders, odd names, types and listings', async () => {
  expect(await get('/docs?a=1')).toMatchObject({ status: 302, headers: { location: '/docs/?a=1' } });
  expect((await get('//docs')).headers.location).toBe('/docs/');
  const links = [...(await get('/loose/')).text.matchAll(/href="\.\/([^"]+)"/g)].map(([, link]) => link);
  expect(links).toEqual(['a%20b%25%23%C3%A9.html']);
  expect((await get(`/loose/${links[0]}`)).text).toContain('>Page</h1>');
  expect((await get('/a.wasm')).headers['content-type']).toBe('application/wasm');
  expect((await get('/a.mjs')).headers['content-type']).toBe('text/javascript');
  expect([(await get('/none')).status, (await get('/100%')).status]).toEqual([404, 400]);
});

test('ranges and revalidation', async () => {
  const part = await get('/a.wasm', { range: 'bytes=2-4' });
  expect(part).toMatchObject({ status: 206, text: '234', headers: { 'content-range': 'bytes 2-4/10' } });
  expect((await get('/a.wasm', { range: 'bytes=-2' })).text).toBe('89');
  expect((await get('/a.wasm', { range: 'bytes=20-' })).status).toBe(416);
  expect((await get('/a.wasm', { 'if-none-match': part.headers.etag })).status).toBe(304);
});

test('a fragment that a script fetches, and an SVG, are sent as they are', async () => {
  expect((await get('/part.html', { 'sec-fetch-dest': 'empty' })).text).toBe('<li>Part</li>');
  expect((await get('/logo.svg', { 'sec-fetch-dest': 'document' })).text).toBe(project.read('site/logo.svg'));
});

test.each([
  '/../site-two/x',
  '/%2e%2e/site-two/x',
  '/..%2fsite-two/x',
  '/..%5csite-two%5cx',
  '/..\\site-two\\x',
  '/out/x',
  '/out/',
  '/.env',
  '/%2eenv',
  '/env.txt',
  '/docs/.git/config',
  '/.deixis/artifacts/a.html',
  '/a.mjs%00',
])('%s is refused', async (path) => {
  const { status, text } = await get(path);
  expect([403, 404]).toContain(status);
  expect(text).not.toContain('PRIVATE');
});

test('a one-file site serves that file, and only web assets beside it', async () => {
  const { url } = await project.serve('site/index.html');
  const statuses = await Promise.all(
    ['/', '/index.html', '/logo.svg', '/data.json', '/part.html', '/docs/'].map(
      async (path) => (await raw(url, path)).status,
    ),
  );
  expect(statuses).toEqual([200, 200, 200, 403, 403, 403]);
});

test('another host needs --allow-remote, and then the key', async () => {
  expect((await get('/', { host: 'other.test' })).status).toBe(403);
  expect(await project.cli(['serve', 'site', '--host', '0.0.0.0', '--background'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--allow-remote'),
  });
  const { stdout, stderr } = await project.cli([
    'serve',
    'site',
    '--host',
    '0.0.0.0',
    '--allow-remote',
    '--background',
    '--json',
  ]);
  expect(stderr).toContain('Warning');
  const { port, search } = new URL(JSON.parse(stdout).url);
  const remote = (path, headers = {}) =>
    raw(`http://127.0.0.1:${port}`, path, { headers: { host: `other.test:${port}`, ...headers } });
  for (const path of ['/', '/?deixis_key=wrong', '/__deixis/client.js']) expect((await remote(path)).status).toBe(403);
  const [cookie] = (await remote(`/${search}`)).headers['set-cookie'][0].split(';');
  expect((await remote('/__deixis/client.js', { cookie })).status).toBe(200);
});
