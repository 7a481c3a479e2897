import { pageInfo } from '../page/location.ts';
import { ignore, newKey } from '../page/runtime.ts';
import { Shelf } from '../page/storage.ts';
import { queryAll } from '../page/tree.ts';
import { MAX_COMMENT_CHARS } from '../protocol/constants.ts';
import type { Draft } from '../protocol/page-calls.ts';
import type { Overlay } from './overlay.ts';
import { capturesOf } from './selection.ts';

/** Turns the comment box and the selection into a note, and keeps what is half typed through a reload. */
export class Composer {
  readonly #overlay: Overlay;
  readonly #shelf = new Shelf<Draft>('sessionStorage', 'draft');

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
  }

  async send(): Promise<void> {
    const { box, selection, toasts, outbox, notes, channel } = this.#overlay;
    const { length } = box.input.value.trim();
    if (length === 0) return box.input.focus();
    if (length > MAX_COMMENT_CHARS)
      return toasts.show(
        `A comment holds ${MAX_COMMENT_CHARS} characters at most. Shorten it, or name a file.`,
        'error',
      );
    const element = selection.picks[0]?.element;
    const drafting = this.#draft();
    box.input.value = '';
    const draft = await drafting;
    const stored = outbox.post({ drafts: [draft] });
    this.#shelf.set(undefined);
    this.#overlay.enter('idle');
    notes.addUnsent(draft, element);
    if (!channel.connected)
      toasts.show(
        `Not sent yet: Deixis is offline. The note goes when it is back${stored ? '' : ', if this tab stays open'}.`,
        'error',
      );
  }

  async copy(): Promise<void> {
    const { channel, toasts } = this.#overlay;
    const draft = await this.#draft();
    // With the hub away there is no checked source, only what the page itself knows.
    const prompt = await channel
      .call('prompt', draft)
      .catch(() =>
        [`On ${draft.page.url}: ${draft.comment}`, ...draft.captures.map(({ snapshot }) => snapshot.selector)].join(
          '\n',
        ),
      );
    try {
      await navigator.clipboard.writeText(prompt);
      toasts.show('Copied. Paste it to any agent.', 'done');
    } catch {
      toasts.show('The browser refused the clipboard. Allow it for this page, then try again.', 'error');
    }
  }

  keep(): void {
    const { input } = this.#overlay.box;
    this.#draft().then((draft) => this.#shelf.set(input.value ? draft : undefined), ignore);
  }

  /** Puts a draft back in the box: the kept one, unless one is given. */
  restore(draft = this.#shelf.get()): void {
    if (!draft) return;
    const { box, selection } = this.#overlay;
    box.input.value = draft.comment;
    if (draft.page.route !== pageInfo().route) return;
    const picks = draft.captures.map((capture) => ({
      element: queryAll(capture.snapshot.selector)[0],
      capture: Promise.resolve(capture),
    }));
    selection.set(picks[0], picks.length > 1 ? picks : []);
    this.#overlay.enter('commenting');
  }

  async #draft(): Promise<Draft> {
    const { box, selection } = this.#overlay;
    return {
      key: newKey(),
      comment: box.input.value.trim(),
      page: pageInfo(),
      captures: await capturesOf(selection.picks),
    };
  }
}
