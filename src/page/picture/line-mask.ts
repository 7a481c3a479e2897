import { maskText } from '../../core/mask.ts';
import { squeeze } from '../../core/text.ts';
import { safeText } from '../privacy.ts';

const MAX_LINE_CHARS = 10_000;

/** Masks runs of text. A secret that inline elements split has no shape in any one run, so each is held to its block. */
export class LineMask {
  /** A block's masked text, or null if it holds no secret. */
  readonly #blocks = new Map<Element, string | null>();

  of(text: string, parent: Element): string {
    const masked = maskText(text);
    const words = squeeze(masked);
    const whole = words ? this.#around(parent) : null;
    return whole === null || whole.includes(words) ? masked : masked.replace(/\S/g, '•');
  }

  #around(element: Element): string | null {
    if (element.parentElement && getComputedStyle(element).display.startsWith('inline'))
      return this.#around(element.parentElement);
    if (!this.#blocks.has(element)) {
      const written = element.firstElementChild ? element.textContent.slice(0, MAX_LINE_CHARS) : '';
      this.#blocks.set(element, maskText(written) === written ? null : safeText(element, MAX_LINE_CHARS));
    }
    return this.#blocks.get(element) ?? null;
  }
}
