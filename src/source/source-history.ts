import { hasCode } from '../protocol/errors.ts';
import type { Place, Position } from '../protocol/target.ts';
import type { VersionStore } from '../store/version-store.ts';
import { FileChange, type Outline, outlineOf, piecesOf } from './outline.ts';
import type { SourceFile, SourceFiles } from './source-files.ts';
import { workCache } from './work-cache.ts';

const CACHED_PIECES = 50_000;

/** Follows places through edits. A note often waits while an agent edits the same file for another. */
export class SourceHistory {
  readonly #files: SourceFiles;
  readonly #store: VersionStore;
  readonly #outlines = workCache<Outline>(CACHED_PIECES * 4, piecesOf);
  readonly #changes = workCache<FileChange>(CACHED_PIECES, ({ pieces }) => pieces);

  constructor(files: SourceFiles, store: VersionStore) {
    this.#files = files;
    this.#store = store;
  }

  /** Keeps what is needed to follow places in the file as it is now, and names that version. */
  remember(file: string): string | undefined {
    const source = this.#files.read(file);
    if (!source) return undefined;
    try {
      this.#store.save(source.version, this.#outline(source));
    } catch (thrown) {
      // On a full disk its places are still true. At worst they become unknown after an edit.
      if (!hasCode(thrown, 'storage')) throw thrown;
    }
    return source.version;
  }

  /** The same, for a version that is no longer on disk. */
  rememberAs(version: string, lines: string[]): void {
    this.#store.save(version, outlineOf(lines));
  }

  /** Where a place in an earlier version is now; undefined if it is no longer there, or nobody can tell. */
  follow<P extends Place | Position>(place: P, version: string | undefined): P | undefined {
    const source = this.#files.read(place.file);
    if (!source || version === undefined) return undefined;
    if (source.version === version) return place;
    const before = this.#outlines.get(version) ?? this.#store.load(version);
    if (!before) return undefined;
    this.#outlines.set(version, before);
    const key = `${version}>${source.version}`;
    const change = this.#changes.get(key) ?? new FileChange(before, this.#outline(source));
    this.#changes.set(key, change);
    const now = change.follow(place);
    return now && ('column' in place ? { ...place, ...now } : { ...place, line: now.line });
  }

  #outline(source: SourceFile): Outline {
    const outline = this.#outlines.get(source.version) ?? outlineOf(source.lines);
    this.#outlines.set(source.version, outline);
    return outline;
  }
}
