import { onNavigation } from '../page/location.ts';
import { coalesce, ignore } from '../page/runtime.ts';
import { routeInput } from './input.ts';
import { Overlay } from './overlay.ts';
import { reportTabState } from './tab-state.ts';

/** Few pages have native popovers, so their guard loads when the first one opens. */
function guardPopovers(overlay: Overlay): void {
  const load = (): unknown => import('./light-dismiss.ts').then((guard) => guard.undoLightDismiss(overlay), ignore);
  if (document.querySelector('[popover],[closedby]')) load();
  else addEventListener('beforetoggle', load, { capture: true, once: true });
}

function start(): void {
  const overlay = new Overlay();
  const moved = coalesce(() => {
    overlay.highlight.show(overlay.highlight.element);
    overlay.frames.place();
    overlay.marks.place();
    overlay.box.place();
    overlay.notes.pins.place();
    for (const listener of overlay.onMove) listener();
  });
  for (const type of ['scroll', 'resize', 'load', 'transitionend'])
    addEventListener(type, moved, { capture: true, passive: true });
  onNavigation(() => overlay.notes.show());
  routeInput(overlay);
  guardPopovers(overlay);
  reportTabState(overlay);
  overlay.render();
  overlay.composer.restore();
  if (overlay.jumping.get()) overlay.load(import('./panel/jump.ts'), ({ arrive }) => arrive(overlay));
}

// Until the parser is done, the hub would be answered from half a page.
if (document.readyState === 'loading') document.addEventListener('readystatechange', start, { once: true });
else start();
