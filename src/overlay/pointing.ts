import { elementAt } from '../page/hit-test.ts';
import { rootOf } from '../page/tree.ts';
import { MAX_TARGETS } from '../protocol/constants.ts';
import type { Overlay } from './overlay.ts';
import { pickOf } from './selection.ts';
import { FOCUS_EVENT, swallow } from './shield.ts';

const POINTING = /^(pointer|mouse|touch|dragstart|selectstart|contextmenu|beforeinput)|click$/;
const DRAG_PX = 6;

let press: PointerEvent | undefined;
let dragging = false;

export function toggle({ selection, toasts }: Overlay, element: Element): void {
  if (!selection.toggle(element)) toasts.show(`A note holds ${MAX_TARGETS} elements at most.`, 'error');
}

function choose(overlay: Overlay, element: Element, { altKey, ctrlKey, metaKey }: PointerEvent): void {
  const { selection } = overlay;
  if (altKey) selection.set(undefined);
  else if (ctrlKey || metaKey) toggle(overlay, element);
  else return overlay.commentOn(pickOf(element));
  overlay.enter(selection.multi.length > 0 ? 'commenting' : 'picking');
}

/** Input is ours: the page sees no part of a gesture. Browsers already send at most one move a frame. */
export function point(overlay: Overlay, event: Event): void {
  if (!event.isTrusted) return;
  // Keys still scroll, move the focus and reach the browser.
  if (FOCUS_EVENT.test(event.type) || event.type.startsWith('key')) return event.stopImmediatePropagation();
  if (!POINTING.test(event.type)) return;
  swallow(event);
  // A disabled control gets pointer events, though no click.
  if (!/^pointer(move|down|up)$/.test(event.type)) return;
  const pointer = event as PointerEvent;
  const from = press;
  const released = event.type === 'pointerup';
  if (released || !pointer.buttons) press = undefined;
  // A finger that moves is scrolling.
  if (from && pointer.pointerType !== 'touch' && Math.hypot(pointer.x - from.x, pointer.y - from.y) > DRAG_PX)
    dragging = true;
  if (from && dragging && event.type !== 'pointerdown')
    return overlay.load(import('./drag.ts'), ({ drag }) => drag(overlay, from, pointer, !press));
  const element = elementAt(pointer.x, pointer.y);
  if (event.type === 'pointerdown') {
    press = pointer.button === 0 ? pointer : undefined;
    dragging = false;
    overlay.stillness.hold(element ? rootOf(element) : document);
  } else if (released && from && element) return choose(overlay, element, pointer);
  const chosen = overlay.mode === 'commenting' && overlay.selection.picks.some((pick) => pick.element === element);
  const shown = chosen ? undefined : element;
  if (shown === overlay.highlight.element) return;
  overlay.highlight.show(shown);
  const root = shown && (shown.shadowRoot ?? (rootOf(shown) as ShadowRoot));
  if (root?.host) overlay.frames.add(root);
}
