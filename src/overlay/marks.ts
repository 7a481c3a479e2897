import { boxOf } from '../page/tree.ts';
import type { Rect } from '../protocol/target.ts';
import { h } from './elements.ts';
import { coverRect } from './placement.ts';
import type { Pick } from './selection.ts';

type Marked = Omit<Pick, 'capture'>;

/** The outlines on what is selected. */
export class Marks {
  readonly #layer = h('div');
  #picks: Marked[] = [];
  #multi = false;
  /** The box around all of them, which the comment box keeps clear of. */
  bounds: Rect | undefined;

  constructor(layer: HTMLElement) {
    layer.append(this.#layer);
  }

  show(picks: Marked[], multi = false): void {
    this.#picks = picks;
    this.#multi = multi;
    this.place();
  }

  /** Reads every box, then writes: one layout however many there are. */
  place(): void {
    const marks = this.#picks.flatMap(({ element, part }) => {
      if (!element?.isConnected) return [];
      const radius = part ? '' : getComputedStyle(element).borderRadius;
      const kind = part?.kind ?? (this.#multi ? 'multi' : '');
      return (part?.rects() ?? [boxOf(element)]).map((rect) => ({ rect, radius, kind }));
    });
    // Boxes are reused: a new one has the whole page painted again.
    const spare = [...this.#layer.children] as HTMLElement[];
    for (const { rect, radius, kind } of marks) {
      const box = spare.shift() ?? this.#layer.appendChild(h('div'));
      box.className = `box ${kind}`;
      coverRect(box, rect, radius);
    }
    for (const box of spare) box.remove();
    const rects = marks.map(({ rect }) => rect);
    const [x, y] = [Math.min(...rects.map(({ x }) => x)), Math.min(...rects.map(({ y }) => y))];
    const width = Math.max(...rects.map((rect) => rect.x + rect.width)) - x;
    this.bounds = rects[0] && { x, y, width, height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y };
  }
}
