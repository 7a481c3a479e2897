import type { Overlay } from './overlay.ts';
import { swallow } from './shield.ts';

/**
 * The browser closes a native popover on a press outside it, before any listener runs and whatever they do. When that
 * press was ours, the popover is opened again before the next paint, and the page hears of neither.
 */
export function undoLightDismiss(overlay: Overlay): void {
  let pressIsOurs = false;
  const closed: HTMLElement[] = [];
  const silenced = new WeakSet<EventTarget>();

  overlay.onInput.add((event) => {
    if (/^(pointer(down|move)|keydown)$/.test(event.type))
      pressIsOurs = overlay.mode !== 'idle' || (event.type !== 'keydown' && overlay.stage.owns(event));
    if (closed.length === 0 || !/^(pointer|click)/.test(event.type)) return;
    // Outermost first: they closed from the inside out.
    for (const popover of closed.splice(0).reverse()) {
      const source = document.querySelector<HTMLElement>(`[popovertarget="${CSS.escape(popover.id)}"]`) ?? undefined;
      if (popover.isConnected) popover.showPopover({ source });
    }
    overlay.stage.raise();
  });

  function onToggle(event: Event): void {
    const popover = event.target as HTMLElement;
    if (
      event.type === 'beforetoggle' &&
      pressIsOurs &&
      /auto|hint/.test(`${popover.popover}`) &&
      (event as ToggleEvent).newState === 'closed'
    ) {
      closed.push(popover);
      silenced.add(popover);
    }
    if (!silenced.has(popover)) return;
    event.stopImmediatePropagation();
    if (event.type === 'toggle') silenced.delete(popover);
  }
  addEventListener('beforetoggle', onToggle, true);
  addEventListener('toggle', onToggle, true);
  // A dialog with `closedby="any"` asks first.
  addEventListener('cancel', (event) => pressIsOurs && event.cancelable && swallow(event), true);
}
