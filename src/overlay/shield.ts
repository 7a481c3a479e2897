import type { Stage } from './stage.ts';

const COPIED_FIELDS =
  'key code keyCode isComposing shiftKey ctrlKey metaKey altKey clientX clientY button pointerId clipboardData'.split(
    ' ',
  );

/**
 * Keeps an event of our interface from the page, whose capture listeners would get it before ours. It is stopped at
 * the window, and a copy that cannot leave the shadow root is sent to its target. The copy is a plain Event, so only
 * the original types, focuses or toggles anything. Says whether the event was ours.
 */
export function keepToOverlay(event: Event, { host }: Stage): boolean {
  const ours = event.target === host;
  // The page's focused field must not learn that it lost focus to us, or its menu would close.
  const toOrFromUs = (event as FocusEvent).relatedTarget === host && /^(focus|blur)/.test(event.type);
  if (ours || toOrFromUs) event.stopImmediatePropagation();
  if (!ours) return toOrFromUs;
  const copy = new Event(event.type, { bubbles: event.bubbles, cancelable: true });
  for (const field of COPIED_FIELDS) Object.assign(copy, { [field]: event[field as keyof Event] });
  if (!event.composedPath()[0]?.dispatchEvent(copy)) event.preventDefault();
  return true;
}

export function swallow(event: Event): void {
  event.stopImmediatePropagation();
  // Touch and wheel keep scrolling the page; a cancelled pointer event would hide the mouse event that moves focus.
  if (!/^(touch|wheel|pointer)/.test(event.type)) event.preventDefault();
}
