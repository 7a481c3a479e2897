import { ignore } from '../page/runtime.ts';
import type { Overlay } from './overlay.ts';
import type { PageNote } from './page-notes.ts';
import type { PinLayer } from './pin-layer.ts';

/** The pins, whose code loads with the first of them. */
export class Pins {
  readonly #load: () => void;
  #layer: PinLayer | undefined;
  #notes: [string, PageNote][] = [];

  constructor(overlay: Overlay) {
    this.#load = () =>
      import('./pin-layer.ts').then(({ PinLayer }) => {
        this.#layer ??= new PinLayer(overlay);
        this.#layer.show(this.#notes);
      }, ignore);
  }

  pinOf(key: string): HTMLElement | undefined {
    return this.#layer?.pinOf(key);
  }

  show(notes: [string, PageNote][]): void {
    this.#notes = notes;
    if (this.#layer) this.#layer.show(notes);
    else if (notes.length > 0) this.#load();
  }

  place(): void {
    this.#layer?.place();
  }
}
