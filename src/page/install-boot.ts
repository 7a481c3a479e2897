import { BOOT_KEY, type Boot } from './boot.ts';
import { ASTRO_ATTRIBUTES } from './components/astro-attributes.ts';
import { INPUT_EVENTS } from './input-events.ts';
import { tapReports } from './taps.ts';

/** What must come before the page's own scripts. Each way in says how its messages travel. */
export function installBoot(wayIn: Pick<Boot, 'config' | 'openSocket'> & Partial<Boot>): Boot {
  const boot: Boot = {
    servedAt: performance.timeOrigin,
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    requestFrame: requestAnimationFrame.bind(window),
    removed: new WeakMap(),
    fetch: fetch.bind(window),
    reports: [],
    ...wayIn,
  };
  Object.defineProperty(window, BOOT_KEY, { value: boot, configurable: true });
  // Listeners run in the order in which they were added, so these come before the page's own capture listeners.
  for (const type of INPUT_EVENTS) addEventListener(type, (event) => boot.onEvent?.(event), true);
  tapReports(boot);
  new MutationObserver((changes) => {
    for (const { target, attributeName, oldValue } of changes)
      boot.removed.set(target, { ...boot.removed.get(target), [attributeName as string]: oldValue });
  }).observe(document, { subtree: true, attributeOldValue: true, attributeFilter: ASTRO_ATTRIBUTES });
  return boot;
}
