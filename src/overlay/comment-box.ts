import { boxOf } from '../page/tree.ts';
import { isSendKey } from '../ui/keys.ts';
import { button, h } from './elements.ts';
import { cover } from './highlight.ts';
import { labelOf } from './label.ts';
import { placeBeside } from './placement.ts';
import { describePresence, INVITATION, type Presence } from './presence.ts';
import type { Pick } from './selection.ts';

export interface CommentActions {
  send(): void;
  copy(): void;
  typed(): void;
}

/** The box in which a note is written, and the marks on what it is about. */
export class CommentBox {
  readonly input = h('textarea', { 'aria-label': 'Comment', placeholder: 'What should change?', rows: '2' });
  readonly element: HTMLElement;
  readonly #marks = h('div');
  readonly #name = h('b');
  readonly #place = h('span', { class: 'grow muted' });
  readonly #project = h('span', { class: 'project grow muted', title: 'The project that gets this note' });
  readonly #hint = h('p', { class: 'hint' });
  #elements: Element[] = [];

  constructor(layer: HTMLElement, actions: CommentActions) {
    const copy = button({ class: 'copy muted' }, actions.copy, 'Copy as prompt');
    this.element = h(
      'div',
      { class: 'card', role: 'dialog', 'aria-label': 'New note', hidden: '' },
      h('div', { class: 'subject row' }, this.#name, this.#place),
      this.input,
      h('div', { class: 'row' }, copy, this.#project, button({ class: 'primary' }, actions.send, 'Send')),
      this.#hint,
    );
    this.input.addEventListener('keydown', (event) => {
      if (!isSendKey(event)) return;
      event.preventDefault();
      actions.send();
    });
    this.input.addEventListener('input', () => {
      this.place();
      actions.typed();
    });
    layer.append(this.#marks, this.element);
  }

  open(picks: Pick[], multi: boolean): void {
    this.#elements = picks.flatMap(({ element }) => element ?? []);
    const [first] = this.#elements;
    const [name, place] =
      picks.length > 1
        ? [`${picks.length} elements`, '']
        : first
          ? labelOf(first)
          : ['Your note', 'its target has moved'];
    this.#name.textContent = name;
    this.#place.textContent = place;
    this.#marks.replaceChildren(...this.#elements.map(() => h('div', { class: multi ? 'box multi' : 'box' })));
    this.element.hidden = false;
    this.place();
    this.input.focus({ preventScroll: true });
  }

  close(): void {
    this.element.hidden = true;
    this.#elements = [];
    this.#marks.replaceChildren();
  }

  place(): void {
    if (this.element.hidden) return;
    const last = this.#elements.findLast((element) => element.isConnected);
    placeBeside(
      this.element,
      last ? boxOf(last) : { x: innerWidth / 2 - 170, y: innerHeight / 3, width: 0, height: 0 },
    );
    for (const [index, element] of this.#elements.entries()) cover(this.#marks.children[index] as HTMLElement, element);
  }

  showPresence(presence: Presence): void {
    const [status] = describePresence(presence);
    this.#project.textContent = presence.project;
    this.#hint.hidden = status !== 'away' && status !== 'nobody';
    if (status === 'away') this.#hint.replaceChildren(`${presence.away} Your note is kept, and goes when it is back.`);
    else
      this.#hint.replaceChildren('No agent is listening, so the note will wait. Tell yours: ', h('q', {}, INVITATION));
    this.place();
  }
}
