import { ancestorsOf, boxOf } from '../page/tree.ts';
import { statusLabel } from '../ui/status.ts';
import { button, h } from './elements.ts';
import type { Overlay } from './overlay.ts';
import type { PageNote } from './page-notes.ts';
import { PinKeeper } from './pin-keeper.ts';
import styles from './pin-layer.css';
import { clamp, moveTo } from './placement.ts';

const PIN_PX = 24;
const MARKS: Record<string, string> = { done: '✓', question: '?', claimed: '…' };

/** A pin over an open modal would seem to be about something in it. */
function coveredByModal(modals: Element[]): (element: Element) => boolean {
  const modal = modals.findLast((each) => {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    return (
      right > 0 &&
      left < innerWidth &&
      bottom > 0 &&
      top < innerHeight &&
      each.checkVisibility({ visibilityProperty: true, opacityProperty: true })
    );
  });
  return (element) => !!modal && element !== modal && !element.contains(modal) && !ancestorsOf(element).includes(modal);
}

/** Numbered pins. They move only when told to, so at rest they cost nothing. */
export class PinLayer {
  readonly #layer = h('div');
  readonly #onOpen: (key: string) => void;
  readonly #keeper: PinKeeper;
  #shown = new Map<string, { pin: HTMLElement; note: PageNote }>();
  /** Kept until the page changes: finding them goes through all of it, and pins are placed at each scroll. */
  #modals: Element[] | undefined;

  constructor(overlay: Overlay) {
    const { stage, composer, notes, channel } = overlay;
    this.#keeper = new PinKeeper(channel, () => {
      this.#modals = undefined;
      this.place();
      overlay.render();
    });
    this.#onOpen = (key) =>
      composer.heldKeys.includes(key) ? overlay.openPanel('notes') : notes.openThread(key, true);
    stage.addStyles(styles);
    stage.layer.prepend(this.#layer);
  }

  pinOf(key: string): HTMLElement | undefined {
    return this.#shown.get(key)?.pin;
  }

  show(notes: [string, PageNote][]): void {
    const before = this.#shown;
    // With no pin, nothing was watching the page.
    if (before.size === 0) this.#modals = undefined;
    this.#shown = new Map();
    for (const [key, note] of notes) {
      const { card } = note;
      const pin = before.get(key)?.pin ?? this.#layer.appendChild(button({ class: 'pin' }, () => this.#onOpen(key)));
      const label = card ? `Note ${card.id}: ${statusLabel(card)}` : 'Note not sent yet';
      before.delete(key);
      this.#shown.set(key, { pin, note });
      if (pin.title === label) continue;
      pin.dataset.status = card?.status ?? 'unsent';
      pin.textContent = card ? `${card.id}${MARKS[card.status] ?? ''}` : '·';
      pin.ariaLabel = label;
      pin.title = label;
    }
    for (const { pin } of before.values()) pin.remove();
    this.#keeper.follow(notes.map(([, note]) => note));
    this.place();
  }

  /** Reads every box, then writes: one layout however many pins there are. */
  place(): void {
    if (this.#shown.size === 0) return;
    this.#modals ??= [...document.querySelectorAll(':modal,[aria-modal=true]')];
    const isCovered = coveredByModal(this.#modals);
    const boxes = [...this.#shown.values()].map(({ pin, note: { element } }) => ({
      pin,
      element,
      box: element?.checkVisibility() && !isCovered(element) && boxOf(element),
    }));
    const stacked = new Map<Element | undefined, number>();
    for (const { pin, element, box } of boxes) {
      const earlier = stacked.get(element) ?? 0;
      stacked.set(element, earlier + 1);
      pin.hidden = !box;
      if (!box) continue;
      // It stays in view for as long as any of its target does.
      const top = box.y + box.height > 0 ? Math.max(box.y - PIN_PX + 8, 3) : box.y - PIN_PX * 2;
      moveTo(pin, clamp(box.x + box.width - 8, 3, innerWidth - PIN_PX * 2) - earlier * (PIN_PX + 12), top);
    }
  }
}
