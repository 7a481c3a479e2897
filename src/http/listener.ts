import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { MAX_MESSAGE_BYTES } from '../protocol/constants.ts';
import { DeixisError, errorBody, hasCode } from '../protocol/errors.ts';
import { refuseUpgrade, sendError } from './respond.ts';

export interface Routes {
  request(request: IncomingMessage, response: ServerResponse): void | Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void | Promise<void>;
}

export interface Listener {
  port: number;
  /** Frees the port and drops every connection, upgraded ones too. */
  close(): void;
}

/** Whatever a route throws becomes an error response: no request can take the process down. */
export async function listen(host: string, port: number, routes: Routes): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ requestTimeout: 0, maxHeaderSize: 256 * 1024 }, async (request, response) => {
    try {
      await routes.request(request, response);
    } catch (thrown) {
      sendError(response, thrown);
    }
  });
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  server.on('upgrade', async (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    try {
      await routes.upgrade(request, socket, head);
    } catch (thrown) {
      refuseUpgrade(socket, thrown);
    }
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (thrown) {
    if (hasCode(thrown, 'EADDRINUSE'))
      throw new DeixisError('port_taken', `Port ${port} is taken.`, 'Name another port, or none to get a free one.');
    throw new DeixisError(
      'bad_input',
      `Cannot listen on ${host}:${port} (${errorBody(thrown).error}).`,
      'Name an address of this machine and a port above 1023.',
    );
  }
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

const webSockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });

export function acceptSocket(
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
  use: (socket: WebSocket) => void,
): void {
  webSockets.handleUpgrade(request, socket, head, (webSocket) => {
    webSocket.on('error', () => webSocket.terminate());
    use(webSocket);
  });
}
