// A drag picks the text that it starts on, and otherwise an area. Loaded with the first one.
import { plural } from '../core/plural.ts';
import { elementsIn } from '../page/area.ts';
import { rounded } from '../page/describe.ts';
import { elementAt } from '../page/hit-test.ts';
import { rangeBetween, safeTextOf } from '../page/text-range.ts';
import { ancestorsOf, boxOf, parentOf } from '../page/tree.ts';
import { MAX_TARGETS } from '../protocol/constants.ts';
import type { Rect } from '../protocol/target.ts';
import styles from './drag.css';
import type { Overlay } from './overlay.ts';
import { partOf } from './parts.ts';
import { type Pick, pickOf } from './selection.ts';

const MAX_LINES_MARKED = 200;

/** Where the press was in its element, so that the start of a drag stays put when the page scrolls under it. */
const starts = new WeakMap<PointerEvent, () => { x: number; y: number }>();

function startOf(press: PointerEvent): { x: number; y: number } {
  if (!starts.has(press))
    starts.set(press, following(elementAt(press.x, press.y) ?? document.body, { x: press.x, y: press.y }));
  return starts.get(press)?.() ?? press;
}

function following<Place extends { x: number; y: number }>(element: Element, place: Place): () => Place {
  const then = boxOf(element);
  return () => {
    const now = boxOf(element);
    return { ...place, x: place.x + now.x - then.x, y: place.y + now.y - then.y };
  };
}

function holderOf(node: Node): Element {
  return node.nodeType === Node.ELEMENT_NODE
    ? (node as Element)
    : (node.parentElement ?? (node.getRootNode() as ShadowRoot).host);
}

function dragText(overlay: Overlay, range: Range, done: boolean): void {
  const element = holderOf(range.commonAncestorContainer);
  const rects = (): Rect[] =>
    [...range.getClientRects()].slice(0, MAX_LINES_MARKED).map((rect) => boxOf(element, rect));
  const part = { kind: 'text', name: 'Text', rects } as const;
  if (!done) return overlay.marks.show([{ element, part }]);
  const boundingRect = rounded(boxOf(element, range.getBoundingClientRect()));
  overlay.commentOn(partOf(element, part, { selectedText: safeTextOf(range), boundingRect }));
}

/** The smallest element that holds all that the area does. */
function containerOf(area: Rect, elements: Element[]): Element {
  const first = (elements[0] && parentOf(elements[0])) ?? elementAt(area.x + area.width / 2, area.y + area.height / 2);
  const chains = elements.map(ancestorsOf);
  const candidates = first ? [first, ...ancestorsOf(first)] : [];
  return candidates.find((each) => chains.every((chain) => chain.includes(each))) ?? document.body;
}

function dragArea(overlay: Overlay, area: Rect, done: boolean): void {
  const found = elementsIn(area);
  // The area is a target too.
  const elements = found.slice(0, MAX_TARGETS - 1);
  const container = containerOf(area, elements);
  const place = following(container, area);
  const name = found.length > 0 ? `Area, ${plural(found.length, 'element')}` : 'Area';
  const part: Pick['part'] = { kind: 'area', name, rects: () => [place()] };
  if (!done)
    return overlay.marks.show([{ element: container, part }, ...elements.map((element) => ({ element }))], true);
  if (found.length > elements.length) overlay.toasts.show(`The note names the first ${elements.length} of them.`);
  overlay.commentOn(partOf(container, part, { boundingRect: rounded(area) }), elements.map(pickOf));
}

export function drag(overlay: Overlay, press: PointerEvent, to: PointerEvent, done: boolean): void {
  overlay.stage.addStyles(styles);
  const from = startOf(press);
  // The box would be in the way.
  if (overlay.mode === 'commenting') overlay.enter('picking');
  if (overlay.mode === 'idle') return;
  overlay.highlight.show(undefined);
  const range = press.shiftKey ? undefined : rangeBetween(from, to);
  if (range) return dragText(overlay, range, done);
  const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
  dragArea(overlay, { x, y, width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) }, done);
}
