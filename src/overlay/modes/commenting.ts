import type { Mode } from './mode.ts';
import { point } from './picking.ts';

/** The comment box is open. Pointing goes on, to change or add to what the note is about. */
export const commenting: Mode = {
  enter({ box, selection, highlight, composer }) {
    highlight.show(undefined);
    box.open(selection.picks, selection.multi.length > 0);
    composer.keep();
  },
  leave: ({ box }) => box.close(),
  onPageEvent: point,
  back: 'picking',
};
