import { ancestorsOf } from '../page/tree.ts';
import { OVERLAY_TAG } from '../protocol/constants.ts';
import theme from '../ui/theme.css';
import { h } from './elements.ts';
import styles from './overlay.css';

/** The overlay's place in the page: a shadow root whose content is in the top layer. */
export class Stage {
  readonly host = document.createElement(OVERLAY_TAG);
  readonly root = this.host.attachShadow({ mode: 'open' });
  readonly layer = h('div', { class: 'stage theme', popover: 'manual', role: 'region', 'aria-label': 'Deixis' });
  readonly #styles = new Set<string>();
  /** In the order in which they opened. */
  #modals = [...document.querySelectorAll('dialog:modal')];
  readonly #changed = (records: MutationRecord[]): void => this.keepInPlace(records.map(({ target }) => target));
  readonly #observer = new MutationObserver(this.#changed);

  constructor() {
    this.addStyles(theme + styles);
    this.root.append(this.layer);
    this.raise();
    new MutationObserver(this.#changed).observe(document, { subtree: true, attributeFilter: ['open'] });
    document.addEventListener('fullscreenchange', () => this.raise());
  }

  /** A constructed sheet needs no leave from the page's CSP. */
  addStyles(css: string): void {
    if (this.#styles.has(css)) return;
    this.#styles.add(css);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.root.adoptedStyleSheets.push(sheet);
  }

  /** The event is of our own interface. Inside a component's dialog, its `target` would name that component. */
  owns(event: Event): boolean {
    const path = event.composedPath();
    return path.includes(this.host) && (path[0] as Element).className !== 'frame-cover';
  }

  /** Gets above whatever has entered the top layer since. */
  raise(): void {
    const parent = this.#parent();
    const focused = this.root.activeElement as HTMLElement | null;
    if (this.host.parentNode !== parent) parent?.append(this.host);
    this.#watch();
    if (!this.host.isConnected) return;
    this.layer.togglePopover(false);
    this.layer.showPopover();
    this.layer.style.zoom = String(1 / (parent?.currentCSSZoom ?? 1));
    focused?.focus({ preventScroll: true });
  }

  /** `changed` may hold a dialog that has just opened. */
  keepInPlace(changed: EventTarget[]): void {
    const dialogs = new Set([...this.#modals, ...changed] as Element[]);
    this.#modals = [...dialogs].filter((each) => each.localName === 'dialog' && each.matches(':modal'));
    this.host.inert = false;
    if (this.host.parentNode !== this.#parent() || !this.layer.matches(':popover-open')) this.raise();
  }

  /** Outside a modal dialog everything is inert, top layer or not, so the overlay moves inside it. */
  #parent(): Element | null {
    return this.#modals.at(-1) ?? document.fullscreenElement ?? document.documentElement;
  }

  /** Only what can displace us is watched: on a page that changes all the time, watching all of it is costly. */
  #watch(): void {
    this.#observer.disconnect();
    for (const each of [this.host, ...ancestorsOf(this.host)])
      this.#observer.observe(each.parentNode ?? document, { childList: true, attributeFilter: ['open'] });
    this.#observer.observe(this.host, { attributeFilter: ['inert'] });
  }
}
