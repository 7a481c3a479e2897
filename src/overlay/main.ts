import { onNavigation } from '../page/location.ts';
import { coalesce } from '../page/runtime.ts';
import { routeInput } from './input.ts';
import { undoLightDismiss } from './light-dismiss.ts';
import { Overlay } from './overlay.ts';
import { reportTabState } from './tab-state.ts';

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
  onNavigation(overlay.notes.pageChanged);
  routeInput(overlay);
  undoLightDismiss(overlay);
  reportTabState(overlay);
  overlay.render();
  overlay.composer.restore();
  if (overlay.jumping.get()) overlay.load(import('./panel/jump.ts'), ({ arrive }) => arrive(overlay));
}

// Until the parser is done, the hub would be answered from half a page.
if (document.readyState === 'loading') document.addEventListener('readystatechange', start, { once: true });
else start();
