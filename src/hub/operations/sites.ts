import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { DeixisError } from '../../protocol/errors.ts';
import type { Site } from '../../sites/site.ts';
import { specFor } from '../../sites/site-target.ts';
import { apiBase } from '../../store/address.ts';
import type { Hub } from '../hub.ts';
import { operation } from '../operation.ts';

export interface SiteView {
  url: string;
  kind: string;
  target: string;
  siteDir: string | null;
  allowEval: boolean;
  /** Why it is not listening. */
  down?: string;
}

export function siteView({ url, record, down }: Site): SiteView {
  const { kind, target, allowEval } = record;
  const folder = /\.html?$/i.test(target) ? dirname(target) : target;
  return { url, kind, target, siteDir: kind === 'static' ? folder : null, allowEval, down };
}

export function formatSite({ url, kind, target, allowEval, down }: SiteView): string {
  const what = kind === 'extension' ? 'is enabled in the extension' : `serves ${target}`;
  return `${url} ${what}, eval ${allowEval ? 'on' : 'off'}${down ? `; DOWN: ${down}` : ''}`;
}

/** A site is named by its URL, its port, or what it serves. */
function sitesNamed(hub: Hub, name: string): Site[] {
  let target = name;
  try {
    target = specFor(name, hub.project.root).target;
  } catch {
    // A remote site's own URL, or a path that is gone.
    target = /^https?:/.test(name) && URL.canParse(name) ? new URL(name).origin : resolve(hub.project.root, name);
  }
  const named = hub.sites
    .list()
    .filter(({ record, url }) => [record.target, new URL(url).origin].includes(target) || String(record.port) === name);
  if (named.length === 0)
    throw new DeixisError('not_found', `No site is named ${name}.`, '`deixis status` lists the sites.');
  return named;
}

const target = z.string().min(1).max(4000);

const serve = operation({
  summary: 'Starts a site, or gives the one that already matches.',
  rest: 'POST /sites',
  readOnly: false,
  input: z.object({
    target,
    port: z.number().int().min(0).max(65535).optional(),
    host: z.string().max(255).default('127.0.0.1'),
    allowRemote: z.boolean().default(false),
    allowEval: z.boolean().default(true),
    idleTimeoutMs: z.number().min(0).optional(),
    ownerPid: z.number().int().positive().optional(),
    foreground: z.boolean().default(false).describe("It ends with the caller's link."),
  }),
  async run({ hub, link }, { target, foreground, ...flags }) {
    const site = await hub.sites.open({
      ...flags,
      ...specFor(target, hub.project.root),
      heldUntil: foreground ? link : undefined,
    });
    return { ...siteView(site), apiBase: apiBase(hub.address), pid: process.pid };
  },
});

const stopSite = operation({
  summary: 'Stops a site, named by its URL, its port or what it serves.',
  rest: 'DELETE /sites',
  readOnly: false,
  input: z.object({ target }),
  run({ hub }, input) {
    const sites = sitesNamed(hub, input.target);
    for (const site of sites) hub.sites.close(site);
    return { stopped: sites.map(siteView) };
  },
  text: ({ stopped }) => stopped.map((site) => `Stopped ${site.url} (${site.target}).`).join('\n'),
});

export const siteOperations = {
  serve,
  stopSite,

  open: operation({
    summary:
      'Serve a folder or HTML file, or proxy a local dev server URL, so that the person can point at it. Gives the URL for them to open.',
    tool: { cli: false },
    readOnly: false,
    input: z.object({
      target: target.describe('Path from the project root, or URL'),
      stop: z.boolean().optional().describe('Stop this site'),
    }),
    async run(context, input) {
      if (input.stop) return stopSite.run(context, input);
      // An agent must not get round --no-eval by opening the same thing again, or by stopping it first.
      const wanted = specFor(input.target, context.hub.project.root).target;
      const { sites } = context.hub;
      const running = sites.list().find(({ record, down }) => record.target === wanted && !down);
      if (running) return siteView(running);
      return serve.run(context, serve.input.parse({ ...input, allowEval: sites.allowedEval(wanted) }));
    },
    text: (result, context) =>
      'stopped' in result
        ? (stopSite.text?.(result, context) ?? '')
        : `${formatSite(result)}.\nThe person opens it, presses Alt+P, clicks an element and types. Call watch to get their notes.`,
  }),
};
