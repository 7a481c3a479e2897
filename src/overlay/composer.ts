import { pageInfo } from '../page/location.ts';
import { ignore, newKey } from '../page/runtime.ts';
import { Shelf } from '../page/storage.ts';
import { MAX_BATCH_NOTES, MAX_COMMENT_CHARS } from '../protocol/constants.ts';
import type { Draft } from '../protocol/page-calls.ts';
import type { Overlay } from './overlay.ts';
import { capturesOf } from './selection.ts';

/** Turns the comment box and the selection into a note, and keeps what is half typed through a reload. */
export class Composer {
  readonly #overlay: Overlay;
  readonly #shelf = new Shelf<Draft>('sessionStorage', 'draft');
  /** One entry a note, so that two tabs do not write over each other's. */
  readonly batch = new Shelf<Draft>('localStorage', 'batch');
  /** The picture that goes with the note being written. */
  reference: string | undefined;

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
  }

  /** The notes that wait to go as one batch, oldest first. */
  get heldKeys(): string[] {
    return this.batch.keys();
  }

  get held(): Draft[] {
    return this.heldKeys.flatMap((key) => this.batch.get(key) ?? []);
  }

  /** Sends what is in the box, along with the held notes. */
  async send(): Promise<void> {
    if (this.isEmpty) return this.heldKeys.length > 0 ? this.sendHeld() : this.#overlay.box.focus();
    const draft = await this.#take();
    if (draft) this.#post([...this.held, draft]);
  }

  sendHeld(): void {
    if (this.heldKeys.length > 0) this.#post(this.held);
  }

  async hold(): Promise<void> {
    const draft = this.isEmpty ? undefined : await this.#take();
    if (!draft) return;
    // A full batch, or one that storage cannot keep, goes at once: that loses nothing.
    if (this.heldKeys.length + 1 >= MAX_BATCH_NOTES || !this.batch.set(draft, draft.key)) {
      this.#overlay.toasts.show('No more notes can be held, so the batch has been sent.');
      return this.#post([...this.held, draft]);
    }
    this.#overlay.selection.set(undefined);
    this.#overlay.enter('picking');
  }

  /** What the hub would not take is the person's again: one note in the box, several as a held batch. */
  takeBack(drafts: Draft[]): void {
    if (drafts.length === 1) this.restore(drafts[0]);
    else for (const draft of drafts) this.batch.set(draft, draft.key);
    this.#overlay.render();
  }

  keep(): void {
    if (this.isEmpty) this.#shelf.set(undefined);
    else this.draft().then((draft) => this.#shelf.set(this.isEmpty ? undefined : draft), ignore);
  }

  /** Puts a draft back in the box: the kept one, unless one is given. */
  restore(draft = this.#shelf.get()): void {
    if (!draft) return;
    this.#overlay.box.input.value = draft.comment;
    this.reference = draft.reference;
    if (draft.page.route !== pageInfo().route) return;
    this.#overlay.load(import('./pick-again.ts'), ({ pickAgain }) => pickAgain(this.#overlay, draft));
  }

  /** Nothing is typed, attached or adjusted. */
  get isEmpty(): boolean {
    const { box, selection } = this.#overlay;
    return !box.input.value.trim() && !this.reference && !selection.picks.some(({ edits }) => edits?.length);
  }

  /** Empties the box into a draft, and pins it. */
  async #take(): Promise<Draft | undefined> {
    const { box, selection, toasts, notes } = this.#overlay;
    if (box.input.value.trim().length > MAX_COMMENT_CHARS) {
      toasts.show(`A comment holds ${MAX_COMMENT_CHARS} characters at most. Shorten it, or name a file.`, 'error');
      return undefined;
    }
    const { picks } = selection;
    const comment = box.input.value.trim();
    box.input.value = comment;
    const drafting = this.draft();
    box.input.value = '';
    this.reference = undefined;
    for (const pick of picks) pick.edits &&= [];
    const draft = await drafting.catch((thrown) => {
      box.input.value = comment;
      toasts.show(`Deixis hit an error: ${thrown}`, 'error');
    });
    if (!draft) return undefined;
    this.#shelf.set(undefined);
    notes.addUnsent(draft, picks[0]?.element);
    return draft;
  }

  #post(drafts: Draft[]): void {
    const { outbox, channel, toasts } = this.#overlay;
    const stored = outbox.post({ drafts });
    for (const { key } of drafts) this.batch.set(undefined, key);
    this.#overlay.enter('idle');
    if (!channel.connected)
      toasts.show(
        `Not sent yet: Deixis is offline. The note goes when it is back${stored ? '' : ', if this tab stays open'}.`,
        'error',
      );
  }

  async draft(): Promise<Draft> {
    const { box, selection } = this.#overlay;
    return {
      // Keys sort by time, which keeps a batch in order.
      key: `${Date.now()}-${newKey()}`,
      reference: this.reference,
      comment: box.input.value,
      page: pageInfo(),
      captures: await capturesOf(selection.picks),
    };
  }
}
