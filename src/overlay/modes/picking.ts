import { elementAt } from '../../page/hit-test.ts';
import { MAX_TARGETS } from '../../protocol/constants.ts';
import type { Overlay } from '../overlay.ts';
import { pickOf } from '../selection.ts';
import { swallow } from '../shield.ts';
import type { Mode } from './mode.ts';

const POINTING = /^(pointer|mouse|touch|dragstart|selectstart|contextmenu)|click$/;

function choose(overlay: Overlay, element: Element, { altKey, ctrlKey, metaKey }: PointerEvent): void {
  const { selection, toasts } = overlay;
  if (altKey) selection.set(undefined);
  else if (!ctrlKey && !metaKey) selection.set(pickOf(element));
  else if (!selection.toggle(element)) toasts.show(`A note holds ${MAX_TARGETS} elements at most.`, 'error');
  const emptied = altKey || ((ctrlKey || metaKey) && selection.multi.length === 0);
  overlay.enter(emptied ? 'picking' : 'commenting');
}

/** The pointer is ours: the page sees no part of a gesture. Browsers already send at most one move a frame. */
export function point(overlay: Overlay, event: Event): void {
  if (!POINTING.test(event.type) || !event.isTrusted) return;
  swallow(event);
  // A disabled control gets pointer events, though no click.
  if (event.type !== 'pointermove' && event.type !== 'pointerup') return;
  const pointer = event as PointerEvent;
  const element = elementAt(pointer.clientX, pointer.clientY);
  if (event.type === 'pointerup' && element && pointer.button === 0) return choose(overlay, element, pointer);
  const chosen = overlay.mode === 'commenting' && overlay.selection.picks.some((pick) => pick.element === element);
  const shown = chosen ? undefined : element;
  if (shown !== overlay.highlight.element) overlay.highlight.show(shown);
}

export const picking: Mode = { onPageEvent: point, back: 'idle' };
