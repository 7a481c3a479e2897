// What agents can do in the page. Loaded with the first such call.

import { addCss, removeCss } from '../page/css-preview.ts';
import { snapshotOf } from '../page/describe.ts';
import { drive } from '../page/drive.ts';
import { evaluate } from '../page/evaluate.ts';
import { find, findOne, queryAll } from '../page/find.ts';
import { picked } from '../page/picked.ts';
import { surveyCalls } from '../page/survey/calls.ts';
import { childrenOf } from '../page/tree.ts';
import { MAX_TARGETS } from '../protocol/constants.ts';
import type { AgentCalls } from '../protocol/drive-calls.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { DriveCalls } from '../protocol/page-calls.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { SurveyCalls } from '../protocol/survey-calls.ts';
import { AgentMarks } from './agent-marks.ts';
import type { Overlay } from './overlay.ts';
import { capturesOf, pickOf } from './selection.ts';

const NOTE_CROP = { margin: 12, maxPx: 1200 };

function xpathOf(element: Element): string {
  const parent = element.parentElement;
  const likes = parent ? childrenOf(parent).filter(({ localName }) => localName === element.localName) : [];
  return `${parent ? xpathOf(parent) : ''}/${element.localName}${likes.length > 1 ? `[${likes.indexOf(element) + 1}]` : ''}`;
}

/** `window.__deixis`, for scripts that `eval` runs. */
function scriptHelpers({ selection }: Overlay, marks: AgentMarks): object {
  return {
    previewQuery(selector: string): number {
      try {
        return queryAll(selector).length;
      } catch {
        return -1;
      }
    },
    highlight(what: string | Iterable<string | Element>, ms?: number): number {
      const matches = (typeof what === 'string' ? [what] : [...what]).flatMap((each) =>
        typeof each === 'string' ? find(each) : each,
      );
      marks.highlight(matches, '', '', ms);
      return matches.length;
    },
    listSelections: () => selection.multi.flatMap(({ element }) => (element ? snapshotOf(element) : [])),
    describe: (selector: string) =>
      find(selector)
        .slice(0, 1)
        .map((element) => snapshotOf(element))[0] ?? null,
  };
}

export function agentCalls(overlay: Overlay): Handlers<DriveCalls & AgentCalls & SurveyCalls> {
  const { selection, channel } = overlay;
  const marks = new AgentMarks(overlay);
  const helpers = scriptHelpers(overlay, marks);

  return {
    ...drive,
    ...surveyCalls,

    evaluate(script) {
      Object.assign(window, { __deixis: helpers, __HLI__: helpers });
      return evaluate(script);
    },

    addCss({ agent, css, replace }) {
      if (replace) removeCss(agent);
      return addCss(agent, css);
    },
    removeCss: ({ agent }) => removeCss(agent),

    async screenshot({ selector, key, quality, crop }) {
      const element = key ? picked.get(key)?.deref() : selector ? findOne(selector) : undefined;
      if (key && !element) throw new DeixisError('not_found', 'The element has left the page.');
      const { takePicture } = await import('../page/picture/take.ts');
      return takePicture({ element, quality, crop: crop ? NOTE_CROP : undefined });
    },

    async select({ selector, type }) {
      if (selector === undefined) {
        if (overlay.mode === 'idle') overlay.enter('picking');
        return 0;
      }
      const matches = find(selector, type);
      const picks = matches.slice(0, MAX_TARGETS).map((match) => pickOf(match));
      await capturesOf(picks);
      // The person's half-written note must keep its own targets.
      if (overlay.mode === 'commenting')
        channel.tell('select', { single: (await picks[0]?.capture) ?? null, multi: await capturesOf(picks) });
      else await selection.set(picks[0], picks);
      marks.highlight(matches, '');
      return matches.length;
    },

    flushSelection: async () => void (await selection.told),

    async clearSelections() {
      if (overlay.mode === 'commenting' && !overlay.composer.isEmpty)
        return channel.tell('select', { single: null, multi: [] });
      if (overlay.mode === 'commenting') overlay.enter('picking');
      await selection.set(undefined);
    },

    highlight({ selector, message, ms, agent }) {
      const matches = find(selector);
      marks.highlight(matches, agent, message, ms);
      return matches.length;
    },

    toast: ({ message, status, agent }) => overlay.toasts.show(message, status, agent),
    ask: ({ message, agent, timeoutMs }) => marks.ask(message, agent, timeoutMs),
    endAsk: () => marks.endAsk(),
    xpaths: (selectors) => selectors.map((selector) => queryAll(selector).map(xpathOf)[0] ?? ''),
  };
}
