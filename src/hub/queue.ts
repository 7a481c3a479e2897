import { EventEmitter } from 'node:events';
import { type Claimant, claim, gaveUp } from '../core/lifecycle.ts';
import type { Job } from '../protocol/artifact.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { NoteRecord } from '../protocol/note.ts';
import type { Notes } from './notes.ts';

const MAX_WAITERS = 100;

/** What one `watch` hands over. */
export interface Work {
  notes: NoteRecord[];
  job?: Job;
}

interface Waiter {
  agent: Claimant;
  /** It takes only this artifact's jobs. */
  artifact?: string;
  /** How many of these notes, at least one, the caller can return in full. */
  room(notes: NoteRecord[]): number;
  finish(work: Work): void;
}

/** Hands open notes to waiting agents, and knows who is listening. */
export class Queue extends EventEmitter<{ listeners: [] }> {
  readonly #notes: Notes;
  readonly #waiters = new Set<Waiter>();
  readonly #runners = new Set<Claimant>();
  #dispatching = false;
  /** Claims a job, if one is on offer. Set once artifacts are in use. */
  takeJob?: (agent: Claimant, artifact?: string) => Job | undefined;

  constructor(notes: Notes) {
    super();
    this.setMaxListeners(0);
    this.#notes = notes;
    notes.on('changed', (note) => {
      if (note.status === 'open') this.dispatch();
    });
  }

  get watched(): boolean {
    return this.#waiters.size > 0;
  }

  /** Only a pending `watch` or a runner counts: an agent that is merely connected will not see a note. */
  listening(artifact?: string): string[] {
    const waiting = [...this.#waiters].filter((waiter) => !waiter.artifact || waiter.artifact === artifact);
    return [...new Set([...waiting.map(({ agent }) => agent), ...this.#runners].map(({ name }) => name))];
  }

  addRunner(agent: Claimant, until: AbortSignal): void {
    this.#runners.add(agent);
    this.emit('listeners');
    until.addEventListener('abort', () => {
      this.#runners.delete(agent);
      this.emit('listeners');
    });
  }

  watch(
    agent: Claimant,
    timeoutMs: number,
    signal: AbortSignal,
    room: Waiter['room'],
    artifact?: string,
  ): Promise<Work> {
    if (this.#waiters.size >= MAX_WAITERS)
      throw new DeixisError('too_many', `${MAX_WAITERS} calls of watch are pending.`, 'Keep to one for each agent.');
    return new Promise((resolve) => {
      const giveUp = (): void => waiter.finish({ notes: [] });
      const timer = setTimeout(giveUp, timeoutMs);
      const waiter: Waiter = {
        agent,
        artifact,
        room,
        finish: (work) => {
          clearTimeout(timer);
          signal.removeEventListener('abort', giveUp);
          this.#waiters.delete(waiter);
          resolve(work);
          this.emit('listeners');
        },
      };
      if (signal.aborted) return giveUp();
      signal.addEventListener('abort', giveUp);
      this.#waiters.add(waiter);
      this.dispatch();
      if (this.#waiters.has(waiter)) this.emit('listeners');
    });
  }

  dispatch(): void {
    if (this.#dispatching) return;
    this.#dispatching = true;
    try {
      // Jobs first, since a person is looking at the spot; and first to the agents that were started for them.
      for (const waiter of [...this.#waiters].sort((a, b) => Number(!a.artifact) - Number(!b.artifact))) {
        const job = this.takeJob?.(waiter.agent, waiter.artifact);
        if (job) waiter.finish({ notes: [], job });
      }
      for (const note of this.#notes.open().values()) {
        if (this.#waiters.size === 0) return;
        const willing = [...this.#waiters].filter(({ agent, artifact }) => !artifact && this.#mayOffer(note, agent));
        const waiter = willing.find(({ agent }) => agent.name === note.lastHolder) ?? willing[0];
        waiter?.finish({ notes: this.#claimBatch(note, waiter) });
      }
    } finally {
      this.#dispatching = false;
    }
  }

  /** A runner that failed at a note would fail again at once, so it waits for the person's next words. */
  #mayOffer(note: NoteRecord, agent: Claimant): boolean {
    return !note.evicted?.includes(agent.name) && !(this.#runners.has(agent) && gaveUp(note, agent.name));
  }

  #claimBatch(first: NoteRecord, { agent, room }: Waiter): NoteRecord[] {
    const batch = [first];
    // A batch has consecutive ids.
    for (let next = this.#notes.open().get(first.id + 1); first.batch && next?.batch === first.batch; ) {
      if (this.#mayOffer(next, agent)) batch.push(next);
      next = this.#notes.open().get(next.id + 1);
    }
    const handed = batch.length > 1 ? batch.slice(0, room(batch)) : batch;
    return handed.map((note) => this.#notes.commitSoon(claim(note, agent, Date.now())));
  }
}
