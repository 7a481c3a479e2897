import { EventEmitter } from 'node:events';
import { type Claimant, claim, gaveUp } from '../core/lifecycle.ts';
import type { NoteRecord } from '../protocol/note.ts';
import type { Notes } from './notes.ts';

/** What one `watch` hands over. */
export interface Work {
  notes: NoteRecord[];
}

interface Waiter {
  agent: Claimant;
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

  constructor(notes: Notes) {
    super();
    this.#notes = notes;
    notes.on('changed', (note) => {
      if (note.status === 'open') this.dispatch();
    });
  }

  get watched(): boolean {
    return this.#waiters.size > 0;
  }

  /** Only a pending `watch` or a runner counts: an agent that is merely connected will not see a note. */
  listening(): string[] {
    return [...new Set([...[...this.#waiters].map(({ agent }) => agent), ...this.#runners].map(({ name }) => name))];
  }

  addRunner(agent: Claimant, until: AbortSignal): void {
    this.#runners.add(agent);
    this.emit('listeners');
    until.addEventListener('abort', () => {
      this.#runners.delete(agent);
      this.emit('listeners');
    });
  }

  watch(agent: Claimant, timeoutMs: number, signal: AbortSignal, room: Waiter['room']): Promise<Work> {
    return new Promise((resolve) => {
      const giveUp = (): void => waiter.finish({ notes: [] });
      const timer = setTimeout(giveUp, timeoutMs);
      const waiter: Waiter = {
        agent,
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
      for (const note of this.#notes.open().values()) {
        if (this.#waiters.size === 0) return;
        const willing = [...this.#waiters].filter(({ agent }) => this.#mayOffer(note, agent));
        const waiter = willing.find(({ agent }) => agent.name === note.lastHolder) ?? willing[0];
        waiter?.finish({ notes: this.#claimBatch(note, waiter) });
      }
    } finally {
      this.#dispatching = false;
    }
  }

  /** A runner that failed at a note would fail again at once, so it waits for the person's next words. */
  #mayOffer(note: NoteRecord, agent: Claimant): boolean {
    return !note.barred?.includes(agent.name) && !(this.#runners.has(agent) && gaveUp(note, agent.name));
  }

  #claimBatch(first: NoteRecord, { agent, room }: Waiter): NoteRecord[] {
    const batch = [first];
    // A batch has consecutive ids.
    for (let next = this.#notes.open().get(first.id + 1); first.batch && next?.batch === first.batch; ) {
      batch.push(next);
      next = this.#notes.open().get(next.id + 1);
    }
    const handed = batch.length > 1 ? batch.slice(0, room(batch)) : batch;
    return handed.map((note) => this.#notes.commitSoon(claim(note, agent, Date.now())));
  }
}
