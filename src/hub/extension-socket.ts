import { createHmac, randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { RawData, WebSocket } from 'ws';
import * as z from 'zod';
import { isLocal, sameSecret } from '../http/guards.ts';
import { acceptSocket } from '../http/listener.ts';
import { PROTOCOL } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import { EXTENSION_ID, type ExtensionCalls, isLocalOrigin, proofText } from '../protocol/extension-calls.ts';
import { type Handlers, Rpc } from '../protocol/rpc.ts';
import { validate } from '../protocol/validate.ts';
import type { Site } from '../sites/site.ts';
import { readExtensionKey } from '../store/extension-store.ts';
import type { Hub } from './hub.ts';
import { connectPage } from './page-socket.ts';

/** Every use of the socket but a page's is over in a moment. */
const JOIN_WITHIN_MS = 10_000;

const short = z.string().max(300);
const challenge = z.object({ nonce: short });
const proved = z.object({ proof: short });
const about = z.object({ origin: short.refine(isLocalOrigin, 'the extension runs on loopback names only') });

function serveExtension(hub: Hub, key: string, socket: WebSocket): void {
  const deadline = setTimeout(() => socket.terminate(), JOIN_WITHIN_MS);
  const sign = (side: 'hub' | 'extension', nonces: string[]): string =>
    createHmac('sha256', key)
      .update(proofText(side, { project: hub.project.id, port: hub.address.port }, nonces))
      .digest('base64');
  const siteAt = (origin: string): Site | undefined =>
    hub.sites.list().find(({ record }) => record.kind === 'extension' && record.target === origin);
  let expected: string | undefined;
  let trusted = false;

  const handlers: Omit<Handlers<ExtensionCalls>, 'challenge' | 'prove'> = {
    state({ origin }) {
      const site = siteAt(origin);
      const tabs = hub.tabs.list().filter((tab) => tab.site === site);
      return { enabled: !!site, tabs: tabs.length, listeners: hub.queue.listening() };
    },
    async enable({ origin }) {
      if (siteAt(origin)) return;
      await hub.sites.open({
        kind: 'extension',
        target: origin,
        host: '127.0.0.1',
        allowEval: true,
        allowRemote: false,
      });
    },
    disable({ origin }) {
      const site = siteAt(origin);
      if (site) hub.sites.close(site);
    },
    join({ origin }) {
      const site = siteAt(origin);
      if (!site) throw new DeixisError('forbidden', 'This site was stopped.', "Enable it in the extension's popup.");
      clearTimeout(deadline);
      socket.off('message', receive);
      site.closeWith(socket);
      connectPage(hub, site, socket);
    },
  };

  const rpc = new Rpc(
    (text) => socket.send(text),
    (name, input) => {
      if (name === 'challenge' && !expected) {
        const nonce = randomBytes(16).toString('hex');
        const nonces = [validate(challenge, input).nonce, nonce];
        expected = sign('extension', nonces);
        return { nonce, proof: sign('hub', nonces) };
      }
      if (name === 'prove' && expected && sameSecret(validate(proved, input).proof, expected)) {
        trusted = true;
        return { protocol: PROTOCOL };
      }
      if (!trusted || !Object.hasOwn(handlers, name)) return socket.terminate();
      return handlers[name as keyof typeof handlers](validate(about, input));
    },
  );
  const receive = (data: RawData): unknown => rpc.receive(data.toString());
  socket.on('message', receive);
}

/** The Origin keeps pages and other extensions out; the key, other users of this machine. */
export function admitExtension(hub: Hub, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const key = isLocal(request) && request.headers.origin === `chrome-extension://${EXTENSION_ID}` && readExtensionKey();
  if (!key) throw new DeixisError('forbidden', 'This is for the Deixis extension.', 'Get it with `deixis extension`.');
  acceptSocket(request, socket, head, (webSocket) => serveExtension(hub, key, webSocket));
}
