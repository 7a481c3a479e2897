import { boot } from '../page/runtime.ts';
import { isComposing } from '../ui/keys.ts';
import { matchesHotkey } from './hotkey.ts';
import type { Overlay } from './overlay.ts';
import { keepToOverlay, swallow } from './shield.ts';

/** Decides who gets each input event: our interface, the current mode, or the page. */
export function routeInput(overlay: Overlay): void {
  /** A key that went down for us must not come up in the page, where focus may be by then. */
  const ourKeys = new Set<string>();

  function isCommand(event: KeyboardEvent): boolean {
    if (event.type !== 'keydown' || isComposing(event)) return false;
    if (!matchesHotkey(event, overlay.hotkey)) return event.key === 'Escape' && overlay.stepBack();
    if (!event.repeat) overlay.togglePicking();
    return true;
  }

  function route(event: KeyboardEvent): void {
    for (const listener of overlay.onInput) listener(event);
    const command = isCommand(event);
    if (command || (event.type === 'keyup' && ourKeys.delete(event.code) && event.target !== overlay.stage.host))
      swallow(event);
    else if (!keepToOverlay(event, overlay.stage)) overlay.current.onPageEvent?.(overlay, event);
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
