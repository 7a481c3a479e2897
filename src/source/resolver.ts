import type { Cited } from '../core/brief.ts';
import { parseStamp } from '../protocol/stamp.ts';
import type { Capture, KeptTarget, Mark, Origins, Place, Position, Source } from '../protocol/target.ts';
import type { VersionStore } from '../store/version-store.ts';
import { excerptFor } from './excerpt.ts';
import type { WrittenTag } from './marks.ts';
import type { PageReader } from './page-reader.ts';
import { SourceFiles } from './source-files.ts';
import { SourceHistory } from './source-history.ts';
import { canMake, tagNameAt } from './tag-name.ts';
import type { Tracing } from './tracing.ts';
import { writtenOrigins } from './written.ts';

const MAX_TRIES = 5;

type MapPlace = <P extends Place>(place: P) => P | undefined;

/** Passes every place in a target through `map`. One that it gives up on becomes unknown. */
function mapPlaces(origins: Origins, map: MapPlace): Origins {
  const source = (place: Source | null): Source | null => (place && map(place)) ?? null;
  return {
    source: source(origins.source),
    usedAt: origins.usedAt.flatMap((place) => map(place) ?? []),
    rules: origins.rules.map((rule) => {
      if (rule.file === null || rule.line === null) return rule;
      const { file, line, column } = rule;
      return { ...rule, ...(map({ file, line, ...(column && { column }) }) ?? { line: null, column: undefined }) };
    }),
    candidates: origins.candidates?.flatMap((place) => map(place) ?? []),
    textSource: origins.textSource && map(origins.textSource),
    outline: origins.outline?.map((child) => ({ ...child, source: source(child.source) })),
  };
}

/** Turns a page's clues into places that have been checked against the disk, and keeps them true. */
export class Resolver {
  readonly files: SourceFiles;
  readonly history: SourceHistory;
  #seq = 0;
  #tracing: Promise<Tracing> | undefined;

  constructor(root: string, siteRoots: () => string[], store: VersionStore) {
    this.files = new SourceFiles(root, siteRoots);
    this.history = new SourceHistory(this.files, store);
  }

  /** What follows served code back to the disk. It loads at first use. */
  tracing(): Promise<Tracing> {
    this.#tracing ??= import('./tracing.ts').then(
      ({ Tracing }) => new Tracing(this.files, (stamp, tag) => this.position(stamp, tag)),
    );
    return this.#tracing;
  }

  /** Where a stamp points today, if that tag is really written there. */
  position(value: string | undefined, tag: string): Position | undefined {
    const stamp = parseStamp(value);
    const file = stamp && this.files.read(stamp.file);
    if (!stamp || !file) return undefined;
    const stamped = { file: file.file, line: stamp.line, column: stamp.column };
    const place = this.history.follow(stamped, stamp.version ?? file.version);
    const written = place && tagNameAt(file, place);
    return written && canMake(written, tag) ? place : undefined;
  }

  /** The tag that a framework's mark stands for. It never fails: a note is worth more than its details. */
  async runtime(page: PageReader, mark: Mark): Promise<WrittenTag | undefined> {
    return (await this.tracing()).marks.find(page, mark).catch(() => undefined);
  }

  /** A file that is saved while its places are being found would leave them counted in the wrong version. */
  async resolve(capture: Capture, page: PageReader): Promise<KeptTarget> {
    for (let tries = 1; ; tries++) {
      const { editsSeen } = this.files;
      const kept = await this.#resolveOnce(capture, page);
      if (this.files.editsSeen === editsSeen) return kept;
      // With no versions, every place is unknown.
      if (tries === MAX_TRIES) return { ...kept, versions: {} };
    }
  }

  async #resolveOnce(capture: Capture, page: PageReader): Promise<KeptTarget> {
    const { snapshot, clues } = capture;
    const seq = ++this.#seq;
    const origins = await writtenOrigins(capture, {
      stamp: (stamp, tag) => this.position(stamp, tag),
      runtime: (mark) => this.runtime(page, mark),
    });
    Object.assign(origins, await (await this.tracing()).complete(capture, origins, page));
    return {
      target: { ...snapshot, ...origins, seq },
      key: capture.key,
      versions: this.#remember(origins),
      private: clues.private,
    };
  }

  /** The target with its places as they are on disk now, and the line that best shows it. */
  cite(kept: KeptTarget): Cited {
    const origins = mapPlaces(kept.target, (place) => this.history.follow(place, kept.versions[place.file]));
    const target = { ...kept.target, ...origins };
    return { target, excerpt: kept.private ? undefined : excerptFor(target, this.files) };
  }

  #remember(origins: Origins): KeptTarget['versions'] {
    const versions: KeptTarget['versions'] = {};
    mapPlaces(origins, (place) => {
      const version = versions[place.file] ?? this.history.remember(place.file);
      if (version) versions[place.file] = version;
      return place;
    });
    return versions;
  }
}
