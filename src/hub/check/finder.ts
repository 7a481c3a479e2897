import { LRUCache } from 'lru-cache';
import { Layout } from '../../core/layout.ts';
import { Refinder, type Refound } from '../../core/refind.ts';
import type { NoteRecord } from '../../protocol/note.ts';
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import { encodeStampFile } from '../../protocol/stamp-file.ts';
import type { Anchor, Located, Look, Survey } from '../../protocol/survey-calls.ts';
import type { KeptTarget } from '../../protocol/target.ts';
import type { Resolver } from '../../source/resolver.ts';
import { shortHash } from '../../store/project.ts';
import type { VersionStore } from '../../store/version-store.ts';
import type { Tab } from '../tab.ts';

export interface Sighting extends Located {
  look?: Look;
  /** Where it is in the page as just surveyed. */
  anchor?: Anchor;
}

export type Sought = Pick<KeptTarget, 'key' | 'target' | 'versions' | 'anchor'>;

/** A note's targets, each by its latest anchor. */
export function soughtOf({ targets, baseline }: NoteRecord): Sought[] {
  return targets.map((kept, at) => ({ ...kept, anchor: baseline?.targets[at]?.anchor ?? kept.anchor }));
}

/** Finds targets again, by aligning their page as it was with the page as it is. */
export class Finder {
  readonly #store: VersionStore;
  readonly #resolver: Resolver;
  readonly #layouts = new LRUCache<string, Layout>({ max: 16 });
  /**
   * By target: where it was last found. Adding a row and later deleting the target's looks, in one step, like a
   * rewording. This only ever rules an answer out: finding from it would carry one mistake on for good.
   */
  readonly #lastSeen = new LRUCache<string, Anchor>({ max: 2000 });

  constructor(store: VersionStore, resolver: Resolver) {
    this.#store = store;
    this.#resolver = resolver;
  }

  /** Where fresh picks stand in their page, and how they look before anything is previewed on them. */
  async anchor(tab: Tab, keys: string[]): Promise<Pick<KeptTarget, 'anchor' | 'look'>[]> {
    const survey = await tab.call('survey', { keys, selectors: [] });
    const examining = tab.call('examine', { survey: survey.id, indexes: survey.picked, looks: true });
    const [layout] = this.#layoutOf(survey);
    return (await examining).map((found, at) =>
      found ? { anchor: { layout, index: survey.picked[at] as number }, look: found.look } : {},
    );
  }

  /** Puts an anchor's layout on disk, once a note depends on it. */
  keep({ layout }: Anchor): void {
    const known = this.#layouts.get(layout);
    if (known) this.#store.save(layout, known.hashes);
  }

  async find(tab: Tab, targets: Sought[], looks = false): Promise<{ sightings: Sighting[]; survey: Survey }> {
    const survey = await tab.call('survey', {
      keys: [],
      selectors: targets.flatMap((each) => [this.#stampSelector(each), each.target.selector]),
    });
    const [layout, now] = this.#layoutOf(survey);
    const refinders = new Map<string, Refinder | undefined>();
    const refinderFrom = (id: string): Refinder | undefined => {
      const before = refinders.has(id) ? undefined : this.#load(id);
      if (!refinders.has(id)) refinders.set(id, before && new Refinder(before, now));
      return refinders.get(id);
    };
    const results = targets.map(({ key, anchor }, at): Refound & { unproven?: true } => {
      const [byStamp = [], bySelector = []] = survey.matches.slice(at * 2);
      if (anchor?.layout === layout) return { state: 'found', index: anchor.index };
      const refinder = anchor && refinderFrom(anchor.layout);
      const aligned = anchor && refinder?.find(anchor.index);
      const last = this.#lastSeen.get(key);
      if (aligned?.state === 'found')
        return last && refinderFrom(last.layout)?.rulesOut(last.index, aligned.index) ? { state: 'gone' } : aligned;
      // The one element written at the target's place in the source, unless it is known to be another.
      const [stamped = -1, second] = byStamp;
      if (stamped >= 0 && second === undefined && (refinder?.isUnclaimed(stamped) ?? true))
        return { state: 'found', index: stamped };
      // Written while the hub was away, in a tab since closed: there is no layout to go by.
      return (
        aligned ??
        (bySelector.length === 1
          ? { state: 'found', index: bySelector[0] as number, unproven: true }
          : { state: bySelector.length > 1 ? 'ambiguous' : 'gone' })
      );
    });
    const indexes = results.map((result) => ('index' in result ? result.index : -1));
    const examined = await tab.call('examine', { survey: survey.id, indexes, looks });
    const sightings = results.map(({ state, unproven }, at): Sighting => {
      const found = examined[at];
      if (!found || (unproven && found.text !== targets[at]?.target.text))
        return { state: state === 'gone' ? state : 'ambiguous', selector: null };
      const anchor = { layout, index: indexes[at] as number };
      this.#lastSeen.set(targets[at]?.key as string, anchor);
      return { state, selector: found.selector, look: found.look, anchor };
    });
    return { sightings, survey };
  }

  /** Matches the element written where the target's source has moved to. A component's line makes many, so not that. */
  #stampSelector({ target: { source, usedAt, item }, versions }: Sought): string {
    const own = source?.via === 'stamp' && usedAt.length === 0 && !item;
    const place = own && this.#resolver.history.follow(source, versions[source.file]);
    if (!place) return ':not(*)';
    const version = this.#resolver.files.read(place.file)?.version;
    return `[${STAMP_ATTRIBUTE}="${encodeStampFile(place.file)}:${place.line}:${place.column}@${version}"]`;
  }

  #layoutOf({ pieces }: Survey): [string, Layout] {
    const id = shortHash(pieces);
    const bytes = new Uint8Array(Buffer.from(pieces, 'base64'));
    const layout = this.#layouts.get(id) ?? new Layout(new Uint32Array(bytes.buffer, 0, bytes.length >> 2));
    this.#layouts.set(id, layout);
    return [id, layout];
  }

  #load(id: string): Layout | undefined {
    const hashes = this.#layouts.has(id) ? undefined : this.#store.load(id);
    if (hashes) this.#layouts.set(id, new Layout(hashes));
    return this.#layouts.get(id);
  }
}
