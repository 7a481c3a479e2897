import * as z from 'zod';
import { pathOf } from '../../core/brief.ts';
import { oneLine, quote } from '../../core/text.ts';
import type { ConsoleLine, FailedRequest, PageEvent } from '../../protocol/activity.ts';
import type { Journal } from '../journals.ts';
import { type Context, operation } from '../operation.ts';
import { none, TEXT_BUDGET_BYTES } from './fields.ts';

async function journalOf(context: Context): Promise<Journal> {
  return context.hub.journals.current(await context.tab());
}

/** With `since`, the first ones from there on; without, the latest. */
function readEvents(
  journal: Journal,
  since?: number,
  limit = Number.POSITIVE_INFINITY,
): { events: PageEvent[]; nextSeq: number; dropped: number } {
  const { entries, firstSeq, dropped } = journal.events.read(since);
  const all = entries.map((event, index) => ({ seq: firstSeq + index, ...event }));
  const events = since === undefined ? all.slice(-limit) : all.slice(0, limit);
  return { events, nextSeq: (events.at(-1)?.seq ?? firstSeq - 1) + 1, dropped };
}

export function formatConsoleLine({ type, args }: ConsoleLine): string {
  return `${oneLine(type, 10)} ${quote(args.join(' '), 400)}`;
}

export function formatFailure({ method, url, status }: FailedRequest): string {
  return `${oneLine(method, 10)} ${quote(url, 200)} ${status || 'failed'}`;
}

function formatEvent({ type, tag, text, selector, pageUrl, scrollY }: PageEvent): string {
  if (type === 'navigation') return `navigation to ${pathOf(pageUrl)}`;
  if (type === 'scroll') return `scroll to ${scrollY}`;
  return [oneLine(`${type} ${tag}`, 40), text && quote(text, 40), oneLine(selector, 150)].filter(Boolean).join(' ');
}

/** The newest lines that fit a third of an answer, repeats counted. */
function section(title: string, lines: string[]): string[] {
  const runs: { line: string; count: number }[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last?.line === line) last.count++;
    else runs.push({ line, count: 1 });
  }
  let bytes = 100;
  const from = runs.findLastIndex(({ line }) => {
    bytes += Buffer.byteLength(line) + 12;
    return bytes > TEXT_BUDGET_BYTES / 3;
  });
  const shown = runs.slice(from + 1).map(({ line, count }) => `  ${line}${count > 1 ? ` ×${count}` : ''}`);
  return lines.length > 0 ? [`${title} (${lines.length}${from >= 0 ? '; the latest shown' : ''}):`, ...shown] : [];
}

export const logOperations = {
  events: operation({
    summary:
      "Gives the person's clicks, input, submits, scrolls and navigations; 500 are kept. Pass nextSeq as since to carry on.",
    rest: 'GET /events',
    page: true,
    readOnly: true,
    input: z.object({ since: z.number().int().min(0).optional(), limit: z.number().int().min(1).optional() }),
    run: async (context, { since, limit }) => readEvents(await journalOf(context), since, limit),
  }),

  clearEvents: operation({
    summary: 'Forgets the events so far.',
    rest: 'DELETE /events',
    page: true,
    readOnly: false,
    input: none,
    async run(context) {
      (await journalOf(context)).events.clear();
      return { success: true };
    },
  }),

  console: operation({
    summary: "Gives console calls and uncaught errors, from the page's first script on; 1,000 are kept.",
    rest: 'GET /console',
    page: true,
    readOnly: true,
    input: z.object({ clear: z.boolean().default(false) }),
    async run(context, { clear }) {
      const lines = (await journalOf(context)).console;
      const { entries } = lines.read();
      if (clear) lines.clear();
      return entries;
    },
  }),

  network: operation({
    summary: 'Gives the requests that failed. A status of 0 means no response that the page may see.',
    rest: 'GET /network',
    page: true,
    readOnly: true,
    input: none,
    run: async (context) => (await journalOf(context)).network.read().entries,
  }),

  logs: operation({
    summary: "The person's interactions, the console and failed requests, since you last asked.",
    tool: {},
    page: true,
    readOnly: true,
    input: none,
    async run(context) {
      const journal = await journalOf(context);
      const from = journal.bookmarks.get(context.agent.name);
      journal.bookmarks.set(context.agent.name, journal.end());
      return {
        tab: (await context.tab()).id,
        events: readEvents(journal, from?.events).events,
        console: journal.console.read(from?.console).entries,
        network: journal.network.read(from?.network).entries,
      };
    },
    text({ tab, events, console: lines, network }) {
      const sections = [
        ...section('Interactions', events.map(formatEvent)),
        ...section('Console', lines.map(formatConsoleLine)),
        ...section('Failed requests', network.map(formatFailure)),
      ];
      return sections.length > 0 ? [`Tab ${tab}`, ...sections].join('\n') : `Nothing new in tab ${tab}.`;
    },
  }),
};
