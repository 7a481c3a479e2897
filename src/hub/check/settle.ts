import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../protocol/errors.ts';
import type { Pulse } from '../../protocol/survey-calls.ts';
import type { Hub } from '../hub.ts';
import type { Tab } from '../tab.ts';

const POLL_MS = 40;
const QUIET_MS = 120;
/** A page that never stops changing is looked at anyway after this long. */
const BUSY_MS = 1500;
/** How long a dev server gets to push an edit by itself. */
const HOT_UPDATE_MS = 2000;
const RELOAD_MS = 6000;
/** A dev server can push an edit within the error of a file's time. */
const CLOCK_SLACK_MS = 15;

export interface Settled {
  tab: Tab;
  pulse: Pulse;
  /** When the page last loaded, or took a hot update. */
  updatedAt: number;
}

/** Waits until `arrived` holds (or `patienceMs` is up) and the page has gone quiet, through any reloads. */
async function settle(
  hub: Hub,
  id: string,
  arrived: (seen: Settled) => boolean | Promise<boolean>,
  patienceMs: number,
): Promise<Settled | undefined> {
  const started = Date.now();
  let last = { sign: '', load: '', since: started, loadedAt: started };
  for (; Date.now() - started < patienceMs + RELOAD_MS; await sleep(POLL_MS)) {
    const tab = hub.tabs.get(id);
    const pulse = await tab?.call('pulse', null, RELOAD_MS).catch((thrown) => {
      if (!hasCode(thrown, 'disconnected', 'timeout')) throw thrown;
    });
    if (!tab || !pulse) continue;
    const now = Date.now();
    const sign = `${pulse.load} ${pulse.activity} ${pulse.loading}`;
    last = {
      sign,
      load: pulse.load,
      since: sign === last.sign ? last.since : now,
      loadedAt: pulse.load === last.load ? last.loadedAt : now,
    };
    const quiet = (!pulse.loading && now - last.since >= QUIET_MS) || now - last.loadedAt >= BUSY_MS;
    const seen = { tab, pulse, updatedAt: now - pulse.sinceHotUpdateMs };
    if (quiet && (now - started >= patienceMs || (await arrived(seen)))) return seen;
  }
  return undefined;
}

export interface SinceClaim {
  /** How the tab was then, if it is the same tab. */
  pulse: Pulse | undefined;
  editedSince(time: number): Promise<boolean>;
}

/** Has a dev server pushed anything into this page since the claim, and since the last edit? */
async function wasUpdated({ pulse, updatedAt }: Settled, { pulse: then, editedSince }: SinceClaim): Promise<boolean> {
  if (!pulse.hasHotClient || !then || (pulse.load === then.load && pulse.hotUpdates <= then.hotUpdates)) return false;
  return !(await editedSince(updatedAt + CLOCK_SLACK_MS));
}

/**
 * Brings a tab to where it shows what its files now produce, and nothing else. Gives the reason if that cannot be
 * done without harm.
 */
export async function bringUpToDate(hub: Hub, first: Tab, claim: SinceClaim): Promise<Settled | { unsure: string }> {
  const lost = { unsure: 'The tab did not come back after its reload.' };
  first.tell('takeOffPreviews', null);
  const before = await first.call('pulse', null).catch(() => undefined);
  // Static sites and artifacts know every file that the page has loaded, so they can say for certain.
  const caughtUp = first.site.content?.refreshNow?.(first, before);
  const settled = caughtUp
    ? await settle(hub, first.id, ({ pulse }) => caughtUp(pulse), RELOAD_MS)
    : await settle(hub, first.id, (seen) => !seen.pulse.hasHotClient || wasUpdated(seen, claim), HOT_UPDATE_MS);
  if (!settled || caughtUp?.(settled.pulse) === false) return lost;
  const { tab, pulse } = settled;
  const current = caughtUp || (await wasUpdated(settled, claim));
  if (current && !pulse.scripted) return settled;
  if (pulse.reloadHarm) {
    const why = pulse.scripted ? 'A script has run in the page' : 'Nothing has brought the edit into the page';
    return { unsure: `${why}, and a reload would ${pulse.reloadHarm}.` };
  }
  tab.tell('refresh', {});
  const reloaded = await settle(hub, tab.id, (seen) => seen.pulse.load !== pulse.load, RELOAD_MS);
  return reloaded && reloaded.pulse.load !== pulse.load ? reloaded : lost;
}
