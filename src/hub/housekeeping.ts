import { lastGeneration } from '../store/address.ts';
import { rotateLog } from '../store/pruning.ts';
import type { Hub } from './hub.ts';
import { prune } from './pruning.ts';

const IDLE_EXIT_MS = Number(process.env.DEIXIS_IDLE_MS) || 30 * 60_000;
const TICK_MS = 500;
const PRUNE_EVERY_MS = 3600_000;

function isInUse({ tabs, links, queue, notes }: Hub): boolean {
  return (
    tabs.list().length > 0 || queue.watched || notes.held().length > 0 || [...links].some((link) => link.keepAlive)
  );
}

/** Its last site went with its command, its owner or its idle time, and nobody asked for the hub itself. */
function isOrphaned({ sites, links, standalone }: Hub): boolean {
  return sites.lastLapsed && !standalone && links.size === 0;
}

/** Ends what has run out: claims, sites, old notes, and at last the hub itself. */
export function keepHouse(hub: Hub, exit: () => void): void {
  const { stateDir } = hub.project;
  // Each on a timer of its own, so that one which fails on a full disk stops no other.
  setInterval(() => hub.notes.expireClaims(), TICK_MS);
  setInterval(() => hub.sites.sweep((site) => hub.tabs.list().some((tab) => tab.site === site)), TICK_MS);
  setInterval(() => rotateLog(stateDir), TICK_MS);
  setInterval(() => {
    if (isInUse(hub)) hub.lastCallAt = Date.now();
    const idleMs = Date.now() - hub.lastCallAt;
    // Its state was deleted, or it was so long silent that another hub took its place.
    const replaced = lastGeneration(stateDir) !== hub.address.generation;
    if (replaced || idleMs > IDLE_EXIT_MS || (isOrphaned(hub) && idleMs >= TICK_MS)) exit();
  }, TICK_MS);
  setTimeout(() => prune(hub), TICK_MS);
  setInterval(() => prune(hub), PRUNE_EVERY_MS);
}
