import { OVERLAY_TAG } from '../../protocol/constants.ts';
import { onHost } from './host-link.ts';

const INPUT =
  'pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu touchstart touchend keydown keypress keyup beforeinput paste cut drop submit';

export function isOnOverlay({ target }: Event): boolean {
  return (target as Element | null)?.localName === OVERLAY_TAG;
}

/** Holds the person's input back while an agent changes the page. `inert` on the frame would not stop typing. */
export function enforceFreeze(): void {
  let frozen = false;
  onHost('freeze', (message) => {
    frozen = message.frozen;
  });
  function hold(event: Event): void {
    if (!frozen || !event.isTrusted || isOnOverlay(event)) return;
    event.stopImmediatePropagation();
    // Scrolling goes on, and Tab still leads out to the viewer's controls.
    if (!event.type.startsWith('touch') && (event as KeyboardEvent).key !== 'Tab') event.preventDefault();
  }
  for (const type of INPUT.split(' ')) addEventListener(type, hold, true);
}
