import { ignore } from '../page/runtime.ts';
import { Shelf } from '../page/storage.ts';
import { button, h, icon } from './elements.ts';
import type { Overlay } from './overlay.ts';
import { describePresence } from './presence.ts';

/** The one thing that is always on screen, unless the person hides it. */
export class Pill {
  readonly element: HTMLElement;
  /** Where it was pressed, and where it was then. */
  grip: [x: number, y: number, box: DOMRect] | undefined;
  readonly #overlay: Overlay;
  readonly #pick: HTMLButtonElement;
  readonly #send: HTMLButtonElement;
  readonly #keys: HTMLButtonElement;
  readonly #held = h('span', { 'aria-hidden': 'true' });
  readonly #count = h('span', { class: 'count', title: 'Selected' });
  readonly #text = h('span', { class: 'grow muted' });
  readonly #presence = h('span', { class: 'presence row', role: 'status' }, h('span', { class: 'dot' }), this.#text);
  /** Shares of the free room, from 0 to 1, so that it keeps its place in a window of any size. */
  readonly #position = new Shelf<[x: number, y: number]>('localStorage', 'pill');
  /** For this tab only: a device with no keys has no hotkey to bring it back. */
  readonly hiding = new Shelf<boolean>('sessionStorage', 'hidden');

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    const pointer = icon(
      'M2 6V3.5A1.5 1.5 0 0 1 3.5 2H6m4 0h2.5A1.5 1.5 0 0 1 14 3.5V6M2 10v2.5A1.5 1.5 0 0 0 3.5 14H6m1-7 7.5 3-3.2 1.3L10 14.5z',
    );
    this.#pick = button({}, () => overlay.togglePicking(), pointer, 'Pick');
    this.#send = button(
      { class: 'primary', title: 'The held notes, as one batch' },
      () => overlay.composer.sendHeld(),
      'Send',
      this.#held,
    );
    this.#keys = button({ class: 'icon', title: 'Keys', 'aria-label': 'Keys' }, () => overlay.openPanel('keys'), '?');
    const list = button(
      { class: 'icon', title: 'Notes' },
      () => overlay.openPanel('notes'),
      icon('M3 4h10M3 8h10M3 12h6'),
    );
    this.element = h(
      'div',
      { class: 'pill row' },
      this.#presence,
      this.#count,
      this.#send,
      this.#keys,
      list,
      this.#pick,
    );
    // The page keeps its focus, and with it any menu that is open.
    this.element.addEventListener('mousedown', (event) => event.preventDefault());
    this.element.addEventListener('pointerdown', ({ clientX, clientY }) => {
      this.grip = [clientX, clientY, this.element.getBoundingClientRect()];
    });
    const makeMovable = (): unknown => import('./pill-drag.ts').then((drag) => drag.makeMovable(overlay), ignore);
    this.element.addEventListener('pointerover', makeMovable, { once: true });
    this.moveTo(this.#position.get());
    overlay.stage.layer.append(this.element);
  }

  moveTo(position?: [x: number, y: number]): void {
    if (!position) return;
    const [x, y] = position;
    this.element.style.cssText = `--x:${x};--y:${y}`;
    this.#position.set(position);
  }

  show(): void {
    const { mode, presence, selection, hotkey, composer } = this.#overlay;
    const [status, text] = describePresence(presence);
    const picking = mode !== 'idle';
    const held = composer.heldKeys.length;
    this.element.hidden = !picking && held === 0 && !!this.hiding.get();
    Object.assign(this.#pick, {
      ariaPressed: picking,
      ariaKeyShortcuts: hotkey,
      title: `Point at something (${hotkey})`,
    });
    this.#count.hidden = !picking || selection.multi.length === 0;
    this.#count.textContent = String(selection.multi.length);
    this.#send.hidden = held === 0 || mode === 'commenting';
    this.#held.textContent = String(held);
    this.#keys.hidden = !picking;
    this.#presence.dataset.status = status;
    this.#presence.title = text;
    // Written again, it would be read out again.
    if (this.#text.textContent !== text) this.#text.textContent = text;
    // Quiet until wanted: with nobody there, the dot says enough. While picking it must cover little.
    this.#text.hidden = picking || status === 'nobody';
  }
}
