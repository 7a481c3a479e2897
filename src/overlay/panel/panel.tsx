// The panel beside the pill: notes, agents and keys. Loaded when it is first opened.
import { type JSX, render } from 'preact';
import { innermost } from '../../page/tree.ts';
import { CROSS, IconButton } from '../../ui/icon.tsx';
import { isComposing } from '../../ui/keys.ts';
import threadStyles from '../../ui/thread.css';
import { h } from '../elements.ts';
import { matchesHotkey } from '../hotkey.ts';
import type { Overlay } from '../overlay.ts';
import { focusQuietly } from '../shield.ts';
import { AgentsView } from './agents-view.tsx';
import { KeysView } from './keys-view.tsx';
import { NotesView } from './notes-view.tsx';
import styles from './panel.css';

export interface ViewProps {
  overlay: Overlay;
  close(): void;
}

const VIEWS = { notes: NotesView, agents: AgentsView, keys: KeysView };
export type PanelView = keyof typeof VIEWS;

const GAP_PX = 8;

class Panel {
  readonly #overlay: Overlay;
  readonly #card = h('div', {
    class: 'card panel',
    role: 'dialog',
    'aria-label': 'Deixis panel',
    tabindex: '-1',
    hidden: '',
  });
  #view: PanelView | undefined;
  #cameFrom: Element | undefined;

  constructor(overlay: Overlay) {
    const { stage } = overlay;
    this.#overlay = overlay;
    stage.addStyles(threadStyles);
    stage.addStyles(styles);
    stage.layer.append(this.#card);
    overlay.onRender.add(() => this.#render());
    overlay.onMove.add(() => this.#place());
    overlay.onInput.add((event) => {
      if (!this.#view) return;
      if (event.type === 'pointerdown' && !stage.owns(event)) this.#close();
      if (event.type === 'pointerup') this.#place();
    });
    this.#card.addEventListener('keydown', (event) => {
      const isHotkey = matchesHotkey(event, overlay.hotkey);
      if (!isHotkey && (event.key !== 'Escape' || isComposing(event))) return;
      event.preventDefault();
      this.#close();
      if (isHotkey) overlay.togglePicking();
    });
  }

  toggle(view: PanelView): void {
    if (view === this.#view) return this.#close();
    if (this.#overlay.mode === 'commenting') this.#overlay.enter('picking');
    if (!this.#view) this.#cameFrom = this.#overlay.stage.root.activeElement ?? innermost(':focus');
    this.#view = view;
    this.#render();
    if (!this.#card.matches(':focus-within')) this.#card.focus({ preventScroll: true });
  }

  #close(): void {
    if (this.#card.matches(':focus-within')) {
      (this.#overlay.stage.root.activeElement as HTMLElement).blur();
      focusQuietly(this.#cameFrom);
    }
    this.#view = undefined;
    this.#render();
  }

  #render(): void {
    if (this.#overlay.mode === 'commenting') this.#view = undefined;
    const hadFocus = this.#card.matches(':focus-within');
    this.#card.hidden = !this.#view;
    render(this.#view && this.#content(this.#view), this.#card);
    // The button that had it may be gone with its note.
    if (hadFocus && !this.#card.matches(':focus-within')) this.#card.focus({ preventScroll: true });
    this.#place();
  }

  #content(view: PanelView): JSX.Element {
    const View = VIEWS[view];
    const close = (): void => this.#close();
    return (
      <>
        <div class="tabs row">
          {(Object.keys(VIEWS) as PanelView[]).map((name) => (
            <button
              key={name}
              type="button"
              aria-current={name === view}
              onClick={() => name === view || this.toggle(name)}
            >
              {name.replace(/./, (letter) => letter.toUpperCase())}
            </button>
          ))}
          <span class="grow" />
          <IconButton title="Close" shape={CROSS} onClick={close} />
        </div>
        <div key={view} class="view">
          <View overlay={this.#overlay} close={close} />
        </div>
      </>
    );
  }

  /** Held by the edge that is next to the pill, so that it grows away from it. */
  #place(): void {
    if (!this.#view) return;
    const pill = this.#overlay.pill.element;
    if (pill.hidden && this.#card.style.inset) return;
    const { top, bottom, left, right } = pill.getBoundingClientRect();
    const { clientWidth, clientHeight } = this.#overlay.stage.layer;
    const above = top > clientHeight - bottom;
    const offset = (above ? clientHeight - top : bottom) + GAP_PX;
    const room = clientWidth - this.#card.offsetWidth - GAP_PX;
    const x = Math.max(GAP_PX, Math.min(left + right > clientWidth ? right - this.#card.offsetWidth : left, room));
    this.#card.style.inset = above ? `auto auto ${offset}px ${x}px` : `${offset}px auto auto ${x}px`;
    this.#card.style.maxHeight = `${clientHeight - offset - GAP_PX}px`;
  }
}

let panel: Panel | undefined;

export function togglePanel(overlay: Overlay, view: PanelView): void {
  panel ??= new Panel(overlay);
  panel.toggle(view);
}
