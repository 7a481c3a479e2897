import { innermost, rootOf } from '../../page/tree.ts';
import { focusQuietly } from '../shield.ts';
import type { Mode } from './mode.ts';

let pageFocus: Element | undefined;

/** The page is the person's, and we only show pins. */
export const idle: Mode = {
  enter({ highlight, glow, stillness, frames }) {
    highlight.show(undefined);
    glow.hidden = true;
    stillness.release();
    frames.clear();
    focusQuietly(pageFocus);
    pageFocus = undefined;
  },

  leave({ stage, glow, stillness, frames, highlight }) {
    pageFocus = innermost(':focus') ?? (stage.root.activeElement || undefined);
    const hovered = innermost(':hover');
    highlight.show(pageFocus?.matches(':focus-visible') && !stage.root.activeElement ? pageFocus : hovered);
    stillness.hold(document);
    if (hovered && rootOf(hovered) !== document) stillness.hold(rootOf(hovered));
    frames.add(document);
    glow.hidden = false;
    stage.raise();
  },
};
