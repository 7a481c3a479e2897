import type { Capture, Mark, Origins, Position, Source } from '../protocol/target.ts';
import type { WrittenTag } from './marks.ts';
import { canMake } from './tag-name.ts';

export interface Locate {
  stamp(stamp: string | undefined, tag: string): Position | undefined;
  /** For a mark that has no stamp. */
  runtime(mark: Mark): Promise<WrittenTag | undefined>;
}

/** `<Tag>` and `<motion.div>` choose their element as they run, so a framework's word for them is taken. */
const COMPUTED_TAG = /^[A-Z]|\./;

/** Where an element and its children are written, where its components are used, and which item of a list it is. */
export async function writtenOrigins({ snapshot, clues }: Capture, locate: Locate): Promise<Origins> {
  async function tagOf(mark: Mark): Promise<WrittenTag | undefined> {
    if (!mark.stamp) return locate.runtime(mark);
    const position = locate.stamp(mark.stamp, mark.name);
    return position && { ...position, name: mark.name };
  }

  async function sourceOf(tag: string, stamp?: string, written?: Mark): Promise<Source | null> {
    const mark = stamp ? { name: tag, stamp } : written;
    const found = mark && (await tagOf(mark));
    if (!mark || !found) return null;
    const { name, ...position } = found;
    if (mark.stamp) return { ...position, via: 'stamp' };
    return canMake(name, tag) || (!mark.at?.inside && COMPUTED_TAG.test(name)) ? { ...position, via: 'runtime' } : null;
  }

  async function useOf(mark: Mark): Promise<Origins['usedAt']> {
    const found = await tagOf(mark);
    if (!found) return [];
    const { name, ...position } = found;
    const isComponent = mark.stamp || mark.within || COMPUTED_TAG.test(name) || name.startsWith('svelte:');
    return isComponent ? [{ component: name, ...position }] : [];
  }

  const [source, uses, outline] = await Promise.all([
    sourceOf(snapshot.tag, clues.stamp, clues.written),
    Promise.all((clues.uses ?? []).map(useOf)),
    Promise.all(
      clues.children.map(async ({ tag, name, stamp, written }) => ({
        tag,
        name,
        source: await sourceOf(tag, stamp, written),
      })),
    ),
  ]);
  const around = !source && !clues.written?.stamp && locate.stamp(clues.ancestor?.stamp, clues.ancestor?.tag ?? '');
  return {
    source: around ? { ...around, via: 'ancestor' } : source,
    usedAt: uses.flat(),
    rules: [],
    ...(clues.item && { item: clues.item }),
    ...(outline.length > 0 && { outline }),
  };
}
