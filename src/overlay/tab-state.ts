import { onNavigation, pageInfo } from '../page/location.ts';
import { boot, coalesce } from '../page/runtime.ts';
import { noticeTyping } from '../page/typed.ts';
import type { Overlay } from './overlay.ts';

const REPORT_MS = 20;

/** Keeps the hub told of this tab's route, size and mode, and of whether the person is in it. */
export function reportTabState(overlay: Overlay): void {
  let human = false;
  let lastSent = '';
  const report = coalesce(
    () => {
      const state = { page: pageInfo(), picking: overlay.mode !== 'idle', human };
      const text = JSON.stringify([state, overlay.channel.connected]);
      if (human || text !== lastSent) overlay.channel.tell('state', state);
      lastSent = text;
      human = false;
    },
    (run) => boot.setTimeout(run, REPORT_MS),
  );
  overlay.onInput.add((event) => {
    if (/^(click|input|submit)$/.test(event.type) && !overlay.stage.owns(event)) {
      const target = event.composedPath()[0] as Element;
      if (event.type === 'input') noticeTyping(target);
      if (overlay.mode === 'idle' && target.localName) overlay.recorder.record(event.type, target);
    }
    if (!event.isTrusted || (event.type !== 'pointerdown' && event.type !== 'keydown')) return;
    human = true;
    report();
  });
  overlay.onRender.add(report);
  addEventListener('resize', report);
  onNavigation(report);
}
