import { VIEW_ATTRIBUTES } from '../../core/hints.ts';

export function findView(name: string): HTMLElement | null {
  return document.querySelector(VIEW_ATTRIBUTES.map((attribute) => `[${attribute}="${CSS.escape(name)}"]`).join());
}

/** Gives a hint's target the focus. The page scrolls only if its start cannot be seen. */
export function reveal(name: string): void {
  const view = findView(name);
  if (!view) return;
  if (view instanceof HTMLDialogElement && !view.open) view.showModal();
  for (let details = view.closest('details'); details; details = details.parentElement?.closest('details') ?? null)
    details.open = true;
  if (view.tabIndex < 0) view.tabIndex = -1;
  view.focus({ preventScroll: true });
  const { top, height } = view.getBoundingClientRect();
  const behavior = matchMedia('(prefers-reduced-motion: reduce)').matches ? 'instant' : 'smooth';
  if (top < 0 || top + Math.min(height, 40) > innerHeight) view.scrollIntoView({ block: 'nearest', behavior });
}
