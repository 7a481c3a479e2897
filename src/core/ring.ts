/** The latest entries of an endless list. Each has a sequence number, from 1, so a reader can carry on where it was. */
export class Ring<T> {
  readonly #capacity: number;
  #entries: T[] = [];
  #firstSeq = 1;
  #clearedTo = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get nextSeq(): number {
    return this.#firstSeq + this.#entries.length;
  }

  add(entries: T[]): void {
    const all = [...this.#entries, ...entries];
    this.#entries = all.slice(-this.#capacity);
    this.#firstSeq += all.length - this.#entries.length;
  }

  /** Oldest first, from `since` on. `dropped` counts those that are no longer kept. */
  read(since = 0): { entries: T[]; firstSeq: number; dropped: number } {
    // A number from before a restart may lie ahead; starting over then misses nothing.
    const wanted = since > this.nextSeq ? 1 : Math.max(since, 1);
    const firstSeq = Math.max(wanted, this.#firstSeq);
    return {
      entries: this.#entries.slice(firstSeq - this.#firstSeq),
      firstSeq,
      dropped: Math.max(0, firstSeq - Math.max(wanted, this.#clearedTo)),
    };
  }

  clear(): void {
    this.#firstSeq = this.nextSeq;
    this.#clearedTo = this.#firstSeq;
    this.#entries = [];
  }
}
