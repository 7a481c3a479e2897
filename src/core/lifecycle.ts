import { DeixisError } from '../protocol/errors.ts';
import type { NoteRecord, PersonAnswer, ReplyStatus, ThreadEntry } from '../protocol/note.ts';

export const LEASE_MS = 15 * 60_000;
export const MAX_THREAD_ENTRIES = 500;

export interface Claimant {
  name: string;
  bound: boolean;
}

export function isSettled(note: NoteRecord): boolean {
  return note.status === 'done' || note.status === 'dismissed';
}

function heldError(note: NoteRecord): DeixisError {
  const cause = note.claim ? `is held by ${note.claim.agent}` : 'was taken from you';
  return new DeixisError('held', `Note ${note.id} ${cause}.`, 'Leave it, or take it over with takeOver.');
}

export function claim(note: NoteRecord, agent: Claimant, now: number, takeOver = false): NoteRecord {
  const rival = note.claim && note.claim.agent !== agent.name ? [note.claim.agent] : [];
  if (rival.length > 0 && !takeOver) throw heldError(note);
  if (isSettled(note)) {
    throw new DeixisError('conflict', `Note ${note.id} is ${note.status}.`, 'The person reopens it by replying.');
  }
  return {
    ...note,
    status: 'claimed',
    claim: { agent: agent.name, bound: agent.bound, expiresAt: now + LEASE_MS },
    lastHolder: agent.name,
    barred: [...(note.barred ?? []).filter((name) => name !== agent.name), ...rival],
    updatedAt: now,
  };
}

/** The claim ends with no answer: it ran out, its holder went away, or the holder gave it back. */
export function release(note: NoteRecord, now: number): NoteRecord {
  return note.claim ? { ...note, status: 'open', claim: null, updatedAt: now } : note;
}

export function evict(note: NoteRecord, now: number): NoteRecord {
  if (!note.claim) return note;
  return { ...release(note, now), lastHolder: undefined, barred: [...(note.barred ?? []), note.claim.agent] };
}

/** A late reply stands, unless another agent has claimed the note or the person has sent this one away. */
export function assertMayReply(note: NoteRecord, agent: string): void {
  if (note.claim ? note.claim.agent !== agent : note.barred?.includes(agent)) throw heldError(note);
}

export function reply(
  note: NoteRecord,
  agent: Claimant,
  status: ReplyStatus,
  message: string,
  now: number,
): NoteRecord {
  assertMayReply(note, agent.name);
  if (status === 'release' && !message) return release(note, now);
  const answered = append(note, { from: 'agent', agent: agent.name, status, message, at: now });
  if (status === 'release') return release(answered, now);
  if (status === 'progress') return isSettled(note) ? answered : claim(answered, agent, now);
  return { ...answered, status, claim: null, lastHolder: agent.name, accepted: false, check: undefined };
}

export function answer(note: NoteRecord, { action, key, message }: PersonAnswer, now: number): NoteRecord {
  if (note.thread.some((entry) => entry.key === key)) return note;
  if (action === 'accept') return isSettled(note) ? { ...note, accepted: true, updatedAt: now } : note;
  const entry: ThreadEntry = { from: 'person', message, at: now, key };
  if (action === 'dismiss') {
    const dismissed = append(evict(note, now), { ...entry, status: 'dismissed' });
    return { ...dismissed, status: 'dismissed', accepted: true };
  }
  return { ...append(note, entry), status: 'open', claim: null, accepted: false, check: undefined };
}

/** The person's words that an agent has not been handed yet must not be closed by its `done`. */
export function hasUnreadReply(note: NoteRecord): boolean {
  return note.status === 'open' && note.thread.at(-1)?.from === 'person';
}

/** This agent has given the note back, with a reason, since the person last wrote. */
export function gaveUp({ thread }: NoteRecord, agent: string): boolean {
  const since = thread.findLastIndex(({ from }) => from === 'person') + 1;
  return thread.slice(since).some((entry) => entry.agent === agent && entry.status === 'release');
}

function append(note: NoteRecord, entry: ThreadEntry): NoteRecord {
  // A run of progress lines is a status, not a conversation: only the latest is worth keeping.
  const replaces = entry.status === 'progress' && note.thread.at(-1)?.status === 'progress';
  const thread = [...(replaces ? note.thread.slice(0, -1) : note.thread), entry];
  if (thread.length > MAX_THREAD_ENTRIES) {
    throw new DeixisError('too_large', `Note ${note.id} has ${MAX_THREAD_ENTRIES} messages.`, 'Start a new note.');
  }
  return { ...note, thread, updatedAt: entry.at };
}
