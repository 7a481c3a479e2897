import type { NoteCard } from '../protocol/note.ts';

/** A note's state in the person's words. */
export function statusLabel({ status, holder }: Pick<NoteCard, 'status' | 'holder'>): string {
  return {
    open: 'Waiting for an agent',
    claimed: `${holder} is on it`,
    question: 'Question for you',
    done: 'Done',
    dismissed: 'Dismissed',
  }[status];
}
