import * as z from 'zod';
import { type Cited, describeTargets } from '../../core/brief.ts';
import { clip } from '../../core/text.ts';
import { capture, type KeptTarget, type Target } from '../../protocol/target.ts';
import { validate } from '../../protocol/validate.ts';
import { type Context, operation } from '../operation.ts';
import { marksAt, parsePlace } from '../rendered.ts';
import { meantBy } from '../selections.ts';
import type { Tab } from '../tab.ts';
import { none, selector, withinBudget } from './fields.ts';
import { formatTab, tabView } from './hub-operations.ts';

const INSPECTED_MATCHES = 10;
const described = z.array(capture);

export async function matchTargets(
  context: Context,
  query: string,
  limit: number,
): Promise<{ tab: Tab; count: number; targets: KeptTarget[] }> {
  const tab = await context.tab();
  const place = parsePlace(query);
  const { count, captures } = place
    ? await tab.call('describeMarked', { marks: await marksAt(context.hub.resolver, tab, place), limit })
    : await tab.call('describe', { selector: query, limit });
  // A note can be made of these, and a page's answers deserve no more trust than its messages.
  const checked = validate(described, captures, 'The page gave this answer: reload it.');
  return {
    tab,
    count,
    targets: await Promise.all(checked.map((each) => context.hub.resolver.resolve(each, tab))),
  };
}

export async function citeAll({ hub }: Context, targets: (KeptTarget | Promise<KeptTarget>)[]): Promise<Cited[]> {
  return (await Promise.all(targets)).map((kept) => hub.resolver.cite(kept));
}

async function targetsOf(context: Context, targets: (KeptTarget | Promise<KeptTarget>)[]): Promise<Target[]> {
  return (await citeAll(context, targets)).map(({ target }) => target);
}

export const inspectOperations = {
  selection: operation({
    summary: 'Gives the selected target, or null.',
    rest: 'GET /selection',
    page: true,
    readOnly: true,
    input: none,
    async run(context) {
      const { single } = await context.hub.selections.current(await context.tab());
      return single && (await targetsOf(context, [single]))[0];
    },
  }),

  selectionHistory: operation({
    summary: 'Gives the last selections, newest first; 50 are kept.',
    rest: 'GET /selection/history',
    page: true,
    readOnly: true,
    input: z.object({ limit: z.number().int().min(0).optional() }),
    async run(context, { limit }) {
      return {
        history: await targetsOf(
          context,
          (await context.hub.selections.current(await context.tab())).history.slice(0, limit).map(({ kept }) => kept),
        ),
      };
    },
  }),

  selections: operation({
    summary: 'Gives the multi-selection.',
    rest: 'GET /selections',
    page: true,
    readOnly: true,
    input: none,
    async run(context) {
      const selections = await targetsOf(context, (await context.hub.selections.current(await context.tab())).multi);
      return { count: selections.length, selections };
    },
  }),

  dom: operation({
    summary: "Gives the target of a selector's first match, or null. Works with eval off.",
    rest: 'GET /dom',
    page: true,
    readOnly: true,
    input: z.object({ selector }),
    async run(context, input) {
      const { targets } = await matchTargets(context, input.selector, 1);
      return { ok: true, result: (await targetsOf(context, targets))[0] ?? null };
    },
  }),

  inspect: operation({
    summary:
      'Get the source and CSS rules of what the person has selected in their page ("this"), and the tabs; or of what a selector matches or a file:line renders.',
    tool: { positional: 'selector' },
    page: true,
    readOnly: true,
    input: z.object({
      selector: selector.optional().describe('CSS (" >>> " crosses a shadow root or frame), or file:line'),
    }),
    async run(context, input) {
      const tab = await context.tab();
      const selected = meantBy(await context.hub.selections.current(tab));
      const { count, targets } = input.selector
        ? await matchTargets(context, input.selector, INSPECTED_MATCHES)
        : { count: selected.length, targets: selected };
      const cited = await citeAll(context, targets);
      const tabs = context.hub.tabs.list().map(tabView);
      return {
        tab: tab.id,
        selector: input.selector,
        count,
        targets: cited.map(({ target }) => target),
        brief: describeTargets(cited),
        tabs,
      };
    },
    text({ tab, selector: query, count, targets, brief, tabs }) {
      const shown = count > targets.length ? `, the first ${targets.length}` : '';
      const empty = query
        ? `Nothing matches in tab ${tab}.`
        : `Nothing is selected in tab ${tab}. The person presses Alt+P and clicks.`;
      const heading = `${query ? 'Matches' : 'Selected'} in tab ${tab} (${count}${shown}):`;
      const footer = query ? [] : [`Tabs: ${clip(tabs.map(formatTab).join('; '), 1000)}`];
      return [withinBudget(count > 0 ? `${heading}\n${brief}` : empty, footer.join()), ...footer].join('\n');
    },
  }),
};
