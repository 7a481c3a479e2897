import type { IncomingMessage } from 'node:http';
import { assertOwnOrigin, isLocal, isLoopbackName, remoteError, sameSecret } from '../http/guards.ts';
import { acceptSocket, type Routes } from '../http/listener.ts';
import { urlOf } from '../http/respond.ts';
import { PROTOCOL, PROTOCOL_HEADER } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import { EXTENSION_PATH } from '../protocol/extension-calls.ts';
import { Link } from './agent-link.ts';
import type { Hub } from './hub.ts';
import { serveRest } from './rest.ts';
import { SURFACE_PATH } from './surface-keys.ts';

/** The guards of the agents' API, in order. Returns the path under its base. */
function admitAgent(hub: Hub, request: IncomingMessage, url: URL): string {
  assertOwnOrigin(request, { required: false });
  const [matched, inPath, path] = /^(?:\/([^/]+))??\/api(\/.*)?$/.exec(url.pathname) ?? [];
  const token = inPath ?? request.headers.authorization?.replace(/^Bearer +/i, '');
  if (matched && sameSecret(token, hub.address.token)) return path ?? '/';
  throw new DeixisError(
    'no_token',
    'The token is missing or wrong.',
    'Use the apiBase that `deixis status --json` prints.',
  );
}

/** Everything on the hub's own port. `ready` settles once the state is loaded. */
export function hubRoutes(ready: Promise<Hub>): Routes {
  async function admit(request: IncomingMessage): Promise<Hub> {
    const hub = await ready;
    // A hub that was bound beyond loopback on purpose is guarded by its token alone.
    if (isLoopbackName(hub.address.host) && !isLocal(request)) throw remoteError();
    return hub;
  }

  return {
    async request(request, response) {
      const hub = await admit(request);
      const url = urlOf(request);
      response.setHeader(PROTOCOL_HEADER, PROTOCOL);
      if (SURFACE_PATH.test(url.pathname))
        return (await import('./surface-routes.ts')).serveSurface(hub, request, response);
      await serveRest(hub, request, response, admitAgent(hub, request, url), url.searchParams);
    },
    async upgrade(request, socket, head) {
      const hub = await admit(request);
      if (urlOf(request).pathname === EXTENSION_PATH)
        return (await import('./extension-socket.ts')).admitExtension(hub, request, socket, head);
      if (SURFACE_PATH.test(urlOf(request).pathname))
        return (await import('./surface-routes.ts')).upgradeSurface(hub, request, socket, head);
      if (admitAgent(hub, request, urlOf(request)) !== '/link')
        throw new DeixisError('not_found', 'There is no such WebSocket.');
      acceptSocket(request, socket, head, (webSocket) => new Link(hub, webSocket));
    },
  };
}
