import { maskClip } from '../core/mask.ts';
import { clip, squeeze } from '../core/text.ts';
import { MAX_TEXT_CHARS } from '../protocol/constants.ts';
import { elementAt } from './hit-test.ts';
import { isWithheld } from './privacy.ts';
import { boxOf } from './tree.ts';

interface Point {
  x: number;
  y: number;
}

interface Caret {
  node: Text;
  offset: number;
  /** How far the point is from the text. */
  distance: number;
}

/** People start a little before the first letter. */
const NEAR_TEXT_PX = 4;
const MAX_TEXTS = 500;
/** Enough to see whether a cut falls inside something that is masked. */
const CONTEXT_CHARS = 200;

function* textsUnder(root: Node): Generator<Text> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node: Node | null = root; node; node = walker.nextNode())
    if (node.nodeType === Node.TEXT_NODE) yield node as Text;
}

function linesOf(element: Element, node: Text, start = 0, end = node.length): DOMRect[] {
  const range = element.ownerDocument.createRange();
  range.setStart(node, start);
  range.setEnd(node, end);
  return [...range.getClientRects()].map((rect) => DOMRect.fromRect(boxOf(element, rect)));
}

/**
 * The place in the text that is nearest to a point. The browser's own answer would be wrong under a clear layer or a
 * frame's cover, and missing where text cannot be selected.
 */
function caretAt({ x, y }: Point, element: Element, texts: Text[]): Caret | undefined {
  const away = ({ left, right, top, bottom }: DOMRect): number =>
    // A line's end is nearer than another line.
    Math.max(left - x, 0, x - right) + Math.max(top - y, 0, y - bottom) * 1000;
  const ranked = texts.map((node) => ({ node, distance: Math.min(...linesOf(element, node).map(away)) }));
  const [nearest] = ranked.filter(({ distance }) => distance < Infinity).sort((a, b) => a.distance - b.distance);
  if (!nearest) return undefined;
  const { node } = nearest;
  const distanceOf = (start: number, end: number): number => Math.min(...linesOf(element, node, start, end).map(away));
  let [start, end] = [0, node.length];
  while (end - start > 1) {
    const middle = (start + end) >> 1;
    if (distanceOf(start, middle) <= distanceOf(middle, end)) end = middle;
    else start = middle;
  }
  const [letter] = linesOf(element, node, start, end);
  const rightward = getComputedStyle(node.parentElement ?? element).direction === 'ltr';
  const past = letter && x > letter.x + letter.width / 2 === rightward;
  return { ...nearest, offset: past ? end : start };
}

function caretNear(point: Point): Caret | undefined {
  const element = elementAt(point.x, point.y);
  if (!element) return undefined;
  const texts: Text[] = [];
  for (const node of textsUnder(element)) if (node.data.trim() && texts.push(node) > MAX_TEXTS) break;
  return caretAt(point, element, texts);
}

/** The text that a drag selects, if it starts on text. */
export function rangeBetween(from: Point, to: Point): Range | undefined {
  const start = caretNear(from);
  if (!start || start.distance > NEAR_TEXT_PX || isWithheld(start.node.parentElement)) return undefined;
  const near = caretNear(to);
  const end =
    near?.node.getRootNode() === start.node.getRootNode()
      ? near
      : caretAt(to, start.node.parentElement ?? document.body, [start.node]);
  if (!end) return undefined;
  const range = start.node.ownerDocument.createRange();
  range.setStart(start.node, start.offset);
  range.collapse(true);
  if (range.comparePoint(end.node, end.offset) < 0) range.setStart(end.node, end.offset);
  else range.setEnd(end.node, end.offset);
  return range.collapsed ? undefined : range;
}

/** The range's text, masked. Half of a card number is masked as the whole of it would be. */
export function safeTextOf(range: Range): string {
  let [before, text, after] = ['', '', ''];
  for (const node of textsUnder(range.commonAncestorContainer)) {
    const parent = node.parentElement;
    if (text.length > MAX_TEXT_CHARS * 20) break;
    if (!range.intersectsNode(node) || (parent && (isWithheld(parent) || !parent.checkVisibility()))) continue;
    const start = node === range.startContainer ? range.startOffset : 0;
    const end = node === range.endContainer ? range.endOffset : node.length;
    before += node.data.slice(Math.max(start - CONTEXT_CHARS, 0), start);
    after += node.data.slice(end, end + CONTEXT_CHARS);
    text += node.data.slice(start, end);
  }
  const [maskedBefore, maskedAfter] = [before, after].map((part) => maskClip(squeeze(part), Infinity)) as [
    string,
    string,
  ];
  let masked = maskClip(squeeze(before + text + after), Infinity);
  // Where a cut falls inside a secret, the context stays, masked along with it.
  if (masked.startsWith(maskedBefore)) masked = masked.slice(maskedBefore.length);
  if (masked.endsWith(maskedAfter)) masked = masked.slice(0, masked.length - maskedAfter.length);
  return clip(masked.trim(), MAX_TEXT_CHARS);
}
