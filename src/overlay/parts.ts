import type { Snapshot } from '../protocol/target.ts';
import { type Pick, pickOf } from './selection.ts';

/** A text range, an area or the page: described by the element that holds it, and by `details`. */
export function partOf(element: Element, part: NonNullable<Pick['part']>, details?: Partial<Snapshot>): Pick {
  const capture = pickOf(element).capture.then((whole) => ({
    ...whole,
    snapshot: { ...whole.snapshot, twins: undefined, kind: part.kind, ...details },
  }));
  return { element, part, capture };
}

export function wholePage(): Pick {
  return partOf(document.body, { kind: 'page', name: 'This page', rects: () => [] });
}
