import type { Overlay } from '../overlay.ts';

export type ModeName = 'idle' | 'picking' | 'commenting';

/** One state of the overlay. Exactly one is current. */
export interface Mode {
  enter?(overlay: Overlay): void;
  leave?(overlay: Overlay, next: ModeName): void;
  /** An input event that is not of our own interface. The page gets it next, unless it is swallowed. */
  onPageEvent?(overlay: Overlay, event: Event): void;
  /** Where Escape leads. */
  back?: ModeName;
}
