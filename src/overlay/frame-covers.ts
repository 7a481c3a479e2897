import { ignore } from '../page/runtime.ts';
import { boxOf, type Root } from '../page/tree.ts';
import { h } from './elements.ts';
import { coverRect } from './placement.ts';

/** A frame keeps the pointer's events to itself, so while picking each lies under a clear cover of ours. */
export class FrameCovers {
  readonly #layer = h('div');
  readonly #covers = new Map<Element, HTMLElement>();

  constructor(layer: HTMLElement) {
    layer.prepend(this.#layer);
  }

  add(root: Root): void {
    for (const frame of root.querySelectorAll('iframe,embed,object'))
      if (!this.#covers.has(frame))
        this.#covers.set(frame, this.#layer.appendChild(h('div', { class: 'frame-cover' })));
    if (this.#covers.size > 0) import('./frame-wheel.ts').then(({ passWheelOn }) => passWheelOn(this.#layer), ignore);
    this.place();
  }

  place(): void {
    for (const [frame, box] of this.#covers) coverRect(box, boxOf(frame));
  }

  clear(): void {
    this.#covers.clear();
    this.#layer.replaceChildren();
  }
}
