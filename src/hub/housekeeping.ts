import { lastGeneration } from '../store/address.ts';
import type { Hub } from './hub.ts';

const IDLE_EXIT_MS = Number(process.env.DEIXIS_IDLE_MS) || 30 * 60_000;
const TICK_MS = 500;

function isInUse({ tabs, links, queue, notes }: Hub): boolean {
  return (
    tabs.list().length > 0 || queue.watched || notes.held().length > 0 || [...links].some((link) => link.keepAlive)
  );
}

/** Ends what has run out: claims, sites, and at last the hub itself. */
export function keepHouse(hub: Hub, exit: () => void): void {
  let sitesJustEnded = false;
  setInterval(() => {
    hub.notes.expireClaims();
    sitesJustEnded ||= hub.sites.sweep((site) => hub.tabs.list().some((tab) => tab.site === site)) > 0;
    if (isInUse(hub)) hub.lastCallAt = Date.now();
    // A hub whose last site went with its owner or its idle time has nothing left to wait for.
    const orphaned = sitesJustEnded && hub.sites.list().length === 0;
    sitesJustEnded = orphaned;
    const idleMs = Date.now() - hub.lastCallAt;
    // Its state was deleted, or it was so long silent that another hub took its place.
    const replaced = lastGeneration(hub.project.stateDir) !== hub.address.generation;
    if (replaced || idleMs > IDLE_EXIT_MS || (orphaned && idleMs >= TICK_MS && hub.links.size === 0)) exit();
  }, TICK_MS);
}
