import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import type { Mark } from '../../protocol/target.ts';
import { parseUse, USES_KEY } from '../../protocol/use-stamp.ts';

/** What a framework knows of how an element came to be. */
export interface Trail {
  /** Where its own tag is written, if no attribute says so. */
  written?: Mark;
  /** The uses of the components that wrote it, innermost first. */
  uses: Mark[];
  /** The list key that stands between it and its parent element. */
  key?: unknown;
}

/** One look at the page. It may keep what it has worked out, so it must not outlive a render. */
export type Tracer = (element: Element) => Trail | undefined;

/** What stamped JSX has recorded; see the plugins' use recorder. */
export interface Recorded {
  uses: WeakMap<object, string[]>;
  results: Set<WeakRef<object>>;
}

export function recorded(): Recorded | undefined {
  return (globalThis as Record<symbol, Recorded | undefined>)[Symbol.for(USES_KEY)];
}

export function useMark(value: unknown): Mark | undefined {
  const use = parseUse(value);
  return use && { name: use.name, stamp: use.stamp };
}

function isInScope(use: string, stamp: string | undefined): boolean {
  const { stamp: own = '', scope: [from, to] = [0, 0] } = parseUse(use) ?? {};
  const [file, line] = stamp?.split(/:(\d+):\d+@/) ?? [];
  return own.startsWith(`${file}:`) && Number(line) >= from && Number(line) <= to;
}

/**
 * Of the components around an element, innermost first, those that wrote it. In `<Card><b /></Card>` the card only
 * holds the `b`, which shows in that both are written in the same declaration. What the card uses is passed over too.
 */
export function writersAmong(around: string[], element: Element, written?: Mark): Mark[] {
  const writers: Mark[] = [];
  let stamp = written?.stamp ?? element.getAttribute(STAMP_ATTRIBUTE) ?? undefined;
  for (let next = 0; next < around.length; next++) {
    const holders = new Set<string>();
    for (let at = next; at < around.length; at++) {
      const use = around[at] as string;
      // Met again, it belongs to an outer instance of a component that contains itself.
      if (holders.has(use) || (at > next && use.startsWith(`${stamp} `))) break;
      if (!isInScope(use, stamp)) continue;
      holders.add(use);
      next = at + 1;
    }
    const writer = useMark(around[next]);
    if (writer) writers.push(writer);
    stamp = writer?.stamp;
  }
  return writers;
}
