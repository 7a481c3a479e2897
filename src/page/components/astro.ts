import { ASTRO_ATTRIBUTES } from '../boot.ts';
import { boot } from '../runtime.ts';
import { positionMarker } from './loaded-at.ts';
import type { Tracer } from './trail.ts';

export function astroTracer(): Tracer {
  const markAt = positionMarker();
  return (element) => {
    const [file, place] = ASTRO_ATTRIBUTES.map(
      (name) => element.getAttribute(name) ?? boot.removed.get(element)?.[name],
    );
    const [line, column] = place?.split(':').map(Number) ?? [];
    if (!file || !line) return undefined;
    const written = markAt(element.localName, file, line, column ?? 1);
    return { written: { ...written, at: written.at && { ...written.at, inside: true } }, uses: [] };
  };
}
