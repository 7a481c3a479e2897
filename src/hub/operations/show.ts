import * as z from 'zod';
import { type Cited, describeTargets } from '../../core/brief.ts';
import { plural } from '../../core/plural.ts';
import { DeixisError } from '../../protocol/errors.ts';
import { type Context, operation } from '../operation.ts';
import { meantBy } from '../selections.ts';
import { message, none, selector, waitMs, withinBudget } from './fields.ts';
import { citeAll } from './inspect.ts';

const DEFAULT_ASK_MS = 45_000;
/** The page keeps the time; this only covers a page that has hung. */
const ASK_GRACE_MS = 2000;
const css = z.string().max(1_000_000);

async function askPerson(context: Context, question: string, timeoutMs: number): Promise<Cited[]> {
  const { hub, agent, signal } = context;
  const tab = await context.tab();
  const started = Date.now();
  const withdraw = (): void => tab.tell('endAsk', null);
  signal.addEventListener('abort', withdraw);
  const captures = await tab
    .call('ask', { message: question, agent: agent.name, timeoutMs }, timeoutMs + ASK_GRACE_MS)
    .finally(() => signal.removeEventListener('abort', withdraw));
  if (!captures && Date.now() - started >= timeoutMs - 5) {
    throw new DeixisError(
      'timeout',
      `The person picked nothing within ${timeoutMs} ms.`,
      'Ask again, or go on without.',
    );
  }
  return citeAll(
    context,
    (captures ?? []).map((capture) => hub.selections.resolve(capture, tab)),
  );
}

export const showOperations = {
  page: operation({
    summary: "Describes the tab's page.",
    rest: 'GET /page',
    page: true,
    readOnly: true,
    input: none,
    async run(context) {
      const tab = await context.tab();
      const { url, title, viewport } = await tab.call('pageInfo', null);
      const selectionCount = meantBy(await context.hub.selections.current(tab)).length;
      return {
        url,
        title,
        viewport,
        userAgent: tab.userAgent,
        lastUpdateMs: tab.lastActivity,
        selectionCount,
        isInspecting: tab.picking,
        tab: tab.id,
      };
    },
  }),

  select: operation({
    summary:
      "Selects a selector's matches (the first 100) in place of the selection; or, with mode inspect, turns pick mode on.",
    rest: 'POST /select',
    page: true,
    readOnly: false,
    input: z.object({
      mode: z.enum(['inspect', 'selector']).optional(),
      selector: selector.optional(),
      selectorType: z.enum(['css', 'xpath']).default('css'),
    }),
    async run(context, { mode, selector, selectorType }) {
      if (mode === 'selector' && !selector)
        throw new DeixisError('bad_input', 'There is nothing to select by.', 'Pass `selector`.');
      const tab = await context.tab();
      const count = await tab.call('select', {
        selector: mode === 'inspect' ? undefined : selector,
        type: selectorType,
      });
      tab.picking ||= mode === 'inspect';
      return { success: true, count };
    },
  }),

  clearSelections: operation({
    summary: 'Clears both selections.',
    rest: 'DELETE /selections',
    page: true,
    readOnly: false,
    input: none,
    async run(context) {
      await (await context.tab()).call('clearSelections', null);
      return { success: true, count: 0, selections: [] };
    },
  }),

  injectCss: operation({
    summary: 'Previews CSS in the page, until it is taken off, the page reloads or a check runs.',
    rest: 'POST /inject-css',
    page: true,
    readOnly: false,
    input: z.object({ css }),
    async run(context, input) {
      const rules = await (await context.tab()).call('addCss', {
        agent: context.agent.name,
        css: input.css,
        replace: false,
      });
      return { success: true, rules };
    },
  }),

  removeCss: operation({
    summary: 'Takes previewed CSS off: that of the agent named, or all.',
    rest: 'DELETE /inject-css',
    page: true,
    readOnly: false,
    input: none,
    async run(context) {
      await (await context.tab()).call('removeCss', { agent: context.agent.name || undefined });
      return { success: true };
    },
  }),

  highlight: operation({
    summary: "Lights up a selector's matches, with a message.",
    rest: 'POST /highlight',
    page: true,
    readOnly: false,
    input: z.object({ selector, message: message.optional(), ms: waitMs.optional() }),
    run: async (context, input) => ({
      count: await (await context.tab()).call('highlight', { ...input, agent: context.agent.name }),
    }),
  }),

  ask: operation({
    summary: 'Asks the person to pick. No targets means that they declined.',
    rest: 'POST /ask',
    page: true,
    readOnly: false,
    input: z.object({ message: message.min(1), timeoutMs: waitMs.default(DEFAULT_ASK_MS) }),
    run: async (context, input) => ({
      targets: (await askPerson(context, input.message, input.timeoutMs)).map(({ target }) => target),
    }),
  }),

  show: operation({
    summary:
      "Point back in the page: highlight a selector's matches (gives their count), preview CSS, or ask the person to pick.",
    tool: { positional: 'selector' },
    page: true,
    readOnly: false,
    input: z.object({
      selector: selector.optional(),
      message: message.optional(),
      css: css.optional().describe('"" takes it off'),
      ask: z.boolean().optional().describe('Wait for a pick; message is the question'),
    }),
    async run(context, input) {
      if (Object.values(input).every((value) => value === undefined))
        throw new DeixisError('bad_input', 'There is nothing to show.', 'Pass selector, css or ask.');
      const tab = await context.tab();
      const agent = context.agent.name;
      const rules =
        input.css === undefined ? undefined : await tab.call('addCss', { agent, css: input.css, replace: true });
      const count = input.selector
        ? await tab.call('highlight', { selector: input.selector, message: input.ask ? '' : input.message, agent })
        : undefined;
      if (input.message && !input.selector && !input.ask)
        tab.tell('toast', { message: input.message, status: 'info', agent });
      const picked = input.ask
        ? await askPerson(context, input.message ?? 'Pick the element that you mean.', DEFAULT_ASK_MS)
        : undefined;
      return {
        tab: tab.id,
        rules,
        count,
        targets: picked?.map(({ target }) => target),
        brief: picked && describeTargets(picked),
      };
    },
    text({ tab, rules, count, brief }) {
      const lines = [
        rules !== undefined &&
          (rules > 0
            ? `Previewing ${plural(rules, 'rule')}; no file has changed.`
            : 'No CSS of yours is previewed now.'),
        count !== undefined && `${plural(count, 'element')} matched and lit up.`,
        brief !== undefined && (brief ? `The person picked:\n${brief}` : 'The person declined to pick.'),
      ];
      return withinBudget(`Tab ${tab}: ${lines.filter(Boolean).join(' ') || 'Shown.'}`);
    },
  }),
};
