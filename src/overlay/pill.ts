import { button, h, icon } from './elements.ts';
import { describePresence, type Presence } from './presence.ts';

/** The one thing that is always on screen. */
export class Pill {
  readonly element: HTMLElement;
  readonly #pick: HTMLButtonElement;
  readonly #count = h('span', { class: 'count', hidden: '' });
  readonly #text = h('span', { class: 'grow muted' });
  readonly #presence = h('span', { class: 'presence row', role: 'status' }, h('span', { class: 'dot' }), this.#text);

  constructor(layer: HTMLElement, hotkey: string, onPick: () => void) {
    const pointer = icon(
      'M2 6V3.5A1.5 1.5 0 0 1 3.5 2H6m4 0h2.5A1.5 1.5 0 0 1 14 3.5V6M2 10v2.5A1.5 1.5 0 0 0 3.5 14H6m1-7 7.5 3-3.2 1.3L10 14.5z',
    );
    this.#pick = button(
      { title: `Point at something (${hotkey})`, 'aria-keyshortcuts': hotkey },
      onPick,
      pointer,
      'Pick',
    );
    // The page keeps its focus, and with it any menu that is open.
    this.#pick.addEventListener('mousedown', (event) => event.preventDefault());
    this.element = h('div', { class: 'pill row' }, this.#pick, this.#count, this.#presence);
    layer.append(this.element);
  }

  show(picking: boolean, selected: number, presence: Presence): void {
    const [status, text] = describePresence(presence);
    this.#pick.setAttribute('aria-pressed', String(picking));
    this.#count.hidden = !picking || selected === 0;
    this.#count.textContent = String(selected);
    this.#presence.dataset.status = status;
    this.#presence.title = text;
    this.#text.textContent = text;
    // Quiet until wanted: with nobody there, the dot says enough.
    this.#text.hidden = !picking && status === 'nobody';
  }
}
