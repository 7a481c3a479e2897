import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { EventEmitter } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';

/** Gets a dev server's requests before it does. `pass` hands one on. */
export interface Interceptor {
  request(request: IncomingMessage, response: ServerResponse, pass: () => void): void;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, pass: () => void): void;
}

/** Shared through a global: Next loads its config, and so this module, more than once in a process. */
const INTERCEPTOR = Symbol.for('deixis.interceptor');
type Intercepted = EventEmitter & { [INTERCEPTOR]?: Interceptor | null };

/**
 * Stands before everything that the server runs: base paths, catch-all middleware, CORS, and WebSocket handlers that
 * drop what they do not know. No bundler's own hooks come that early, and Next has none.
 */
export function intercept(server: Intercepted, interceptor: Interceptor, until: AbortSignal): void {
  if (server[INTERCEPTOR] === undefined) {
    const emit = server.emit.bind(server);
    server.emit = (event, ...args) => {
      const current = server[INTERCEPTOR];
      const pass = (): boolean => emit(event, ...args);
      if (current && event === 'request') current.request(args[0], args[1], pass);
      else if (current && event === 'upgrade') current.upgrade(args[0], args[1], args[2], pass);
      else return pass();
      return true;
    };
    // Node emits `upgrade` only on a server that listens for it.
    server.on('upgrade', (_request, socket: Duplex) => server.listenerCount('upgrade') === 1 && socket.destroy());
  }
  server[INTERCEPTOR] = interceptor;
  until.addEventListener('abort', () => {
    if (server[INTERCEPTOR] === interceptor) server[INTERCEPTOR] = null;
  });
}

/** For a dev server that does not hand out its HTTP server: Node names it with each connection and request. */
export function interceptUnclaimed(interceptor: Interceptor, until: AbortSignal): void {
  const onTraffic = (message: unknown): void => {
    const { server } = (message as { socket: { server?: Intercepted } }).socket;
    if (server && !server[INTERCEPTOR] && server.listenerCount('request') > 0) intercept(server, interceptor, until);
  };
  for (const name of ['net.server.socket', 'http.server.request.start']) {
    subscribe(name, onTraffic);
    until.addEventListener('abort', () => unsubscribe(name, onTraffic));
  }
}
