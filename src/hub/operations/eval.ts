import { Script } from 'node:vm';
import * as z from 'zod';
import { clip } from '../../core/text.ts';
import type { EvalResult } from '../../protocol/drive-calls.ts';
import { DeixisError, hasCode } from '../../protocol/errors.ts';
import { type Context, operation } from '../operation.ts';
import type { Tab } from '../tab.ts';
import { TEXT_BUDGET_BYTES } from './fields.ts';

const MAX_SCRIPT_CHARS = 1_000_000;
const LISTED_SCRIPT_CHARS = 4000;

export const script = z.string().min(1).max(MAX_SCRIPT_CHARS);
export const evalTimeoutMs = z.number().min(1).max(120_000).default(10_000);

/** A lone expression gives its value, as in a console. The text is only parsed here, never run. */
function asBody(js: string): string {
  const returned = `return (${js.replace(/;\s*$/, '')}\n)`;
  try {
    if (/^\s*(return|function|class)\b/.test(js)) return js;
    new Script(`(async () => {${returned}})`);
    return returned;
  } catch {
    return js;
  }
}

async function runIn(tab: Tab, js: string, timeoutMs: number): Promise<EvalResult> {
  const direct = await tab.call('evaluate', { js }, timeoutMs);
  if (!('blocked' in direct)) return direct;
  // An artifact, or a page of the extension's, has no origin of ours to put a module on.
  if (!tab.site.content?.request) {
    const way =
      tab.site.record.kind === 'extension'
        ? ' through the extension. Use `deixis serve <its URL>`, where eval works under any CSP'
        : '. Take the policy out of the artifact';
    return { ok: false, error: `This page's CSP rules out eval${way}.` };
  }
  const module = tab.site.oneUse.offer(`export default async function () {${js}\n}`);
  return (await tab.call('evaluate', { js: '', module }, timeoutMs)) as EvalResult;
}

export async function evaluate(context: Context, js: string, timeoutMs: number): Promise<EvalResult & { tab: string }> {
  const tab = await context.tab();
  if (!tab.site.record.allowEval) {
    throw new DeixisError(
      'eval_off',
      'Eval is off for this site.',
      'Use inspect, screenshot or show, or ask the person to turn it on.',
    );
  }
  const run = { agent: context.agent.name, js: clip(js, LISTED_SCRIPT_CHARS), at: Date.now() };
  tab.site.scripts.add([run]);
  try {
    return { ...(await runIn(tab, asBody(js), timeoutMs)), tab: tab.id };
  } catch (thrown) {
    if (hasCode(thrown, 'timeout'))
      throw new DeixisError(
        'timeout',
        `The script did not finish within ${timeoutMs} ms, and may still be running.`,
        'Raise timeoutMs, or do less.',
      );
    if (!hasCode(thrown, 'disconnected')) throw thrown;
    return {
      ok: false,
      error: 'The page navigated or closed before the script answered. It was not run again.',
      tab: tab.id,
    };
  }
}

export const evalOperations = {
  eval: operation({
    summary:
      'Run JavaScript in the page: a function body that may await. Ask the person first. Helpers: __deixis.previewQuery(css), .describe(css).',
    rest: 'POST /eval',
    tool: { positional: 'js', destructive: true },
    page: true,
    readOnly: false,
    input: z.object({ js: script, timeoutMs: evalTimeoutMs }),
    run: (context, { js, timeoutMs }) => evaluate(context, js, timeoutMs),
    text(outcome, { hub }) {
      const from = hub.tabs.list().length > 1 ? `Tab ${outcome.tab}: ` : '';
      if (!outcome.ok) return { text: from + outcome.error, failed: true };
      const json = Buffer.from(JSON.stringify(outcome.result));
      if (json.length <= TEXT_BUDGET_BYTES) return from + json;
      return `${from}${json.toString('utf8', 0, TEXT_BUDGET_BYTES - 100)}…\n(Cut: the result has ${json.length} bytes. Return less.)`;
    },
  }),
};
