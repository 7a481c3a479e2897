import * as z from 'zod';
import { formatPlace } from '../../core/brief.ts';
import { answer } from '../../core/lifecycle.ts';
import { clip } from '../../core/text.ts';
import { PICTURE_KINDS } from '../../protocol/drive-calls.ts';
import { type NoteRecord, personAnswer } from '../../protocol/note.ts';
import type { NoteDetail, NoteRow, Overview } from '../../protocol/surface-calls.ts';
import { notePicture } from '../note-pictures.ts';
import { noteCard, noteView } from '../note-views.ts';
import { operation } from '../operation.ts';
import { issueTicket, surfaceUrl } from '../surface-keys.ts';
import { none, noteId } from './fields.ts';
import { agentViews, tabView } from './hub-operations.ts';
import { siteView } from './sites.ts';

function rowOf(note: NoteRecord): NoteRow {
  const { id, status, holder, comment, subject, accepted } = noteCard(note);
  return { id, status, holder, comment: clip(comment, 200), subject, accepted, updatedAt: note.updatedAt };
}

export const dashboardOperations = {
  dashboardLink: operation({
    summary: 'Gives a link to the dashboard that works once, within ten minutes.',
    rest: 'POST /dashboard',
    readOnly: false,
    input: none,
    run: ({ hub }) => ({ url: surfaceUrl(hub, `/dashboard#${issueTicket()}`) }),
  }),

  overview: operation({
    summary: 'Gives all that the dashboard lists. Unlike status, it holds no token.',
    readOnly: true,
    input: z.object({ limit: z.number().int().positive().default(100) }),
    async run({ hub }, { limit }): Promise<Overview> {
      const notes = hub.notes.heads();
      // A question for the person is never cut off by newer notes.
      const shown = notes.filter((note, index) => index >= notes.length - limit || note.status === 'question');
      return {
        project: { name: hub.project.name, root: hub.project.root },
        sites: hub.sites.list().map(siteView),
        tabs: hub.tabs.list().map(tabView),
        agents: agentViews(hub),
        notes: hub.notes.inFull(shown).reverse().map(rowOf),
        totalNotes: notes.length,
        artifacts: (await hub.artifacts()).library.list(),
      };
    },
  }),

  noteDetail: operation({
    summary: 'Gives a note as the dashboard shows it.',
    readOnly: true,
    input: z.object({ id: noteId }),
    run({ hub }, { id }): NoteDetail {
      const note = hub.notes.get(id);
      const { targets, brief } = noteView(note, hub.resolver);
      const places = targets.flatMap(({ source }) => (source ? formatPlace(source) : []));
      return { ...noteCard(note), places: [...new Set(places)], brief };
    },
  }),

  notePicture: operation({
    summary: "Gives a note's picture in base64.",
    readOnly: true,
    input: z.object({ id: noteId, which: z.enum(PICTURE_KINDS) }),
    run: ({ hub }, { id, which }) => notePicture(hub, id, which),
  }),

  answerAsPerson: operation({
    summary: "Adds the person's reply to a note, or accepts or withdraws it.",
    readOnly: false,
    input: personAnswer,
    run: ({ hub }, input) => noteCard(hub.notes.commit(answer(hub.notes.get(input.id), input, Date.now()))),
  }),
};
