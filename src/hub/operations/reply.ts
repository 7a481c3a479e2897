import * as z from 'zod';
import { assertMayReply, reply } from '../../core/lifecycle.ts';
import { plural } from '../../core/plural.ts';
import { oneLine, quote } from '../../core/text.ts';
import { TOAST_STATUSES, type ToastStatus } from '../../protocol/drive-calls.ts';
import { DeixisError } from '../../protocol/errors.ts';
import { type Check, type Note, REPLY_STATUSES, type ReplyStatus } from '../../protocol/note.ts';
import { runCheck } from '../check/run-check.ts';
import { noteView } from '../note-views.ts';
import { type Context, operation } from '../operation.ts';
import { message, noteId } from './fields.ts';

interface Replied {
  note: Note;
  check?: Check;
  /** The person has written again, so the note stays open. */
  unread?: true;
}

const NEXT_STEP: Record<Note['status'], string> = {
  open: 'is open.',
  claimed: 'shows your progress.',
  question: "shows your question. Call watch: the person's answer reopens it.",
  done: 'is done.',
  dismissed: 'is dismissed.',
};

async function replyTo(
  { hub, agent: caller }: Context,
  id: number,
  status: ReplyStatus,
  text: string,
): Promise<Replied> {
  if (status === 'question' && !text.trim())
    throw new DeixisError('bad_input', 'A question needs words.', 'Pass `message`.');
  const agent = caller.name ? caller : { name: 'agent', bound: false };
  assertMayReply(hub.notes.get(id), agent.name);
  const check = status === 'done' ? await runCheck(hub, id) : undefined;
  // Read again: the check takes a moment, in which the person or another agent may have acted.
  let note = reply(hub.notes.get(id), agent, status, text, Date.now());
  if (check) note = { ...note, check };
  return {
    note: noteView(hub.notes.commit(note), hub.resolver),
    check,
    unread: (note.unread && status !== 'release') || undefined,
  };
}

function formatCheck({ verdict, reason, changes, errors }: Check): string {
  return [
    `Check: ${verdict}.${reason ? ` ${reason}` : ''}`,
    ...changes.map(({ what, before, after }) => `  ${oneLine(what, 60)}: ${quote(before)} → ${quote(after)}`),
    ...errors.map((error) => `  new: ${error}`),
  ].join('\n');
}

const notify = operation({
  summary: 'Shows a toast, in the tab named or else in all.',
  rest: 'POST /notify',
  page: true,
  readOnly: false,
  input: z.object({
    message: message.min(1),
    status: z.enum(TOAST_STATUSES).default('info'),
    tab: z.string().optional(),
  }),
  async run(context, { tab, ...toast }) {
    const tabs = tab ? [await context.tab()] : context.hub.tabs.list();
    for (const each of tabs) each.tell('toast', { ...toast, agent: context.agent.name });
    return { delivered: tabs.length };
  },
});

function isOneOf<T extends string>(choices: readonly T[], value: string): value is T {
  return choices.includes(value as T);
}

export const replyOperations = {
  notify,

  replyToNote: operation({
    summary: 'Answers a note. With done, the answer has the check.',
    rest: 'POST /notes/:id/reply',
    readOnly: false,
    input: z.object({ id: noteId, status: z.enum(REPLY_STATUSES), message: message.default('') }),
    run: (context, input) => replyTo(context, input.id, input.status, input.message),
  }),

  reply: operation({
    summary:
      'Answer a note at its pin in the page. done also checks whether the page changed. With no id: a toast (info, progress, done, error), or release of all your notes.',
    tool: { positional: 'id' },
    readOnly: false,
    input: z.object({
      id: noteId.optional(),
      status: z.enum([...REPLY_STATUSES, 'info', 'error']),
      message: message.optional(),
    }),
    async run(context, { id, status, message = '' }): Promise<Replied | { delivered: number } | { released: number }> {
      if (id && isOneOf(REPLY_STATUSES, status)) return replyTo(context, id, status, message);
      if (id)
        throw new DeixisError(
          'bad_input',
          `${status} is a toast's status.`,
          `For a note use ${REPLY_STATUSES.join(', ')}.`,
        );
      if (status === 'release') {
        const held = context.hub.notes.held(context.agent.name);
        context.hub.notes.release(held);
        return { released: held.length };
      }
      if (isOneOf<ToastStatus>(TOAST_STATUSES, status) && message) return notify.run(context, { status, message });
      throw new DeixisError(
        'bad_input',
        'There is no note id.',
        'Pass `id`; or, for a toast, a message and one of info, progress, done, error.',
      );
    },
    text(result) {
      if ('released' in result) return `Released ${plural(result.released, 'note')}.`;
      if ('delivered' in result) return `Shown in ${plural(result.delivered, 'tab')}.`;
      const { note, check, unread } = result;
      return `Note ${note.id} ${NEXT_STEP[note.status]}${unread ? ' The person has written again: call watch.' : ''}${check ? `\n${formatCheck(check)}` : ''}`;
    },
  }),
};
