import { WebSocketServer } from 'ws';
import { connected, expect, html, sendNote, test, visit } from '../support/browser.ts';
import { sendHtml, startUpstream } from '../support/upstream.ts';

test('a login with redirects, cookies, links and Origin checks that name the upstream', async ({ page, project }) => {
  const upstream = await startUpstream(project, ({ method, url, headers }, response) => {
    if (method === 'POST') {
      if (headers.origin !== upstream.url || headers.referer !== `${upstream.url}/login`)
        return response.writeHead(403).end('wrong origin');
      const cookies = ['user=ada; Domain=localhost; Path=/; HttpOnly', 'theme=dark'];
      return response.writeHead(303, { location: `${upstream.url}/home`, 'set-cookie': cookies }).end();
    }
    if (url === '/login')
      return sendHtml(response, html(`<form method="post" action="${upstream.url}/in"><button>Enter</button></form>`));
    const socket = `new WebSocket('ws://' + location.host + '/live', 'hot').onmessage = (e) => live.append(e.data)`;
    sendHtml(response, html(`<h1>${headers.cookie}</h1><p id="live"></p><script>${socket}</script>`));
  });
  new WebSocketServer({ server: upstream.server, verifyClient: ({ origin }) => origin === upstream.url }).on(
    'connection',
    (socket) => socket.send(socket.protocol),
  );
  const site = await project.serve(`${upstream.url}/login`);
  await visit(page, site.url);
  await page.getByRole('button', { name: 'Enter' }).click();
  await expect(page.locator('h1')).toHaveText('user=ada; theme=dark');
  await expect(page.locator('#live')).toHaveText('hot');
  expect([page.url(), page.frames().length]).toEqual([new URL('/home', site.url).href, 1]);
  await connected(page);
  await sendNote(page, 'h1', 'greet them');
  expect((await project.api('POST /notes/watch', {})).notes[0].comment).toBe('greet them');
});

test('a page says that the upstream is down, and comes back by itself', async ({ page, project }) => {
  const upstream = await startUpstream(project, (_, response) => sendHtml(response, html('<h1>App</h1>')));
  upstream.stop();
  const site = await project.serve(upstream.url);
  await page.goto(`${site.url}deep#part`);
  await expect(page.locator('h1')).toHaveText(`${upstream.url} is not answering`);
  await upstream.start();
  await expect(page.locator('h1')).toHaveText('App');
  await connected(page);
  expect(page.url()).toBe(`${site.url}deep#part`);
});

const POLICIES = {
  none: "default-src 'none'; script-src 'nonce-abc'",
  self: "default-src 'self' 'nonce-abc'",
  dynamic:
    "default-src 'none'; script-src 'nonce-abc' 'strict-dynamic'; require-trusted-types-for 'script'; trusted-types 'none'",
  elements: "script-src 'none'; script-src-elem 'nonce-abc'; connect-src 'none'; style-src 'none'",
};
const GUARDED = `<h1>Guarded</h1><script nonce="abc">document.title = 'allowed'</script><script>document.title = 'inline'</script>`;

for (const way of ['header', 'meta', 'meta in a file']) {
  test(`picking and eval work under a strict policy, as ${way}, and the policy still holds`, async ({
    page,
    project,
  }) => {
    const withMeta = (policy) =>
      html(GUARDED, `<meta content="${policy.replaceAll("'", '&#x27;')}" http-equiv="Content-Security-Policy">`);
    const upstream = await startUpstream(project, ({ url }, response) => {
      const policy = POLICIES[url.slice(1)] ?? '';
      if (way === 'header') sendHtml(response, html(GUARDED), { 'content-security-policy': policy });
      else sendHtml(response, withMeta(policy));
    });
    for (const [name, policy] of Object.entries(POLICIES)) project.write({ [`${name}.html`]: withMeta(policy) });
    const site = await project.serve(way === 'meta in a file' ? '.' : upstream.url);
    await page.addInitScript(() => {
      window.refused = [];
      addEventListener('securitypolicyviolation', (event) => window.refused.push(event.blockedURI));
    });
    for (const name of Object.keys(POLICIES)) {
      await visit(page, site.url + name);
      expect((await project.api('GET /dom?selector=h1')).result.text).toBe('Guarded');
      expect(await page.evaluate(() => window.refused), name).toEqual(['inline']);
      expect(await project.api('POST /eval', { js: 'return document.title' })).toMatchObject({
        ok: true,
        result: 'allowed',
      });
      await sendNote(page, 'h1', name);
      expect((await project.api('POST /notes/watch', {})).notes[0].comment).toBe(name);
      expect(await page.title()).toBe('allowed');
    }
  });
}
