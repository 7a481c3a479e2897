import type { Mark } from '../../protocol/target.ts';
import { positionMarker } from './loaded-at.ts';
import { type Tracer, useMark } from './trail.ts';

interface Location {
  file: string;
  line: number;
  /** From 0. */
  column: number;
}

/** A block or component that was being rendered. */
interface Entry extends Location {
  type: string;
  parent: Entry | null;
  componentTag?: string;
  deixis?: string;
}

export function svelteTracer(): Tracer {
  const markAt = positionMarker();
  return (element) => {
    const meta = (element as { __svelte_meta?: { loc: Location; parent: Entry | null } }).__svelte_meta;
    // Svelte 4 has no `parent`, and counts its lines differently.
    if (meta?.parent === undefined) return undefined;
    const uses: Mark[] = [];
    let { file } = meta.loc;
    let held = false;
    for (let entry: Entry | null = meta.parent; entry; entry = entry.parent) {
      // Another file renders this one's snippet, so the components up to this file's own only hold the element.
      if (entry.type === 'render' && entry.file !== file) held = true;
      if (entry.type !== 'component') continue;
      if (held) {
        held = entry.file !== file;
        continue;
      }
      uses.push(useMark(entry.deixis) ?? markAt(entry.componentTag ?? '', entry.file, entry.line, entry.column + 1));
      file = entry.file;
    }
    return { written: markAt(element.localName, meta.loc.file, meta.loc.line, meta.loc.column + 1), uses };
  };
}
