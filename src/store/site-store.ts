import { join } from 'node:path';
import { JsonFormat } from './files.ts';

/** What a site was asked to be. Two requests that agree on all of it share one site. */
export interface SiteSpec {
  kind: 'static' | 'proxy' | 'plugin' | 'extension';
  /** A real path, or a dev server's origin. */
  target: string;
  /** The path that the site's URL leads to, as it was first asked for. */
  firstPage?: string;
  /** A plugin's site: where its dev server serves the app. */
  appUrl?: string;
  host: string;
  allowEval: boolean;
  idleTimeoutMs?: number;
  ownerPid?: number;
}

export interface SiteRecord extends SiteSpec {
  port: number;
  /** Present when the site may be reached from other machines, which must show it. */
  remoteKey?: string;
  /** It stays when no command holds it, and comes back with the hub. */
  background: boolean;
}

export interface StoredSites {
  /** Sites that ended are kept too, not in the background, so that they get their old port next time. */
  sites: SiteRecord[];
}

const format = new JsonFormat<StoredSites>(
  1,
  ({ sites }) =>
    Array.isArray(sites) &&
    sites.every(
      (site) => typeof site?.target === 'string' && typeof site.host === 'string' && Number.isInteger(site.port),
    ),
);

export function readSites(stateDir: string): SiteRecord[] {
  return format.read(join(stateDir, 'sites.json'))?.sites ?? [];
}

export function writeSites(stateDir: string, sites: SiteRecord[]): void {
  format.update(join(stateDir, 'sites.json'), { sites });
}
