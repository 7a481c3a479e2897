import { boot } from '../runtime.ts';
import { ASTRO_ATTRIBUTES } from './astro-attributes.ts';
import { positionMarker } from './loaded-at.ts';
import type { Tracer } from './trail.ts';

function statedBy(element: Element): (string | null | undefined)[] {
  return ASTRO_ATTRIBUTES.map((name) => element.getAttribute(name) ?? boot.removed.get(element)?.[name]);
}

export function astroTracer(): Tracer {
  const markAt = positionMarker();
  return (element) => {
    const [file, place] = statedBy(element);
    const [line, column] = place?.split(':').map(Number) ?? [];
    if (!file || !line || !column) return undefined;
    // An empty first child states its own name, and its parent states the same point.
    const atName = !!element.parentElement && statedBy(element.parentElement).join() === [file, place].join();
    const { name, at } = markAt(element.localName, file, line, atName ? column - 1 : column);
    return { written: { name, at: at && { ...at, inside: !atName } }, uses: [] };
  };
}
