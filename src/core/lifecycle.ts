import { DeixisError } from '../protocol/errors.ts';
import type { NoteRecord, PersonAnswer, ReplyStatus, ThreadEntry } from '../protocol/note.ts';

export const LEASE_MS = 15 * 60_000;
export const MAX_THREAD_ENTRIES = 500;

export interface Claimant {
  name: string;
  bound: boolean;
}

export function isSettled(note: Pick<NoteRecord, 'status'>): boolean {
  return note.status === 'done' || note.status === 'dismissed';
}

function heldError(note: NoteRecord): DeixisError {
  const cause = note.claim ? `is held by ${note.claim.agent}` : 'was taken from you';
  return new DeixisError('held', `Note ${note.id} ${cause}.`, 'Leave it, or take it over with takeOver.');
}

function settledError({ id, status }: NoteRecord): DeixisError {
  return new DeixisError('conflict', `Note ${id} is ${status}.`, 'The person reopens it by replying.');
}

export function claim(note: NoteRecord, agent: Claimant, now: number, takeOver = false): NoteRecord {
  const rival = note.claim && note.claim.agent !== agent.name ? [note.claim.agent] : [];
  if (rival.length > 0 && !takeOver) throw heldError(note);
  if (isSettled(note)) throw settledError(note);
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
  const {
    barred = [],
    evicted = [],
    claim: { agent },
  } = note;
  return { ...release(note, now), lastHolder: undefined, barred: [...barred, agent], evicted: [...evicted, agent] };
}

/** A late reply stands, unless another agent has claimed the note, or the person has sent this one away or withdrawn it. */
export function assertMayReply(note: NoteRecord, agent: string): void {
  if (note.claim ? note.claim.agent !== agent : note.barred?.includes(agent)) throw heldError(note);
  if (note.status === 'question' && note.lastHolder !== agent) throw heldError(note);
  if (isSettled(note) && note.lastHolder !== agent) throw settledError(note);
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
  // The person wrote again while the agent worked. The answer is shown, and their words still wait for an agent.
  if (note.unread && !note.claim) return answered;
  if (status === 'progress') return isSettled(note) ? answered : claim({ ...answered, unread: false }, agent, now);
  return { ...answered, status, unread: false, claim: null, lastHolder: agent.name, accepted: false, check: undefined };
}

export function answer(note: NoteRecord, { action, key, message }: PersonAnswer, now: number): NoteRecord {
  if (note.thread.some((entry) => entry.key === key)) return note;
  if (action === 'accept') return isSettled(note) ? { ...note, accepted: true, updatedAt: now } : note;
  const entry: ThreadEntry = { from: 'person', message, at: now, key };
  if (action === 'dismiss') {
    const dismissed = append(release(note, now), { ...entry, status: 'dismissed' });
    return { ...dismissed, status: 'dismissed', lastHolder: undefined, unread: false, accepted: true };
  }
  return {
    ...append(note, entry),
    status: 'open',
    claim: null,
    unread: true,
    accepted: false,
    check: undefined,
    evicted: undefined,
  };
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
  const closes = !isSettled(note) && (entry.status === 'dismissed' || entry.status === 'done');
  if (thread.length > MAX_THREAD_ENTRIES + Number(closes)) {
    throw new DeixisError('too_large', `Note ${note.id} has ${MAX_THREAD_ENTRIES} messages.`, 'Start a new note.');
  }
  return { ...note, thread, updatedAt: entry.at };
}
