// A command that meets the hub of another release.
import { once } from 'node:events';
import { expect } from 'vitest';
import { WebSocketServer } from 'ws';
import { PROTOCOL } from '../../src/protocol/constants.ts';
import { Rpc } from '../../src/protocol/rpc.ts';
import { test } from '../support/node.ts';

/** Takes the place of the project's hub, as one of this protocol number. Gives the operations that it is asked for. */
async function hubOfProtocol(project, protocol) {
  await project.serve();
  await project.killHub();
  const server = new WebSocketServer({ host: '127.0.0.1', port: Number(new URL(project.apiBase).port) });
  const asked = [];
  function stop() {
    server.close();
    for (const socket of server.clients) socket.terminate();
  }
  server.on('connection', (socket) => {
    const rpc = new Rpc(
      (text) => socket.send(text),
      (name, { operation }) => {
        if (name === 'hello') return { protocol, root: project.root, pid: process.pid };
        asked.push(operation);
        if (operation === 'stopHub') setImmediate(stop);
        return {};
      },
    );
    socket.on('message', (data) => rpc.receive(data.toString()));
  });
  project.onClose(stop);
  await once(server, 'listening');
  return asked;
}

test('an older hub is replaced at the same address, but not by a command that only looks', async ({ project }) => {
  const asked = await hubOfProtocol(project, PROTOCOL - 1);
  const { apiBase } = project;
  expect(await project.cli(['status'])).toMatchObject({ code: 1, stderr: expect.stringContaining('`deixis start`') });
  expect(asked).toEqual([]);
  expect(await project.json(['start'])).toMatchObject({ apiBase, sites: [{ kind: 'static' }] });
  expect(asked).toEqual(['stopHub']);
});

test('a newer hub stays, and the command says how to upgrade', async ({ project }) => {
  const asked = await hubOfProtocol(project, PROTOCOL + 1);
  const stderr = expect.stringContaining('Upgrade this command: npm install deixis@latest');
  expect(await project.cli(['start'])).toMatchObject({ code: 1, stderr });
  expect(asked).toEqual([]);
});
