import { point } from '../pointing.ts';
import type { Mode } from './mode.ts';

/** The comment box is open. Pointing goes on, to change or add to what the note is about. */
export const commenting: Mode = {
  enter({ box, highlight, composer }) {
    highlight.show(undefined);
    box.open();
    composer.keep();
  },
  leave({ box, highlight, selection }, next) {
    box.close();
    // Keys go on from where the person was.
    if (next === 'picking') highlight.show(selection.picks.at(-1)?.element);
  },
  onPageEvent(overlay, event) {
    point(overlay, event);
    // A focus trap of the page, or Tab, has taken the focus out of the box.
    if (event.type === 'focusin') overlay.box.focus();
  },
  back: 'picking',
};
