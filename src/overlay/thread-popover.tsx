import { render } from 'preact';
import { boxOf } from '../page/tree.ts';
import type { PersonAnswer } from '../protocol/note.ts';
import { isComposing } from '../ui/keys.ts';
import { statusLabel } from '../ui/status.ts';
import styles from '../ui/thread.css';
import { Thread } from '../ui/thread.tsx';
import { replies, sendAnswer } from './answer.ts';
import { h } from './elements.ts';
import type { Overlay } from './overlay.ts';
import { placeBeside } from './placement.ts';

const MIN_HEIGHT_PX = 380;

/** A note's thread, at its pin. */
export class ThreadPopover {
  readonly #overlay: Overlay;
  readonly #card = h('div', { class: 'card', role: 'dialog', 'aria-label': 'Thread', hidden: '' });
  #key: string | undefined;
  #reply = '';

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    overlay.stage.addStyles(styles);
    overlay.stage.layer.append(this.#card);
    overlay.onMove.add(() => this.#place());
    // Its pictures arrive after it has been placed.
    new ResizeObserver(() => this.#place()).observe(this.#card);
    overlay.onRender.add(() => this.render());
    overlay.onInput.add((event) => {
      if (!this.#key) return;
      const key = event as KeyboardEvent;
      if (event.type === 'keydown' && key.key === 'Escape' && !isComposing(key)) {
        // Or a modal dialog around the pin would close too.
        event.preventDefault();
        this.#close();
      } else if (event.type === 'pointerdown' && !overlay.stage.owns(event)) this.#close();
    });
  }

  open(key: string, byPerson: boolean): void {
    const { notes, toasts, mode } = this.#overlay;
    const { card } = notes.all.get(key) ?? {};
    const last = card?.thread.at(-1);
    if (!card) return toasts.show('This note is kept in the page, and goes when Deixis is back.');
    if (byPerson && this.#key === key && this.#card.matches(':focus-within')) return this.#close();
    const busy = mode !== 'idle' || (this.#key !== key && this.#card.matches(':focus-within'));
    if (!byPerson && (busy || last?.status === 'progress' || notes.pins.pinOf(key)?.hidden !== false)) {
      if (this.#key !== key)
        toasts.show(
          last?.message || statusLabel(card),
          last?.status === 'done' ? 'done' : 'progress',
          `Note ${card.id}`,
        );
      return;
    }
    this.#key = key;
    this.#reply = replies.get(key) ?? '';
    this.render();
    if (byPerson) this.#card.querySelector('textarea')?.focus({ preventScroll: true });
  }

  /** Words that the hub will never take are the person's again, before any that they have typed since. */
  takeBack({ id, message }: PersonAnswer): void {
    const [key] = [...this.#overlay.notes.all].find(([, { card }]) => card?.id === id) ?? [];
    if (!key || !message) return;
    this.#key = key;
    this.#reply = `${message}\n${replies.get(key) ?? ''}`.trim();
    replies.set(this.#reply, key);
    this.render();
  }

  render(): void {
    const { notes, mode } = this.#overlay;
    const key = this.#key;
    const note = key && mode === 'idle' ? notes.all.get(key)?.card : undefined;
    this.#card.hidden = !note;
    if (!note) {
      this.#key = undefined;
      return render(null, this.#card);
    }
    const type = (reply: string): void => {
      this.#reply = reply;
      replies.set(reply || undefined, key);
      this.render();
    };
    render(
      <Thread
        key={key}
        note={note}
        reply={this.#reply}
        loadPicture={(which) => this.#overlay.channel.call('getPicture', { id: note.id, which })}
        onType={type}
        onAnswer={(action, message) => {
          sendAnswer(this.#overlay, note.id, action, message);
          type('');
          if (action !== 'reply') this.#close();
        }}
      />,
      this.#card,
    );
    this.#place();
  }

  #close(): void {
    if (this.#card.matches(':focus-within'))
      this.#overlay.notes.pins.pinOf(this.#key ?? '')?.focus({ preventScroll: true });
    this.#key = undefined;
    this.render();
  }

  #place(): void {
    const element = this.#overlay.notes.all.get(this.#key ?? '')?.element;
    if (!this.#key) return;
    const { x, y, width, height } = boxOf(element?.isConnected ? element : this.#overlay.pill.element);
    // The pin sits on the target's upper corner, and must stay in sight too. A long thread scrolls, and covers neither.
    const taken = { x, y: y - 20, width: width + 32, height: height + 20 };
    const fitsBeside = Math.max(x, innerWidth - x - taken.width) > this.#card.offsetWidth + 24;
    const room = Math.max(taken.y, innerHeight - y - height, MIN_HEIGHT_PX) - 16;
    this.#card.style.maxHeight = `${fitsBeside ? innerHeight - 16 : room}px`;
    placeBeside(this.#card, taken);
  }
}
