import type { Stage } from './stage.ts';

const COPIED_FIELDS =
  'key code keyCode isComposing shiftKey ctrlKey metaKey altKey clientX clientY button pointerId clipboardData'.split(
    ' ',
  );

export const FOCUS_EVENT = /^(focus|blur)/;

let quiet = false;

/** Moves the focus without the page hearing of it. */
export function focusQuietly(element: Element | undefined): void {
  quiet = true;
  (element as HTMLElement | undefined)?.focus?.({ preventScroll: true });
  quiet = false;
}

/**
 * Keeps an event of our interface from the page, whose capture listeners would get it before ours. It is stopped at
 * the window, and a copy that cannot leave the shadow root is sent to its target. The copy is a plain Event, so only
 * the original types, focuses or toggles anything. Says whether the event was ours.
 */
export function keepToOverlay(event: Event, stage: Stage): boolean {
  if (!stage.owns(event)) {
    // The page's focused field must not learn that it lost focus to us, or its menu would close.
    if (FOCUS_EVENT.test(event.type) && (quiet || (event as FocusEvent).relatedTarget === stage.host))
      event.stopImmediatePropagation();
    return false;
  }
  event.stopImmediatePropagation();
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
