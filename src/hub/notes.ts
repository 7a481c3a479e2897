import { EventEmitter } from 'node:events';
import { isSettled, LEASE_MS, release } from '../core/lifecycle.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { NoteRecord } from '../protocol/note.ts';
import type { NoteStore } from '../store/note-store.ts';

/** After a restart, how long an MCP server or runner has to come back for the notes that it held. */
const RECONNECT_GRACE_MS = 15_000;

const MAX_OPEN_NOTES = 20_000;

export type NewNote = Pick<NoteRecord, 'key' | 'comment' | 'site' | 'tab' | 'page' | 'targets' | 'pictures'>;

/** What is known of every note without reading it. */
export type NoteHead = Pick<NoteRecord, 'id' | 'key' | 'status' | 'updatedAt'>;

/** The person has let it go, so no page shows it and no agent waits for it. */
function isClosed(note: NoteRecord): boolean {
  return isSettled(note) && !!note.accepted;
}

/** The project's notes. A change is on disk before anyone hears of it; only claims are made in memory first. */
export class Notes extends EventEmitter<{ changed: [note: NoteRecord, before: NoteRecord | undefined] }> {
  readonly #store: NoteStore;
  readonly #heads = new Map<number, NoteHead>();
  /** Closed notes are on disk only, so that a day's work does not grow the hub. */
  readonly #inMemory = new Map<number, NoteRecord>();
  readonly #idByKey = new Map<string, number>();
  /** Indexes, so that sending and watching cost the same however many notes there are. */
  readonly #open = new Map<number, NoteRecord>();
  readonly #held = new Map<number, NoteRecord>();
  #lastId: number;

  constructor(store: NoteStore) {
    super();
    this.setMaxListeners(0);
    this.#store = store;
    const { ids, lastId } = store.list();
    this.#lastId = lastId;
    for (const id of ids) {
      const note = store.read(id);
      if (!note) continue;
      // Renewals are not written down, so a stored claim starts afresh.
      if (note.claim) note.claim.expiresAt = Date.now() + (note.claim.bound ? RECONNECT_GRACE_MS : LEASE_MS);
      this.#index(note);
      this.#unloadIfClosed(note);
    }
  }

  get(id: number): NoteRecord {
    const note = this.#find(id);
    if (!note) throw new DeixisError('not_found', `There is no note ${id}.`, 'List them with `notes`.');
    return note;
  }

  /** Of every note, oldest first. */
  heads(): NoteHead[] {
    return [...this.#heads.values()];
  }

  inFull(heads: NoteHead[]): NoteRecord[] {
    return heads.flatMap(({ id }) => this.#find(id) ?? []);
  }

  /** In the order in which they opened. */
  open(): ReadonlyMap<number, NoteRecord> {
    return this.#open;
  }

  held(agent?: string): NoteRecord[] {
    return [...this.#held.values()].filter((note) => agent === undefined || note.claim?.agent === agent);
  }

  /** Several are one batch. One whose key is known is returned as it is. */
  add(fresh: NewNote[]): NoteRecord[] {
    if (
      this.#open.size + fresh.filter(({ key }) => !this.#idByKey.has(key)).length >
      Math.max(MAX_OPEN_NOTES, this.#open.size)
    )
      throw new DeixisError(
        'too_many',
        `${this.#open.size} notes are waiting.`,
        'Have an agent answer or dismiss some.',
      );
    const now = Date.now();
    const firstId = this.#idByKey.get(fresh[0]?.key ?? '') ?? this.#lastId + 1;
    const added: NoteRecord[] = [];
    try {
      return fresh.map((fields) => {
        const known = this.#idByKey.get(fields.key);
        if (known) return this.get(known);
        const batch = fresh.length > 1 ? firstId : undefined;
        const note: NoteRecord = {
          ...fields,
          id: this.#lastId + 1,
          batch,
          status: 'open',
          claim: null,
          thread: [],
          createdAt: now,
          updatedAt: now,
        };
        this.#store.save(note);
        this.#lastId = note.id;
        this.#index(note);
        added.push(note);
        return note;
      });
    } finally {
      // Only now, so that a waiting agent gets the batch whole.
      for (const note of added) this.emit('changed', note, undefined);
    }
  }

  commit(note: NoteRecord): NoteRecord {
    const before = this.get(note.id);
    if (note === before) return note;
    this.#store.save(note);
    this.#publish(note, before);
    this.#unloadIfClosed(note);
    return note;
  }

  /**
   * For claims and their ends. They are written once the answer has left: a hub that dies in between then offers the
   * note again, where the other order would leave it held by an agent that never saw it.
   */
  commitSoon(note: NoteRecord): NoteRecord {
    setImmediate(() => {
      try {
        const latest = this.get(note.id);
        this.#store.save(latest);
        this.#unloadIfClosed(latest);
      } catch (thrown) {
        console.error(thrown);
      }
    });
    this.#publish(note, this.get(note.id));
    return note;
  }

  /** For a settled note, which is in no other index. */
  remove({ id, key }: NoteHead): void {
    this.#store.remove(id);
    this.#idByKey.delete(key);
    this.#heads.delete(id);
    this.#inMemory.delete(id);
  }

  renew(agent: string): void {
    for (const { claim } of this.held(agent)) if (claim) claim.expiresAt = Date.now() + LEASE_MS;
  }

  release(notes: NoteRecord[]): void {
    for (const note of notes) this.commitSoon(release(note, Date.now()));
  }

  expireClaims(): void {
    this.release(this.held().filter(({ claim }) => claim && claim.expiresAt <= Date.now()));
  }

  /** Those that a site's pages show: all but the ones that the person has let go. */
  shownOn(site: string): NoteRecord[] {
    return [...this.#inMemory.values()]
      .filter((note) => note.site === site && !isClosed(note))
      .sort((a, b) => a.id - b.id);
  }

  #find(id: number): NoteRecord | undefined {
    return this.#inMemory.get(id) ?? (this.#heads.has(id) ? this.#store.read(id) : undefined);
  }

  #unloadIfClosed(stored: NoteRecord): void {
    if (isClosed(stored) && this.#inMemory.get(stored.id) === stored) this.#inMemory.delete(stored.id);
  }

  #publish(note: NoteRecord, before: NoteRecord): void {
    this.#index(note);
    if (before !== note) this.emit('changed', note, before);
  }

  #index(note: NoteRecord): void {
    const { id, key, status, updatedAt } = note;
    this.#heads.set(id, { id, key, status, updatedAt });
    this.#inMemory.set(id, note);
    this.#idByKey.set(note.key, note.id);
    if (note.status === 'open') this.#open.set(note.id, note);
    else this.#open.delete(note.id);
    if (note.claim) this.#held.set(note.id, note);
    else this.#held.delete(note.id);
  }
}
