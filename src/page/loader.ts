// The only script that blocks the page. It does what must come before the page's own scripts, and loads the rest.
import { CHANNEL_PATH, SOCKET_PATH } from '../protocol/constants.ts';
import type { PageConfig } from '../protocol/page-calls.ts';
import { bootOf } from './boot.ts';
import { installBoot } from './install-boot.ts';

/** Supplied by the site that serves this script. */
declare const deixisConfig: PageConfig;

/** A page that gets the client twice runs it once, and a frame is covered by the client of the page around it. */
function isCovered(): boolean {
  try {
    const boot = bootOf(window) ?? bootOf(top ?? window);
    return !!boot && !boot.standIn;
  } catch {
    return false;
  }
}

const script = document.currentScript as HTMLScriptElement | null;
// Gone before the page looks, so that hydration and `:first-child` see the document that the author wrote.
if (script?.dataset.served) script.remove();

if (isCovered()) {
  // Keys pressed in a frame never reach the window around it.
  if (top && top !== window) addEventListener('keydown', (event) => bootOf(top as Window)?.onEvent?.(event), true);
} else {
  const Socket = WebSocket;
  installBoot({
    config: deixisConfig,
    servedAt: Number(script?.dataset.served) || performance.timeOrigin,
    openSocket: () => new Socket(location.origin.replace(/^http/, 'ws') + SOCKET_PATH),
  });
  import(new URL(`${CHANNEL_PATH}main.js`, script?.src || location.href).href).catch(() => {});
}
