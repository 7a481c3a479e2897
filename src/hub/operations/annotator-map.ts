// The routes of vite-plugin-ai-annotator, so that scripts written for it work once their base URL is ours.

import * as z from 'zod';
import { isSettled, reply } from '../../core/lifecycle.ts';
import type { NoteRecord } from '../../protocol/note.ts';
import type { KeptTarget } from '../../protocol/target.ts';
import { type Context, operation } from '../operation.ts';
import { meantBy } from '../selections.ts';
import { evalTimeoutMs, evaluate, script } from './eval.ts';
import { none } from './fields.ts';
import { citeAll } from './inspect.ts';
import { showOperations } from './show.ts';

const FRAMEWORKS: Record<string, string> = { vue: 'vue', svelte: 'svelte', astro: 'astro', jsx: 'react', tsx: 'react' };

/** The threads of notes that a GET has returned. A note that has been added to since has a new one, still unread. */
const returned = new WeakSet<NoteRecord['thread']>();

async function notesOfTab(context: Context): Promise<NoteRecord[]> {
  const tab = await context.tab();
  return context.hub.notes.shownOn(tab.site.id).filter((note) => note.tab === tab.id && !isSettled(note));
}

export const annotatorOperations = {
  pageContext: operation({ ...showOperations.page, summary: 'The same as GET /page.', rest: 'GET /page-context' }),

  injectJs: operation({
    summary: 'The same as POST /eval, in other words.',
    rest: 'POST /inject-js',
    page: true,
    readOnly: false,
    input: z.object({ code: script, timeoutMs: evalTimeoutMs }),
    async run(context, { code, timeoutMs }) {
      const { ok, ...outcome } = await evaluate(context, code, timeoutMs);
      return { success: ok, ...outcome };
    },
  }),

  feedback: operation({
    summary: "Lists the tab's selected and noted elements.",
    rest: 'GET /feedback',
    page: true,
    readOnly: true,
    input: z.object({ fields: z.string().default('').describe('Any of xpath,attributes,styles,children') }),
    async run(context, { fields }) {
      const tab = await context.tab();
      const notes = await notesOfTab(context);
      const selection = await context.hub.selections.current(tab);
      const noted = notes.flatMap(({ targets, comment }) =>
        targets.map((kept): [KeptTarget, string?] => [kept, comment]),
      );
      const selected = await Promise.all(meantBy(selection));
      const items = [
        ...noted,
        ...selected
          .filter(({ target }) => !noted.some(([kept]) => kept.target.selector === target.selector))
          .map((kept): [KeptTarget, string?] => [kept]),
      ];
      const targets = (
        await citeAll(
          context,
          items.map(([kept]) => kept),
        )
      ).map(({ target }) => target);
      const wants = (field: string): true | undefined => fields.split(/\s*,\s*/).includes(field) || undefined;
      const xpaths =
        wants('xpath') &&
        (await tab.call(
          'xpaths',
          targets.map(({ selector }) => selector),
        ));
      for (const note of notes) returned.add(note.thread);
      return targets.map(({ source, usedAt, ...target }, index) => ({
        index: index + 1,
        tagName: target.tag,
        cssSelector: target.selector,
        textContent: target.text,
        selectedText: target.selectedText,
        comment: items[index]?.[1],
        componentData: source && {
          componentLocation: `${source.file}:${source.line}`,
          componentName: usedAt[0]?.component ?? target.tag,
          framework: FRAMEWORKS[source.file.split('.').at(-1) ?? ''] ?? 'vanilla',
        },
        xpath: xpaths?.[index],
        attributes: wants('attributes') && target.attributes,
        computedStyles: wants('styles') && target.computedStyles,
        children:
          wants('children') && (target.outline ?? []).map(({ tag, name }) => ({ tagName: tag, textContent: name })),
      }));
    },
  }),

  clearFeedback: operation({
    summary:
      'Clears the selections, and marks done the notes that GET /feedback has returned and that no agent holds or has asked about.',
    rest: 'DELETE /feedback',
    page: true,
    readOnly: false,
    input: none,
    async run(context) {
      const read = (await notesOfTab(context)).filter(
        (note) => returned.has(note.thread) && !note.claim && note.status !== 'question',
      );
      const agent = { name: context.agent.name || 'agent', bound: false };
      for (const note of read)
        context.hub.notes.commit(reply({ ...note, unread: false }, agent, 'done', '', Date.now()));
      await showOperations.clearSelections.run(context, {});
      return { success: true, done: read.length };
    },
  }),
};
