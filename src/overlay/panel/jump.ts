import { MASKED } from '../../core/mask.ts';
import { currentRoute } from '../../page/location.ts';
import { boot } from '../../page/runtime.ts';
import type { NoteCard } from '../../protocol/note.ts';
import type { Overlay } from '../overlay.ts';

const PATIENCE_MS = 5000;

/** Part of its address was masked or cut, so there is no way to go there. */
export function isReachable({ route, url }: NoteCard): boolean {
  return route === currentRoute() || !MASKED.test(url);
}

/** Shows the note that was jumped to, as soon as its target has been found. */
export function arrive(overlay: Overlay): void {
  const { notes, jumping, onRender, toasts } = overlay;
  const key = jumping.get() ?? '';
  const timer = boot.setTimeout(() => {
    stop();
    toasts.show('What that note is about is not on the page now.');
  }, PATIENCE_MS);
  function stop(): void {
    jumping.set(undefined);
    onRender.delete(reveal);
    boot.clearTimeout(timer);
  }
  function reveal(): void {
    const { element, route } = notes.all.get(key) ?? {};
    if (route !== currentRoute() || !element?.checkVisibility()) return;
    stop();
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    notes.openThread(key, true);
  }
  onRender.add(reveal);
  reveal();
}

export function jumpTo(overlay: Overlay, card: NoteCard): void {
  overlay.enter('idle');
  overlay.jumping.set(card.key);
  arrive(overlay);
  if (card.route === currentRoute()) return;
  // On this origin: the site may have had another port or host name then.
  const { pathname, search, hash } = new URL(card.url);
  location.assign(location.origin + pathname + search + hash);
}
