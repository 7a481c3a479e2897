import { elementAt } from '../page/hit-test.ts';

/** Lets the wheel scroll a frame through its cover. Loaded with the first cover. */
export function passWheelOn(covers: HTMLElement): void {
  covers.onwheel = (event) => {
    const view = elementAt(event.clientX, event.clientY)?.ownerDocument.defaultView;
    if (!view || view === window) return;
    const { scrollY } = view;
    view.scrollBy({ left: event.deltaX, top: event.deltaY, behavior: 'instant' });
    if (view.scrollY !== scrollY) event.preventDefault();
  };
}
