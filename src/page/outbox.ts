import { errorBody } from '../protocol/errors.ts';
import type { NoteCard, PersonAnswer } from '../protocol/note.ts';
import type { Draft } from '../protocol/page-calls.ts';
import type { Channel } from './channel.ts';
import { boot, newKey } from './runtime.ts';
import { Shelf } from './storage.ts';

const RETRY_MS = 5000;

export type Letter = { drafts: Draft[] } | { answer: PersonAnswer };

export interface OutboxListener {
  delivered(cards: NoteCard[]): void;
  /** `kept` says that it will be tried again. Otherwise the hub will never take it, and it is the person's again. */
  refused(reason: string, letter: Letter, kept: boolean): void;
}

/** Holds what the person has written until the hub says that it is on disk, across reloads and closed tabs. */
export class Outbox {
  readonly #shelf = new Shelf<Letter>('localStorage', 'outbox');
  /** In memory too: the page may clear its storage. */
  readonly #letters = new Map<string, Letter>();
  readonly #underWay = new Set<string>();
  readonly #channel: Channel;
  readonly #listener: OutboxListener;

  constructor(channel: Channel, listener: OutboxListener) {
    this.#channel = channel;
    this.#listener = listener;
  }

  /** Says whether it would survive the tab's closing. */
  post(letter: Letter): boolean {
    // Keys sort by time, so that notes arrive in the order in which they were written.
    const key = `${Date.now()}-${newKey()}`;
    this.#letters.set(key, letter);
    this.#deliver(key, letter);
    return this.#shelf.set(letter, key);
  }

  /** Also takes up what other tabs left. The hub knows each letter by its key, so two tabs may both send it. */
  flush(): void {
    for (const key of this.#shelf.keys()) {
      const letter = this.#shelf.get(key);
      if (letter) this.#letters.set(key, letter);
    }
    for (const [key, letter] of this.#letters) this.#deliver(key, letter);
  }

  async #deliver(key: string, letter: Letter, again = false): Promise<void> {
    if (this.#underWay.has(key) || !this.#letters.has(key)) return;
    this.#underWay.add(key);
    const forget = (): void => {
      this.#letters.delete(key);
      this.#shelf.set(undefined, key);
    };
    try {
      const cards =
        'drafts' in letter
          ? await this.#channel.call('send', letter)
          : [await this.#channel.call('answer', letter.answer)];
      forget();
      this.#listener.delivered(cards);
    } catch (thrown) {
      const { code, error } = errorBody(thrown);
      if (code === 'disconnected') return;
      const kept = code === 'storage' || code === 'internal' || code === 'too_many' || code === 'forbidden';
      if (kept) boot.setTimeout(() => this.#deliver(key, letter, true), RETRY_MS);
      else forget();
      if (!again || !kept) this.#listener.refused(error, letter, kept);
    } finally {
      this.#underWay.delete(key);
    }
  }
}
