import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { SOCKET_PATH } from '../../src/protocol/constants.ts';
import { DeixisError } from '../../src/protocol/errors.ts';
import { Rpc } from '../../src/protocol/rpc.ts';
import { projectAt } from '../../src/store/project.ts';

function notABrowser() {
  throw new DeixisError('not_found', 'This tab is a script.');
}

/** One of the hub's sockets, spoken to directly. `outcome` gives 'ok' or the error's code. */
export async function openSocket(url, options = {}, handle = notABrowser) {
  const socket = new WebSocket(String(url).replace(/^http/, 'ws'), options);
  const told = [];
  const rpc = new Rpc(
    (text) => socket.send(text),
    (name, input) => {
      told.push({ name, input });
      return handle(name, input);
    },
  );
  socket.on('message', (data) => rpc.receive(data.toString())).on('error', () => {});
  const closed = new Promise((resolve) => socket.once('close', resolve));
  closed.then(() => rpc.close('Closed.'));
  await once(socket, 'open');
  const call = (name, input) =>
    socket.readyState === WebSocket.OPEN ? rpc.call(name, input) : Promise.reject(new DeixisError('disconnected', ''));
  const outcome = (name, input) =>
    call(name, input).then(
      () => 'ok',
      ({ code }) => code,
    );
  return { socket, told, closed, call, outcome };
}

export const PAGE = { url: 'http://localhost/', title: 'Test', viewport: { width: 800, height: 600 }, route: 'r' };

export function hello(project, tab = randomUUID().slice(0, 8)) {
  return { tab, project: projectAt(project.root).id, page: PAGE, userAgent: 'script' };
}

export function pageSocket(siteUrl, handle) {
  return openSocket(new URL(SOCKET_PATH, siteUrl), { origin: new URL(siteUrl).origin }, handle);
}

/** A tab with no browser behind it, for tests that need hundreds of notes or messages that no page would send. */
export async function scriptedTab(project, siteUrl, { id = undefined, handle = undefined } = {}) {
  const tab = await pageSocket(siteUrl, handle);
  const welcome = await tab.call('hello', hello(project, id));
  const send = async (...comments) => (await tab.call('send', { drafts: comments.map((each) => draft(each)) }))[0];
  const answer = (note, action, message = '') => tab.call('answer', { id: note, key: randomUUID(), action, message });
  return { ...tab, welcome, send, answer };
}

export function capture(fields = {}, clues = {}) {
  const words = { selector: 'h1', tag: 'h1', id: '', text: 'Shop', role: 'heading', name: 'Shop', landmark: '' };
  const snapshot = {
    ...words,
    kind: 'element',
    timestamp: 0,
    classes: [],
    attributes: {},
    outerHTMLSnippet: '<h1>Shop</h1>',
    boundingRect: { x: 0, y: 0, width: 80, height: 30 },
    computedStyles: {},
    parentChain: [],
    childrenCount: 0,
    pageUrl: PAGE.url,
    pageTitle: PAGE.title,
    locators: [],
    confidence: 'high',
    ...fields,
  };
  return { key: randomUUID(), snapshot, clues: { children: [], private: false, ...clues } };
}

export function draft(comment, fields = {}) {
  return { key: randomUUID(), comment, page: PAGE, captures: [capture()], ...fields };
}
