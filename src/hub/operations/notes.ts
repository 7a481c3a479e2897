import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { formatPlace, pathOf, subject } from '../../core/brief.ts';
import { claim, isSettled } from '../../core/lifecycle.ts';
import { oneLine, quote } from '../../core/text.ts';
import { DeixisError } from '../../protocol/errors.ts';
import { NOTE_STATUSES, type Note, type NoteRecord, type NoteStatus } from '../../protocol/note.ts';
import { tabShowing } from '../check/evidence.ts';
import { soughtOf } from '../check/finder.ts';
import type { Hub } from '../hub.ts';
import { noteView, noteViews } from '../note-views.ts';
import type { NoteHead } from '../notes.ts';
import { type Context, operation } from '../operation.ts';
import { linesThatFit, message, noteId, selector } from './fields.ts';
import { matchTargets } from './inspect.ts';

const LISTED_AS_TEXT = 25;
const status = z.enum(NOTE_STATUSES).optional();

function withStatus({ notes }: Hub, wanted: NoteStatus | undefined): NoteHead[] {
  return notes.heads().filter((note) => !wanted || note.status === wanted);
}

function take({ hub, agent }: Context, note: NoteRecord, takeOver: boolean): Note {
  if (!agent.name) throw new DeixisError('bad_input', 'A claim needs a name.', 'Pass `agent`.');
  return noteView(hub.notes.commit(claim(note, agent, Date.now(), takeOver)), hub.resolver);
}

function stateOf({ status, holder }: Note): string {
  return holder ? `${status} by ${holder}` : status;
}

function summaryLine(note: Note): string {
  const [target] = note.targets;
  const written = target?.source?.via === 'ancestor' ? target.usedAt[0] : target?.source;
  const place = written ? ` ${formatPlace(written)}` : '';
  const where = oneLine(`${pathOf(note.page.url)} ${target ? subject(target) : ''}${place}`, 170);
  return `${note.id} [${stateOf(note)}] asks ${quote(note.comment, 80)} on ${where}`;
}

export const noteOperations = {
  listNotes: operation({
    summary: 'Lists the notes, oldest first.',
    rest: 'GET /notes',
    readOnly: true,
    input: z.object({ status }),
    run: ({ hub }, input) => ({ notes: noteViews(hub.notes.inFull(withStatus(hub, input.status)), hub.resolver) }),
  }),

  getNote: operation({
    summary: 'Gives one note.',
    rest: 'GET /notes/:id',
    readOnly: true,
    input: z.object({ id: noteId }),
    run: ({ hub }, { id }) => noteView(hub.notes.get(id), hub.resolver),
  }),

  createNote: operation({
    summary: 'Makes a note on the first match of a selector, as a person would.',
    rest: 'POST /notes',
    page: true,
    readOnly: false,
    input: z.object({ comment: message.min(1), selector }),
    async run(context, input) {
      const { hub } = context;
      const { tab, targets } = await matchTargets(context, input.selector, 1);
      if (targets.length === 0)
        throw new DeixisError(
          'not_found',
          `Nothing matches ${input.selector} in tab ${tab.id}.`,
          'Check the selector.',
        );
      // As at a person's click, so that an edit right after the answer is not taken for how the target was.
      await hub.evidence.anchor(
        tab,
        targets.map(({ key }) => key),
      );
      const fields = {
        key: randomUUID(),
        comment: input.comment,
        site: tab.site.id,
        tab: tab.id,
        page: tab.page,
        targets,
      };
      return noteView(hub.notes.add([fields])[0] as NoteRecord, hub.resolver);
    },
  }),

  locateNote: operation({
    summary: "Finds a note's targets in the page as it is now.",
    rest: 'GET /notes/:id/locate',
    page: true,
    readOnly: true,
    input: z.object({ id: noteId, tab: z.string().optional() }),
    async run(context, input) {
      const { hub } = context;
      const note = await hub.evidence.anchored(hub.notes.get(input.id));
      const tab = input.tab ? await context.tab() : await tabShowing(hub, note);
      if (!tab) throw new DeixisError('no_tab', `No tab is on the page of note ${note.id}.`, `Open ${note.page.url}.`);
      const { sightings } = await hub.finder.find(tab, soughtOf(note));
      return { targets: sightings.map(({ state, selector }) => ({ state, selector })), tab: tab.id };
    },
  }),

  claimNote: operation({
    summary: 'Claims a note; with takeOver, from another agent.',
    rest: 'POST /notes/:id/claim',
    readOnly: false,
    input: z.object({ id: noteId, takeOver: z.boolean().default(false) }),
    run: (context, { id, takeOver }) => take(context, context.hub.notes.get(id), takeOver),
  }),

  notes: operation({
    summary: 'List the notes without claiming any, or give one in full.',
    tool: { positional: 'id' },
    readOnly: false,
    input: z.object({
      id: noteId.optional(),
      status,
      takeOver: z.boolean().optional().describe('Claim that note, or all held ones, from other agents'),
    }),
    run(context, { id, status, takeOver }): Note | { notes: Note[]; total: number } {
      const { hub, asText } = context;
      if (id) return takeOver ? take(context, hub.notes.get(id), true) : noteView(hub.notes.get(id), hub.resolver);
      if (takeOver) for (const note of hub.notes.held()) take(context, note, true);
      const all = withStatus(hub, status);
      // When not all fit, what still needs work matters more than history.
      const shown = asText
        ? [...all.filter((note) => !isSettled(note)), ...all.filter(isSettled).reverse()].slice(0, LISTED_AS_TEXT)
        : all;
      return { notes: noteViews(hub.notes.inFull(shown), hub.resolver), total: all.length };
    },
    text(result) {
      if ('brief' in result) return `${result.brief}\nStatus: ${stateOf(result)}`;
      const lines = linesThatFit(result.notes.map(summaryLine));
      const hidden = result.total - lines.length;
      if (hidden > 0) lines.push(`And ${hidden} more; filter by status.`);
      return lines.join('\n') || 'No notes. Call watch to wait for one.';
    },
  }),
};
