import { brief, subject } from '../core/brief.ts';
import type { Note, NoteCard, NoteRecord } from '../protocol/note.ts';
import type { Resolver } from '../source/resolver.ts';

/** For agents. Its places are those of the files as they are now, not as they were when it was sent. */
export function noteView(note: NoteRecord, resolver: Resolver): Note {
  const { id, status, comment, batch, tab, check, createdAt, updatedAt } = note;
  const { route: _route, ...page } = note.page;
  const cited = note.targets.map((kept) => resolver.cite(kept));
  return {
    id,
    status,
    comment,
    batch,
    tab,
    page,
    targets: cited.map(({ target }) => target),
    holder: note.claim?.agent ?? null,
    thread: note.thread.map(({ key: _key, ...entry }) => entry),
    check,
    createdAt,
    updatedAt,
    brief: brief(note, cited),
  };
}

export function noteViews(notes: NoteRecord[], resolver: Resolver): Note[] {
  return resolver.files.withOneLook(() => notes.map((note) => noteView(note, resolver)));
}

/** For pages, which get no source. */
export function noteCard(note: NoteRecord): NoteCard {
  const { id, key, status, comment, thread, check, page, targets } = note;
  const others = targets.length > 1 ? ` and ${targets.length - 1} more` : '';
  return {
    id,
    key,
    status,
    comment,
    thread,
    check,
    pictures: note.pictures,
    accepted: note.accepted ?? false,
    holder: note.claim?.agent ?? null,
    route: page.route,
    url: page.url,
    subject: targets[0] ? subject(targets[0].target) + others : '',
  };
}
