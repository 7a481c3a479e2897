import type { Pulse } from '../../protocol/survey-calls.ts';
import { currentRoute } from '../location.ts';
import { boot } from '../runtime.ts';
import { scripting } from '../scripting.ts';
import { reloadHarm } from './reload-harm.ts';

const HOT_UPDATE = /[?&]t=\d{10}|\.hot-update\.|[?&](_rsc|deixis-reload)=/;
const HOT_CLIENT = /@vite\/client|\/_next\/|\/_nuxt\/|webpack|rspack|livereload|browser-sync/;
/** The check asks many times a second; between checks the page's changes cost nothing. */
const LISTEN_MS = 2000;

let activity = 0;
let hotUpdates = 0;
let hotUpdatedAt = 0;
let deafAt: number | undefined;

new PerformanceObserver((list) => {
  activity++;
  const updates = list.getEntries().filter(({ name }) => HOT_UPDATE.test(name));
  hotUpdates += updates.length;
  hotUpdatedAt = updates.at(-1)?.startTime ?? hotUpdatedAt;
}).observe({ type: 'resource' });

const changes = new MutationObserver(() => activity++);

function hasHotClient(): boolean {
  const loaded = performance.getEntriesByType('resource').some(({ name }) => HOT_CLIENT.test(name));
  return loaded || Object.keys(window).some((name) => /^(webpack|rspack)HotUpdate/.test(name));
}

/** No timer here: a hidden tab's timers are throttled, so the hub does the waiting. */
export function pulse(listen: boolean): Pulse {
  if (listen) {
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    boot.clearTimeout(deafAt);
    deafAt = boot.setTimeout(() => changes.disconnect(), LISTEN_MS);
  }
  const navigation = performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined;
  const sheets = [...document.querySelectorAll<HTMLLinkElement>('link[rel=stylesheet][href*=deixis-reload]')];
  return {
    load: String(performance.timeOrigin),
    route: currentRoute(),
    version: boot.version,
    activity,
    loading:
      document.readyState !== 'complete' || document.fonts.status === 'loading' || sheets.some(({ sheet }) => !sheet),
    status: navigation?.responseStatus ?? 200,
    hasHotClient: hasHotClient(),
    hotUpdates,
    sinceHotUpdateMs: performance.now() - hotUpdatedAt,
    scripted: scripting.ran,
    reloadHarm: reloadHarm(!!navigation?.redirectCount),
  };
}
