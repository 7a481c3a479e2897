import { followQueue } from '../client/follow.ts';
import { pathOf } from '../core/brief.ts';
import { quote } from '../core/text.ts';
import { hasCode } from '../protocol/errors.ts';
import type { Note } from '../protocol/note.ts';
import { type CommonFlags, print } from './command.ts';

/** The person's latest words, which for a reopened note are their reply. */
function lineFor({ id, status, holder, comment, thread, page }: Note): string {
  const words = thread.findLast(({ from }) => from === 'person')?.message ?? comment;
  const state = status === 'open' ? 'claim it with watch' : `${status}${holder ? ` by ${holder}` : ''}`;
  return `Deixis note ${id} on ${pathOf(page.url)} asks ${quote(words, 200)} (${state})`;
}

/** `watch --follow`: a line for each note that waits or opens, until it is interrupted. */
export function followNotes(flags: CommonFlags): Promise<never> {
  const seen = new Set<number>();
  let told = false;
  return followQueue(
    flags,
    ({ opened, notes }, client) => {
      const fresh = [...notes.filter(({ id }) => !seen.has(id)), ...opened];
      for (const id of new Set(fresh.map((note) => note.id))) {
        seen.add(id);
        client.run('getNote', { id }).then(
          (note) => print(flags, note, lineFor(note)),
          // The hub went away; the note is announced again when it is back.
          () => seen.delete(id),
        );
      }
    },
    (thrown) => {
      if (!hasCode(thrown, 'no_hub', 'disconnected')) throw thrown;
      if (!told) console.error('No hub is running for this project. Waiting for one.');
      told = true;
    },
  );
}
