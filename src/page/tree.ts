// The page as one tree, across open shadow roots and same-origin frames. No `instanceof`: a frame has its own classes.
import { OVERLAY_TAG } from '../protocol/constants.ts';
import type { Rect } from '../protocol/target.ts';

export type Root = Document | ShadowRoot;

export function rootOf(element: Element): Root {
  return element.getRootNode() as Root;
}

/** The shadow host or frame element that holds an element's root. */
export function hostOf(element: Element): Element | null {
  const root = rootOf(element);
  if (root === document) return null;
  return (root as ShadowRoot).host ?? (root as Document).defaultView?.frameElement ?? null;
}

export function parentOf(element: Element): Element | null {
  return element.parentElement ?? hostOf(element);
}

/** Nearest first, without the element itself. */
export function ancestorsOf(element: Element): Element[] {
  const ancestors: Element[] = [];
  for (let each = parentOf(element); each; each = parentOf(each)) ancestors.push(each);
  return ancestors;
}

export function innerRootOf(element: Element): Root | null {
  return isOurs(element) ? null : (element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument ?? null);
}

export function isOurs(node: Node): boolean {
  return (node as Element).localName === OVERLAY_TAG;
}

/** Not by `children`: a form's field of that name takes its place. */
export function childrenOf(parent: Node | null): Element[] {
  return [...(parent?.childNodes ?? [])].filter((child) => (child as Element).localName && !isOurs(child)) as Element[];
}

/** A frame whose content the page may not read. */
export function isCrossOrigin(element: Element): boolean {
  return (element as HTMLIFrameElement).contentDocument === null;
}

/** Where a frame's viewport starts in the viewport around it, and how it is scaled. */
export function viewOf(frame: HTMLElement): { x: number; y: number; scale: number } {
  const { x, y, width } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / frame.offsetWidth;
  return {
    x: x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

/** An element's box in the top viewport, through any frames and their scaling. */
export function boxOf(element: Element, { x, y, width, height }: Rect = element.getBoundingClientRect()): Rect {
  const frame = element.ownerDocument !== document && (element.ownerDocument.defaultView?.frameElement as HTMLElement);
  if (!frame) return { x, y, width, height };
  const { scale, ...origin } = viewOf(frame);
  return boxOf(frame, {
    x: origin.x + x * scale,
    y: origin.y + y * scale,
    width: width * scale,
    height: height * scale,
  });
}

/** The innermost element that matches a state such as `:hover` or `:focus`, which shadow hosts share. */
export function innermost(state: string, root: Root = document): Element | undefined {
  const found = [...root.querySelectorAll(state)].findLast((element) => !isOurs(element));
  const inner = found && innerRootOf(found);
  return (inner && innermost(state, inner)) ?? found;
}
