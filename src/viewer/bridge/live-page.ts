import { boot } from '../../page/runtime.ts';
import type { Seed } from '../frame-messages.ts';
import { onHost, post, served } from './host-link.ts';
import { captureState, restoreState } from './page-state.ts';
import { applyPatch, restamp } from './patch.ts';
import { reveal } from './views.ts';

/** Takes up where the last frame left off, and then does what the viewer says. */
export function followHost({ state, focus }: Seed): void {
  // On the window, so that it comes after the artifact's own listeners on the document have built the page.
  addEventListener('DOMContentLoaded', () => {
    if (state) {
      restoreState(state);
      scrollTo({ left: state.scroll[0], top: state.scroll[1], behavior: 'instant' });
    }
    if (focus) reveal(focus);
    post({ type: 'ready', stamp: served.stamp });
  });
  addEventListener('pagehide', (event) => event.isTrusted && post({ type: 'leaving', state: captureState() }));

  onHost('patch', ({ patch, focus: built }) => {
    let ok = false;
    try {
      ok = applyPatch(patch);
      if (ok && built) reveal(built);
    } finally {
      // After the paint: in a long page this is most of the work, and nobody sees it.
      boot.setTimeout(() => {
        if (ok) {
          restamp(patch);
          boot.version = patch.to;
        }
        post({ type: 'patched', ok });
      });
    }
  });

  onHost('retire', () => {
    // A frame that is removed is not heard again, so those who save on leaving are told first.
    dispatchEvent(new PageTransitionEvent('pagehide'));
    post({ type: 'state', state: captureState() });
  });

  onHost('pick', () => dispatchEvent(new KeyboardEvent('keydown', { key: 'p', code: 'KeyP', altKey: true })));
}
