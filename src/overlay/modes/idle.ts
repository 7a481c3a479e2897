import type { Mode } from './mode.ts';

let pageFocus: Element | null = null;

/** The page is the person's, and we only show pins. */
export const idle: Mode = {
  enter({ highlight, glow }) {
    highlight.show(undefined);
    glow.hidden = true;
    (pageFocus as HTMLElement | null)?.focus?.({ preventScroll: true });
    pageFocus = null;
  },

  leave({ stage, glow }) {
    pageFocus = document.activeElement;
    glow.hidden = false;
    stage.raise();
  },
};
