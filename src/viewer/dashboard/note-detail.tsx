import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { hash32 } from '../../core/hash.ts';
import type { PersonAnswer } from '../../protocol/note.ts';
import type { NoteDetail, NoteRow } from '../../protocol/surface-calls.ts';
import { Thread } from '../../ui/thread.tsx';
import type { Session } from './session.ts';

/** Half-typed replies outlast the closing of their note, and a reload. */
const draftItem = (id: number): string => `deixis:reply:${id}`;

export function OpenNote({ session, row }: { session: Session; row: NoteRow }): JSX.Element | null {
  const { id } = row;
  const [note, setNote] = useState<NoteDetail>();
  const [reply, setReply] = useState(sessionStorage.getItem(draftItem(id)) ?? '');
  useEffect(() => {
    session.ask('noteDetail', { id }).then((detail) => detail && setNote(detail));
  }, [JSON.stringify(row)]);

  function type(text: string): void {
    sessionStorage.setItem(draftItem(id), text);
    setReply(text);
  }

  async function answer(action: PersonAnswer['action'], message = ''): Promise<void> {
    // Made from the thread's length, so that a second press before the first is answered adds nothing.
    const key = `dashboard-${note?.thread.length}-${action}-${hash32(message)}`;
    if ((await session.ask('answerAsPerson', { id, key, action, message })) && action === 'reply') type('');
  }

  if (!note) return null;
  return (
    <Thread
      note={note}
      reply={reply}
      onType={type}
      onAnswer={answer}
      loadPicture={(which) => session.ask('notePicture', { id, which })}
    >
      {note.places.length > 0 && (
        <p class="places">
          {note.places.slice(0, 5).map((place) => (
            <code key={place}>{place}</code>
          ))}
        </p>
      )}
    </Thread>
  );
}
