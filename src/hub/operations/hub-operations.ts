import { version } from '../../../package.json';
import { pathOf } from '../../core/brief.ts';
import { plural } from '../../core/plural.ts';
import { quote } from '../../core/text.ts';
import type { CatalogEntry } from '../../protocol/catalog.ts';
import { apiBase, markStopped } from '../../store/address.ts';
import { countDamaged } from '../../store/pruning.ts';
import type { Hub } from '../hub.ts';
import { operation } from '../operation.ts';
import type { Tab } from '../tab.ts';
import { catalog } from './catalog.ts';
import { none } from './fields.ts';
import { formatSite, siteView } from './sites.ts';

export interface TabView {
  id: string;
  url: string;
  title: string;
  connectedAt: number;
  lastActivity: number;
}

export function tabView({ id, page, connectedAt, lastActivity }: Tab): TabView {
  return { id, url: page.url, title: page.title, connectedAt, lastActivity };
}

export function formatTab({ id, url, title }: TabView): string {
  return `${id} ${pathOf(url)} ${quote(title, 50)}`;
}

export function agentViews({ links, queue, notes }: Hub): { name: string; listening: boolean; holds: number[] }[] {
  const listeners = queue.listening();
  const connected = [...links].flatMap(({ agent }) => (agent?.bound ? agent.name : []));
  const names = new Set([...listeners, ...connected, ...notes.held().flatMap(({ claim }) => claim?.agent ?? [])]);
  return [...names].map((name) => ({
    name,
    listening: listeners.includes(name),
    holds: notes.held(name).map(({ id }) => id),
  }));
}

export const hubOperations = {
  index: operation({
    summary: 'Lists the operations.',
    rest: 'GET /',
    readOnly: true,
    input: none,
    run: (): { operations: CatalogEntry[] } => ({ operations: catalog().filter(({ rest }) => rest) }),
  }),

  health: operation({
    summary: 'Says that the hub is up, and describes the site last in use.',
    rest: 'GET /health',
    readOnly: true,
    input: none,
    run({ hub }) {
      const site = hub.tabs.list()[0]?.site ?? hub.sites.list().at(-1);
      const { siteDir = null, allowEval = true } = site ? siteView(site) : {};
      return {
        status: 'ok',
        version,
        uptimeMs: Date.now() - hub.startedAt,
        siteDir,
        allowEval,
        tabs: hub.tabs.list().length,
      };
    },
  }),

  sessions: operation({
    summary: 'Lists the connected tabs, the one with the latest human input first.',
    rest: 'GET /sessions',
    readOnly: true,
    input: none,
    run: ({ hub }) => hub.tabs.list().map(tabView),
  }),

  status: operation({
    summary: 'Describes the hub, its sites, tabs and agents.',
    rest: 'GET /status',
    readOnly: true,
    input: none,
    run: ({ hub }) => ({
      running: true,
      root: hub.project.root,
      version,
      pid: process.pid,
      apiBase: apiBase(hub.address),
      sites: hub.sites.list().map(siteView),
      tabs: hub.tabs.list().map(tabView),
      agents: agentViews(hub),
      waiting: hub.notes.open().size,
    }),
    text(status, { hub }) {
      const damaged = countDamaged(hub.project.stateDir);
      const section = (title: string, lines: string[]): string =>
        `${title.padEnd(8)}${lines.join('\n        ') || 'none'}`;
      const agents = status.agents.map(({ name, listening, holds }) =>
        [name, listening ? 'listening' : 'not listening', holds.length > 0 && `holds ${holds.join(', ')}`]
          .filter(Boolean)
          .join(', '),
      );
      return [
        section('Project', [status.root]),
        section('Hub', [`${status.apiBase} (pid ${status.pid})`]),
        section('Sites', status.sites.map(formatSite)),
        section('Tabs', status.tabs.map(formatTab)),
        section('Agents', agents),
        section('Waiting', [plural(status.waiting, 'note')]),
        ...(damaged ? [section('Damaged', [`${plural(damaged, 'file')} set aside in ${hub.project.stateDir}`])] : []),
      ].join('\n');
    },
  }),

  stopHub: operation({
    summary: 'Stops the hub. Notes and background sites come back when it starts again.',
    rest: 'POST /stop',
    readOnly: false,
    input: none,
    run({ hub }) {
      // First, so that it stops even when the mark cannot be written.
      hub.emit('stop');
      markStopped(hub.project.stateDir);
      return { stopped: true };
    },
  }),
};
