// What frameworks know of an element's origin. Loaded on first use.
import { maskClip } from '../../core/mask.ts';
import { MAX_USES } from '../../protocol/limits.ts';
import { parseStamp, STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import type { Clues, Mark } from '../../protocol/target.ts';
import { isWithheld } from '../privacy.ts';
import { ancestorsOf, childrenOf, parentOf } from '../tree.ts';
import { angularTracer } from './angular.ts';
import { astroTracer } from './astro.ts';
import { preactTracer } from './preact.ts';
import { reactTracer } from './react.ts';
import { solidTracer } from './solid.ts';
import { svelteTracer } from './svelte.ts';
import type { Trail } from './trail.ts';
import { vueTracer } from './vue.ts';

const TRACERS = [reactTracer, vueTracer, svelteTracer, preactTracer, solidTracer, astroTracer, angularTracer];

/** Gives each element's trail, for one look at the page. */
export function tracer(): (element: Element) => Trail {
  const tracers = TRACERS.map((make) => make());
  return (element) => {
    for (const trace of tracers) {
      try {
        const trail = trace(element);
        if (trail) return element.hasAttribute(STAMP_ATTRIBUTE) ? { ...trail, written: undefined } : trail;
      } catch {
        // These are frameworks' internals, which any release may change.
      }
    }
    return { uses: [] };
  };
}

/** The same for elements that come from one tag by way of the same uses: the items of a list. */
function identityOf(element: Element, { written, uses }: Trail): string | undefined {
  const stamp = element.getAttribute(STAMP_ATTRIBUTE);
  const marks = [written ?? [], uses].flat();
  if ((!stamp && marks.length === 0) || marks.some(({ within }) => within)) return undefined;
  return JSON.stringify([stamp, marks.map(({ stamp, at, frame }) => stamp ?? at ?? { ...frame, reused: false })]);
}

/** Is the element an inner part of the component that made it, and not its outermost? */
function isInsideUse(element: Element, trailOf: (element: Element) => Trail): boolean {
  const parent = parentOf(element);
  const use = JSON.stringify(trailOf(element).uses[0]);
  return !!parent && trailOf(parent).uses.some((each) => JSON.stringify(each) === use);
}

function itemOf(element: Element, trailOf: (element: Element) => Trail): Clues['item'] {
  for (const each of [element, ...ancestorsOf(element)]) {
    const alike = childrenOf(each.parentNode).filter(
      (sibling) =>
        sibling.localName === each.localName &&
        sibling.getAttribute(STAMP_ATTRIBUTE) === each.getAttribute(STAMP_ATTRIBUTE),
    );
    const trail = alike.length > 1 && trailOf(each);
    const identity = trail && identityOf(each, trail);
    const items = identity ? alike.filter((sibling) => identityOf(sibling, trailOf(sibling)) === identity) : [];
    if (!trail || items.length < 2) continue;
    // The inner parts of a library's component all have the one use. Only keys make them a list.
    const isOwn = each.hasAttribute(STAMP_ATTRIBUTE) || trail.written;
    if (!isOwn && (trail.key ?? null) === null && isInsideUse(each, trailOf)) continue;
    const shown = /^(string|number)$/.test(typeof trail.key) && !isWithheld(each);
    return { index: items.indexOf(each) + 1, count: items.length, key: shown ? maskClip(`${trail.key}`, 100) : null };
  }
  return undefined;
}

export function componentClues(element: Element, clues: Clues): Partial<Clues> {
  const trailOf = tracer();
  const { written, uses } = trailOf(element);
  const children = childrenOf(element);
  return {
    written,
    uses: uses.slice(0, MAX_USES),
    item: itemOf(element, trailOf),
    children: clues.children.map((child, index) => {
      const trail = child.stamp ? undefined : trailOf(children[index] as Element);
      // A library's element is best found by where the app uses its component.
      return { ...child, written: trail?.written ?? trail?.uses[0] };
    }),
  };
}

function placeOf({ stamp, at, within }: Mark): string {
  const { file = within?.file, line = 0 } = parseStamp(stamp) ?? {};
  // Only the hub can check a line that is not from a stamp.
  return `${(file ?? at?.file ?? '').split(/[\\/]/).at(-1)}${line ? `:${line}` : ''}`;
}

/** A component's outermost element goes by the component's name and use; one inside it, by both names. */
export function componentLabel(element: Element, [tag, place]: [string, string]): [name: string, place: string] {
  const trailOf = tracer();
  const { written, uses } = trailOf(element);
  const [use] = uses;
  const own = (written && placeOf(written)) || place;
  if (!use?.name) return [tag, own];
  return isInsideUse(element, trailOf) ? [`${use.name} › ${tag}`, own] : [use.name, placeOf(use) || own];
}
