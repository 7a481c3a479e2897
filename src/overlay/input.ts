import { boot } from '../page/runtime.ts';
import { isComposing } from '../ui/keys.ts';
import { matchesHotkey } from './hotkey.ts';
import type { Overlay } from './overlay.ts';
import { keepToOverlay, swallow } from './shield.ts';

/** Decides who gets each input event: our interface, the current mode, or the page. */
export function routeInput(overlay: Overlay): void {
  const { stage } = overlay;
  /** A key that went down for us must not come up in the page, where focus may be by then. */
  const ourKeys = new Set<string>();

  function isCommand(event: KeyboardEvent): boolean {
    // An open panel takes its own Escape, and a new hotkey.
    if (event.type !== 'keydown' || isComposing(event) || stage.root.activeElement?.closest('.panel')) return false;
    if (!matchesHotkey(event, overlay.hotkey)) return event.key === 'Escape' && overlay.stepBack();
    if (!event.repeat) overlay.togglePicking();
    return true;
  }

  function route(event: KeyboardEvent): void {
    // A dialog that opens inside a shadow root shows itself only by taking the focus.
    if (event.type === 'focusin') stage.keepInPlace(event.composedPath().reverse());
    for (const listener of overlay.onInput) listener(event);
    if (isCommand(event) || (event.type === 'keyup' && ourKeys.delete(event.code) && !stage.owns(event)))
      swallow(event);
    else if (!keepToOverlay(event, stage)) overlay.current.onPageEvent?.(overlay, event);
    else if (event.type === 'pointerover') overlay.highlight.show(undefined);
    if (event.type === 'keydown' && event.cancelBubble) ourKeys.add(event.code);
  }

  boot.onEvent = (event) => {
    try {
      route(event as KeyboardEvent);
    } catch (thrown) {
      // Never into the page: its error handlers and overlays would report it as its own.
      overlay.toasts.show(`Deixis hit an error: ${thrown}`, 'error');
    }
  };
}
