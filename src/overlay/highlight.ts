import { boxOf, isCrossOrigin } from '../page/tree.ts';
import { h } from './elements.ts';
import { labelOf } from './label.ts';
import { coverRect, placeBeside } from './placement.ts';

/** The label's font has one width, so its size is known without a layout. */
const LABEL_CHAR_PX = 7.3;
const LABEL_HEIGHT_PX = 24;

export function wordsFor(element: Element): [name: string, place: string] {
  const [name, place] = labelOf(element);
  return [isCrossOrigin(element) ? 'cross-origin frame' : name, place];
}

/** Lays a box over an element, with the element's own corners. */
export function cover(box: HTMLElement, element: Element): void {
  coverRect(box, boxOf(element), getComputedStyle(element).borderRadius);
}

/** The box and label that follow the pointer. */
export class Highlight {
  readonly #box = h('div', { class: 'box' });
  readonly #name = h('b');
  readonly #place = h('span');
  readonly #label = h('div', { class: 'label', 'aria-live': 'polite' }, this.#name, this.#place);
  element: Element | undefined;

  constructor(layer: HTMLElement) {
    this.show(undefined);
    layer.append(this.#box, this.#label);
  }

  show(element: Element | undefined): void {
    this.element = element;
    if (element) {
      const [name, place] = wordsFor(element);
      const target = boxOf(element);
      cover(this.#box, element);
      this.#name.textContent = name;
      this.#place.textContent = place;
      placeBeside(this.#label, target, (name + place).length * LABEL_CHAR_PX + 24, LABEL_HEIGHT_PX);
    }
    for (const part of [this.#box, this.#label]) part.style.visibility = element ? '' : 'hidden';
  }
}
