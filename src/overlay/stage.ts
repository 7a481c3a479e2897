import { OVERLAY_TAG } from '../protocol/constants.ts';
import theme from '../ui/theme.css';
import { h } from './elements.ts';
import styles from './overlay.css';

/** The overlay's place in the page: a shadow root whose content is in the top layer. */
export class Stage {
  readonly host = document.createElement(OVERLAY_TAG);
  readonly root = this.host.attachShadow({ mode: 'open' });
  readonly layer = h('div', { class: 'stage theme', popover: 'manual', role: 'region', 'aria-label': 'Deixis' });

  constructor() {
    this.addStyles(theme + styles);
    this.root.append(this.layer);
    this.raise();
    // A dialog that opens makes us inert; one that is removed, or a replaced document, takes us with it.
    new MutationObserver(() => this.#keepInPlace()).observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ['open'],
    });
    document.addEventListener('fullscreenchange', () => this.raise());
  }

  /** A constructed sheet needs no leave from the page's CSP. */
  addStyles(css: string): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.root.adoptedStyleSheets = [...this.root.adoptedStyleSheets, sheet];
  }

  /** Gets above whatever has entered the top layer since. */
  raise(): void {
    const parent = this.#parent();
    const focused = this.root.activeElement as HTMLElement | null;
    if (this.host.parentNode !== parent) parent?.append(this.host);
    if (!this.host.isConnected) return;
    this.layer.togglePopover(false);
    this.layer.showPopover();
    this.layer.style.zoom = String(1 / (parent?.currentCSSZoom ?? 1));
    focused?.focus({ preventScroll: true });
  }

  /** Outside a modal dialog everything is inert, top layer or not, so the overlay moves inside it. */
  #parent(): Element | null {
    const modals = [...document.getElementsByTagName('dialog')].filter((dialog) => dialog.matches(':modal'));
    return (
      modals.findLast((dialog) => dialog.matches(':focus-within')) ??
      modals.at(-1) ??
      document.fullscreenElement ??
      document.documentElement
    );
  }

  #keepInPlace(): void {
    if (this.host.parentNode !== this.#parent()) this.raise();
  }
}
