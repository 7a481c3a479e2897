// Pointing by keyboard. Loaded with the first such key.
import { elementAt } from '../page/hit-test.ts';
import { stepFrom } from '../page/stepping.ts';
import type { Overlay } from './overlay.ts';
import { wholePage } from './parts.ts';
import { toggle } from './pointing.ts';
import { pickOf } from './selection.ts';

/** Moves the highlight, or the note being written, to a parent, child or sibling. */
export function step(overlay: Overlay, key: string): void {
  const { highlight, selection, mode } = overlay;
  const from = mode === 'commenting' ? selection.picks[0]?.element : highlight.element;
  const next = from ? stepFrom(from, key) : elementAt(innerWidth / 2, innerHeight / 2);
  if (!next || mode === 'idle') return;
  next.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  if (mode === 'commenting') overlay.commentOn(pickOf(next));
  else highlight.show(next);
}

export function onKey(overlay: Overlay, { key, ctrlKey, metaKey }: KeyboardEvent): void {
  const { element } = overlay.highlight;
  if (key.startsWith('Arrow')) step(overlay, key);
  else if (overlay.mode !== 'picking') return;
  else if (ctrlKey || metaKey) overlay.composer.sendHeld();
  else if (key === '?') overlay.openPanel('keys');
  else if (key === 'l') overlay.openPanel('notes');
  else if (key === 'n') overlay.commentOn(wholePage());
  else if (!element) return;
  else if (key === ' ') toggle(overlay, element);
  else if (overlay.selection.multi.some((pick) => pick.element === element)) overlay.enter('commenting');
  else overlay.commentOn(pickOf(element));
}
