import type { Overlay } from './overlay.ts';
import { clamp } from './placement.ts';

const MARGIN_PX = 16;
const DRAG_PX = 6;

/** By any part of it. Capturing the pointer, once it has moved, also keeps the click from the button. */
export function makeMovable({ pill, onInput }: Overlay): void {
  const { element } = pill;
  onInput.add((event) => {
    const { type, x, y, buttons, pointerId } = event as PointerEvent;
    if (type === 'pointerup' || type === 'pointerdown') pill.grip = undefined;
    if (type !== 'pointermove' || !pill.grip || !buttons) return;
    const [fromX, fromY, box] = pill.grip;
    if (Math.hypot(x - fromX, y - fromY) > DRAG_PX) element.setPointerCapture(pointerId);
    if (!element.hasPointerCapture(pointerId)) return;
    pill.moveTo([
      clamp((box.x + x - fromX - MARGIN_PX) / (innerWidth - box.width - MARGIN_PX * 2), 0, 1),
      clamp((box.y + y - fromY - MARGIN_PX) / (innerHeight - box.height - MARGIN_PX * 2), 0, 1),
    ]);
  });
}
