import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isSettled } from '../../core/lifecycle.ts';
import type { NoteRow, Overview } from '../../protocol/surface-calls.ts';
import { statusLabel } from '../../ui/status.ts';
import { Ago } from '../mount.tsx';
import { OpenNote } from './note-detail.tsx';
import type { Session } from './session.ts';

const FILTERS = { All: () => true, Active: (note: NoteRow) => !isSettled(note), Finished: isSettled };

export function Notes({ session, overview }: { session: Session; overview: Overview }): JSX.Element {
  const [filter, setFilter] = useState<keyof typeof FILTERS>('All');
  const [opened, setOpened] = useState<number>();
  // The note that is open stays, even if its answer has just taken it out of the filter.
  const notes = overview.notes.filter((note) => FILTERS[filter](note) || note.id === opened);
  return (
    <section class="card notes" aria-labelledby="notes">
      <header>
        <h2 id="notes">Notes</h2>
        <span class="grow muted">{overview.totalNotes}</span>
        <fieldset class="segments" aria-label="Show">
          {(Object.keys(FILTERS) as (keyof typeof FILTERS)[]).map((name) => (
            <button key={name} type="button" aria-pressed={name === filter} onClick={() => setFilter(name)}>
              {name}
            </button>
          ))}
        </fieldset>
      </header>
      {notes.length === 0 && (
        <div class="blank">
          <h3>{overview.totalNotes > 0 ? `No ${filter.toLowerCase()} notes` : 'No notes yet'}</h3>
          <p>
            Press <code>Alt+P</code> in your page, click something, and say what should change.
          </p>
        </div>
      )}
      <ul>
        {notes.map((note) => (
          <li key={note.id} class={note.id === opened ? 'opened' : ''}>
            <button
              type="button"
              class="note"
              data-status={note.status}
              aria-expanded={note.id === opened}
              onClick={() => setOpened(note.id === opened ? undefined : note.id)}
            >
              <span class="number">{note.id}</span>
              <span class="grow">{note.comment || note.subject}</span>
              <small class="muted">
                <Ago at={note.updatedAt} />
              </small>
              <small class="grow muted">
                {statusLabel(note)} · {note.subject}
              </small>
            </button>
            {note.id === opened && <OpenNote session={session} row={note} />}
          </li>
        ))}
      </ul>
      {overview.notes.length < overview.totalNotes && (
        <button type="button" class="older" onClick={() => session.showOlderNotes()}>
          Show older notes
        </button>
      )}
    </section>
  );
}
