import { ignore } from '../page/runtime.ts';
import { isComposing, isSendKey } from '../ui/keys.ts';
import { button, h } from './elements.ts';
import { wordsFor } from './highlight.ts';
import type { Overlay } from './overlay.ts';
import { placeBeside } from './placement.ts';
import { describePresence, INVITATION } from './presence.ts';

/** The box in which a note is written. */
export class CommentBox {
  readonly input = h('textarea', { 'aria-label': 'Comment', placeholder: 'What should change?', rows: '2' });
  readonly element: HTMLElement;
  /** Places for the tools, which load once the box is open. */
  readonly tools = h('span');
  readonly extras = h('div', { class: 'extras' });
  readonly #overlay: Overlay;
  readonly #name = h('b');
  readonly #place = button({ class: 'place grow muted', title: 'Open in editor' }, () =>
    this.#overlay.load(import('./open-in-editor.ts'), ({ openInEditor }) =>
      openInEditor(this.#overlay, this.#place.textContent),
    ),
  );
  readonly #project = h('span', { class: 'project grow muted', title: 'The project that gets this note' });
  readonly #held = h('span', { 'aria-hidden': 'true' });
  readonly #hint = h('p', { class: 'hint' });

  constructor(overlay: Overlay) {
    const { composer } = overlay;
    this.#overlay = overlay;
    const send = button({ class: 'primary' }, () => composer.send(), 'Send', this.#held);
    this.element = h(
      'div',
      { class: 'card', role: 'dialog', 'aria-label': 'New note', hidden: '' },
      h('div', { class: 'subject row' }, this.#name, this.#place),
      this.input,
      this.extras,
      h('div', { class: 'actions row' }, this.tools, this.#project, send),
      this.#hint,
    );
    this.input.addEventListener('keydown', (event) => this.#onKey(event));
    this.input.addEventListener('input', () => {
      this.place();
      composer.keep();
    });
    overlay.stage.layer.append(this.element);
  }

  open(): void {
    const { picks } = this.#overlay.selection;
    const [{ element, part } = {}] = picks;
    const [name, place] = element ? wordsFor(element) : ['Your note', 'its target has moved'];
    const several = picks.length > 1 && !part;
    this.#name.textContent = several ? `${picks.length} elements` : (part?.name ?? name);
    this.#place.textContent = several ? '' : place;
    this.#place.ariaLabel = `${place}: Open in editor`;
    this.#place.hidden = several || !place;
    this.#place.disabled = !element;
    this.element.hidden = false;
    this.focus();
    import('./tools/tools.tsx').then(({ showTools }) => showTools(this.#overlay), ignore);
  }

  focus(): void {
    this.input.focus({ preventScroll: true });
  }

  close(): void {
    this.element.hidden = true;
  }

  place(): void {
    if (this.element.hidden) return;
    const middle = { x: innerWidth / 2 - 170, y: innerHeight / 3, width: 0, height: 0 };
    placeBeside(this.element, this.#overlay.marks.bounds ?? middle);
  }

  render(): void {
    const { presence, composer } = this.#overlay;
    const [status] = describePresence(presence);
    const held = composer.heldKeys.length;
    this.#project.textContent = presence.project;
    this.#held.textContent = String(held + 1);
    this.#held.hidden = held === 0;
    this.#hint.hidden = status !== 'away' && status !== 'nobody';
    if (status === 'away') this.#hint.replaceChildren(`${presence.away} Your note is kept, and goes when it is back.`);
    else this.#hint.replaceChildren('No agent is listening yet. Tell yours: ', h('q', {}, INVITATION));
    this.place();
  }

  #onKey(event: KeyboardEvent): void {
    const { composer } = this.#overlay;
    // Once there is text, the arrows are the caret's.
    const steps = this.input.value ? event.altKey && /^Arrow(Up|Down)/.test(event.key) : event.key.startsWith('Arrow');
    if (steps && !isComposing(event)) this.#overlay.pointByKey(event);
    else if (!isSendKey(event)) return;
    else if (event.ctrlKey || event.metaKey) composer.hold();
    else composer.send();
    event.preventDefault();
  }
}
