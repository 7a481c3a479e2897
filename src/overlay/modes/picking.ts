import { elementAt } from '../../page/hit-test.ts';
import { stepFrom } from '../../page/stepping.ts';
import type { Overlay } from '../overlay.ts';
import { point, toggle } from '../pointing.ts';
import { pickOf, wholePage } from '../selection.ts';
import { swallow } from '../shield.ts';
import type { Mode } from './mode.ts';

/** Says whether the key meant something. */
function onKey(overlay: Overlay, { key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const { highlight, selection } = overlay;
  const { element } = highlight;
  if (key === 'Enter' && (ctrlKey || metaKey)) overlay.composer.sendHeld();
  else if (ctrlKey || metaKey || altKey) return false;
  else if (key.startsWith('Arrow')) {
    const next = element ? (stepFrom(element, key) ?? element) : elementAt(innerWidth / 2, innerHeight / 2);
    next?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    highlight.show(next);
  } else if (key === '?') overlay.openPanel('keys');
  else if (key === 'l') overlay.openPanel('notes');
  else if (key === 'n') overlay.commentOn(wholePage());
  else if (key === ' ' && element) toggle(overlay, element);
  else if (key !== 'Enter' || !element) return false;
  else if (selection.multi.some((pick) => pick.element === element)) overlay.enter('commenting');
  else overlay.commentOn(pickOf(element));
  return true;
}

/** The pointer or the keys move the highlight, until something is chosen. */
export const picking: Mode = {
  enter({ stage }) {
    // Keys are for pointing now, also when it was our own button that started it.
    (stage.root.activeElement as HTMLElement | null)?.blur();
  },
  onPageEvent(overlay, event) {
    if (event.type === 'keydown' && onKey(overlay, event as KeyboardEvent)) return swallow(event);
    // Tab moves the highlight with the focus.
    if (event.type === 'focusin') overlay.highlight.show(event.composedPath()[0] as Element);
    point(overlay, event);
  },
  back: 'idle',
};
