import { point } from '../pointing.ts';
import { swallow } from '../shield.ts';
import type { Mode } from './mode.ts';

function isOurKey({ type, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return type === 'keydown' && (key === 'Enter' || (/^(Arrow.*|[?ln ])$/.test(key) && !ctrlKey && !metaKey && !altKey));
}

/** The pointer or the keys move the highlight, until something is chosen. */
export const picking: Mode = {
  enter({ stage }) {
    // Keys are for pointing now, also when it was our own button that started it.
    (stage.root.activeElement as HTMLElement | null)?.blur();
  },
  onPageEvent(overlay, event) {
    if (isOurKey(event as KeyboardEvent)) {
      swallow(event);
      overlay.pointByKey(event as KeyboardEvent);
    }
    // Tab moves the highlight with the focus.
    if (event.type === 'focusin') overlay.highlight.show(event.composedPath()[0] as Element);
    point(overlay, event);
  },
  back: 'idle',
};
