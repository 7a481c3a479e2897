import { clip } from '../core/text.ts';
import { boot } from '../page/runtime.ts';
import type { ToastStatus } from '../protocol/drive-calls.ts';
import { h } from './elements.ts';

const MAX_TOASTS = 3;
const SHOWN_MS = 4000;
const READING_MS_PER_CHAR = 40;

export class Toasts {
  readonly #list = h('div', { class: 'toasts', role: 'log', 'aria-label': 'Messages from Deixis' });

  constructor(layer: HTMLElement) {
    layer.append(this.#list);
  }

  show(message: string, status: ToastStatus = 'info', from = ''): void {
    const shown = clip(message, 400);
    const words = h('p', {}, ...(from ? [h('b', {}, from), ' '] : []), shown);
    const toast = h('div', { class: 'toast row', 'data-status': status }, h('span', { class: 'dot' }), words);
    // Progress is replaced by whatever comes next.
    this.#list.querySelector('[data-status=progress]')?.remove();
    if (this.#list.childElementCount >= MAX_TOASTS) this.#list.firstChild?.remove();
    this.#list.append(toast);
    boot.setTimeout(() => toast.remove(), SHOWN_MS + shown.length * READING_MS_PER_CHAR);
  }
}
