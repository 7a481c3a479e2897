// The only script that blocks the page. It does what must come before the page's own scripts, and loads the rest.
import { CHANNEL_PATH } from '../protocol/constants.ts';
import type { PageConfig } from '../protocol/page-calls.ts';
import { BOOT_KEY, type Boot, bootOf } from './boot.ts';
import { INPUT_EVENTS } from './input-events.ts';
import { tapReports } from './taps.ts';

/** Supplied by the site that serves this script. */
declare const deixisConfig: PageConfig;

/** A page that gets the client twice runs it once, and a frame is covered by the client of the page around it. */
function isCovered(): boolean {
  try {
    return !!(bootOf(window) ?? bootOf(top ?? window));
  } catch {
    return false;
  }
}

const script = document.currentScript as HTMLScriptElement | null;
// Gone before the page looks, so that hydration and `:first-child` see the document that the author wrote.
if (script?.dataset.served) script.remove();

if (!isCovered()) {
  const boot: Boot = {
    config: deixisConfig,
    servedAt: Number(script?.dataset.served) || performance.timeOrigin,
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    requestFrame: requestAnimationFrame.bind(window),
    WebSocket,
    fetch: fetch.bind(window),
    reports: [],
  };
  Object.defineProperty(window, BOOT_KEY, { value: boot });
  // Listeners run in the order in which they were added, so these come before the page's own capture listeners.
  for (const type of INPUT_EVENTS) addEventListener(type, (event) => boot.onEvent?.(event), true);
  tapReports(boot);
  import(new URL(`${CHANNEL_PATH}main.js`, script?.src || location.href).href).catch(() => {});
}
