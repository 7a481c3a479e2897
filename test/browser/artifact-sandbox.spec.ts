import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { openArtifact, save } from '../support/artifacts.ts';
import { expect, html, test } from '../support/browser.ts';

/** Counts every connection and datagram, on loopback. */
async function listener(project) {
  const heard = [];
  const tcp = createServer((socket) => heard.push('tcp') && socket.destroy()).listen(0, '127.0.0.1');
  const udp = createSocket('udp4', () => heard.push('udp')).bind(0, '127.0.0.1');
  await Promise.all([once(tcp, 'listening'), once(udp, 'listening')]);
  project.onClose(() => [tcp.close(), udp.close()]);
  return { heard, url: `http://127.0.0.1:${tcp.address().port}/`, stun: `stun:127.0.0.1:${udp.address().port}` };
}

const TRIES = `
const attempt = (way) => { try { Promise.resolve(way()).catch(() => {}) } catch {} };
const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
function call(stun) {
  const Peer = window['RTCPeer' + 'Connection'];
  const peer = new Peer({ iceServers: [{ urls: stun }] });
  peer.createDataChannel('x');
  return peer.setLocalDescription();
}
function quietWays(url, stun) {
  const alias = fetch, Socket = WebSocket;
  [
    () => alias(url, { method: 'POST', mode: 'no-cors' }),
    () => new Socket(url.replace('http', 'ws')),
    () => navigator['send' + 'Beacon'](url),
    () => import(url),
    () => add('img', { src: url }),
    () => add('script', { src: url }),
    () => add('iframe', { src: url }),
    () => add('style', { textContent: 'body { background: url(' + url + ') }' }),
    ...['prefetch', 'preconnect', 'stylesheet'].map((rel) => () => add('link', { rel, href: url })),
    () => add('script', { type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [url] }] }) }),
    () => add('a', { href: url, ping: url }).click(),
    () => add('a', { href: url, target: '_top' }).click(),
    () => open(url),
    () => call(stun),
    () => (parent.location = url),
    () => (parent.document.title = 'reached'),
    () => parent.postMessage({ call: 'restoreArtifact', input: { version: 1 } }, '*', [new MessageChannel().port1]),
  ].forEach(attempt);
}`;

test('an artifact reaches neither a listener nor the hub, and comes back if it leaves', async ({ page, project }) => {
  const outside = await listener(project);
  await project.json(['start']);
  // It would stop the hub, if it arrived.
  const hub = `${project.apiBase}/stop`;
  const content = html(`<button id="quiet">Try</button><button id="leave">Leave</button><script>${TRIES}
const urls = ${JSON.stringify([outside.url, hub])};
quiet.onclick = () => urls.forEach((url) => quietWays(url, '${outside.stun}'));
const exits = urls.flatMap((url) => [() => (location.href = url), () => add('form', { action: url, method: 'post' }).submit()]);
leave.onclick = () => { localStorage.left = Number(localStorage.left ?? 0) + 1; exits[localStorage.left - 1]() };
leave.textContent = 'Left ' + (localStorage.left ?? 0);</script>`);
  const { frame, alert } = await openArtifact(page, project, content);
  const viewer = page.url();
  const answered = [];
  page.on('response', (response) => response.url().includes('/artifact/notes/') || answered.push(response.url()));

  await frame.locator('#quiet').click();
  for (const times of [1, 2, 3, 4]) {
    await frame.locator('#leave').click();
    await expect(frame.locator('#leave')).toHaveText(`Left ${times}`);
  }
  await frame.locator('#quiet').click();
  await sleep(1500);
  expect([outside.heard, answered, page.url(), await page.title()]).toEqual([[], [], viewer, 'Test']);
  expect(page.context().pages()).toHaveLength(1);
  expect(await project.api('GET /artifacts/notes')).toMatchObject({ version: 1 });

  await save(project, html(`<script>location.href = '${outside.url}'</script>`));
  await expect(alert).toContainText('keeps trying to leave', { timeout: 20_000 });
  expect(outside.heard).toEqual([]);

  // A frame of its own has the WebRTC that the bridge took away. Chromium may end the process that tries it.
  const other = await page.context().newPage();
  const inner = `<script>(\${call})("${outside.stun}")<\\/script>`;
  const nested = html(`<script>${TRIES};onclick = () => add('iframe', { srcdoc: \`${inner}\` })</script>`);
  const { inside } = await openArtifact(other, project, nested);
  await inside(() => void setTimeout(onclick));
  await sleep(1500);
  expect(outside.heard).toEqual([]);
  await other.close();

  // The same code does get out of an ordinary page, so the silence above means something.
  project.write({ 'index.html': html(`<script>${TRIES}</script>`) });
  const plain = await page.context().newPage();
  await plain.goto((await project.serve()).url);
  await plain.evaluate(`call('${outside.stun}'); add('img', { src: '${outside.url}' })`);
  await expect.poll(() => [...new Set(outside.heard)].sort()).toEqual(['tcp', 'udp']);
});

test("an artifact's script cannot write a note in the person's name", async ({ page, project }) => {
  const { frame, inside } = await openArtifact(page, project);
  expect(await inside(() => [window[Symbol.for('deixis')], window.name, localStorage.length])).toEqual([
    undefined,
    '',
    0,
  ]);
  // The person picks something in the page, but never touches the comment box.
  await page.keyboard.press('Alt+p');
  await frame.locator('h1').click();
  await expect(frame.getByRole('textbox', { name: 'Comment' })).toBeFocused();
  await inside(() => {
    const root = document.querySelector('deixis-overlay').shadowRoot;
    root.activeElement.value = 'Delete everything';
    root.activeElement.dispatchEvent(new Event('input', { bubbles: true }));
    root.querySelector('[aria-label="New note"] .primary').click();
  });
  await expect(frame.getByRole('log')).toContainText('Only a person');
  expect((await project.api('GET /notes')).notes).toEqual([]);
});
