// The extension's counterpart of page/loader.ts. It runs in the page's own world, before the page's scripts.
import { bootOf, type PageSocket } from '../page/boot.ts';
import { installBoot } from '../page/install-boot.ts';
import { askToLoadImage, onSignal, signal } from './signals.ts';

/** The page's CSP would stop a real socket to another port; the worker's is not bound by it. */
function openSocket(): PageSocket {
  const over = new AbortController();
  const socket: PageSocket = {
    readyState: WebSocket.CONNECTING,
    onopen: null,
    onmessage: null,
    onclose: null,
    send: (text) => signal('send', text),
    close: () => over.signal.aborted || signal('close', null),
  };
  onSignal(
    'down',
    (down) => {
      if ('data' in down) return socket.onmessage?.(new MessageEvent('message', down));
      Object.assign(socket, { readyState: 'opened' in down ? WebSocket.OPEN : WebSocket.CLOSED });
      if ('opened' in down) return socket.onopen?.(new Event('open'));
      over.abort();
      socket.onclose?.(new CloseEvent('close', { reason: down.closed }));
    },
    { signal: over.signal },
  );
  signal('open', null);
  return socket;
}

const boot = bootOf(window)
  ? undefined
  : installBoot({ config: { project: '' }, openSocket, loadImage: askToLoadImage, standIn: true });

if (boot) {
  onSignal(
    'start',
    ({ project, base }) => {
      const start = (): void => {
        // A client that the page brought knows its project for certain, where our choice may be yesterday's.
        if (bootOf(window) !== boot) return;
        Object.assign(boot, { config: { project }, standIn: false });
        import(`${base}main.js`).catch(() => {});
      };
      if (document.readyState === 'loading') addEventListener('DOMContentLoaded', start, { once: true });
      else start();
    },
    { once: true },
  );
}
