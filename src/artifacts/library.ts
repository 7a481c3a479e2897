import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { oneLine } from '../core/text.ts';
import type { Arrival, ArtifactSummary, EvolveMode, Problem, Version } from '../protocol/artifact.ts';
import { DeixisError } from '../protocol/errors.ts';
import { versionOf } from '../source/source-files.ts';
import { type ArtifactIndex, ArtifactStore, sha256 } from '../store/artifact-store.ts';
import { type Project, projectPath } from '../store/project.ts';
import type { ArtifactDocument } from './document.ts';
import { formatProblems } from './problems.ts';
import { type Validated, validateArtifact } from './validate.ts';

/** A parsed megabyte takes tens of megabytes, so few are kept, and not for long. */
const PARSED = { max: 3, ttl: 10 * 60_000, ttlAutopurge: true };
/** A stamp's version is the start of the same hash. */
const STAMP_CHARS = versionOf('').length;

export interface Change extends Pick<Version, 'origin' | 'intent'>, Arrival {
  title?: string;
  label?: string;
}

interface Entry {
  signature: string | undefined;
  index: ArtifactIndex;
}

/**
 * The project's artifacts. Every method is synchronous and the hub is the only writer, so writes cannot interleave.
 * Each one first looks at the file, so that an edit by hand becomes a version before anything can replace it.
 */
export class Library extends EventEmitter<{ changed: [id: string, arrival?: Arrival] }> {
  readonly #root: string;
  readonly #store: ArtifactStore;
  readonly #entries = new Map<string, Entry>();
  readonly #parsed = new LRUCache<string, Validated>(PARSED);
  /** By content hash. Small, and spares parsing a broken version again. */
  readonly #problems = new LRUCache<string, Problem[]>({ max: 200 });

  constructor(project: Project) {
    super();
    this.setMaxListeners(0);
    this.#root = project.root;
    this.#store = new ArtifactStore(project);
  }

  /** The one changed last first. */
  list(): ArtifactSummary[] {
    return this.#store
      .ids()
      .map((id) => this.summary(id))
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  has(id: string): boolean {
    return !!this.#sync(id).signature;
  }

  pathOf(id: string): string {
    return this.#store.pathOf(id);
  }

  summary(id: string): ArtifactSummary {
    const { title, label, createdAt, versions } = this.#existing(id);
    const { size, sha256, at, version } = versions.at(-1) as Version;
    const file = projectPath(this.#root, this.pathOf(id));
    return { id, title: title || id, label, size, sha256, createdAt, updatedAt: at, version, file };
  }

  /** They outlast a file that was deleted by hand, so that it can be restored. */
  versions(id: string): Version[] {
    const { versions } = this.#sync(id).index;
    return versions.length > 0 ? versions : this.#existing(id).versions;
  }

  read(id: string, version = this.summary(id).version): Buffer {
    if (this.versions(id).some((each) => each.version === version)) return this.#store.readVersion(id, version);
    throw new DeixisError('not_found', `${id} has no version ${version}.`, 'Its history lists them.');
  }

  /** Of the file as it is now. */
  problems(id: string): Problem[] {
    return this.#problemsOf(id, this.#existing(id).versions.at(-1) as Version);
  }

  /** The newest valid version, which is the one that viewers show. */
  lastGood(id: string): { version: number; stamp: string } | undefined {
    const good = this.#lastGood(id);
    return good && { version: good.version, stamp: good.sha256.slice(0, STAMP_CHARS) };
  }

  shown(id: string): ArtifactDocument | undefined {
    const good = this.#lastGood(id);
    return good && this.#validate(id, good).document;
  }

  evolveMode(id: string): EvolveMode {
    return this.#sync(id).index.evolve;
  }

  setEvolveMode(id: string, evolve: EvolveMode): void {
    this.#commit(id, { ...this.#existing(id), evolve });
  }

  save(id: string, bytes: Buffer, change: Change): ArtifactSummary {
    const { document, problems } = validateArtifact(bytes);
    if (document && problems.length === 0) return this.saveValid(id, document, change);
    const code = problems[0]?.code === 'too_large' ? 'too_large' : 'invalid';
    throw new DeixisError(code, `${id} was not saved.\n${formatProblems(problems)}`);
  }

  saveValid(id: string, document: ArtifactDocument, change: Change): ArtifactSummary {
    const { origin, intent, title, label, ...arrival } = change;
    const entry = this.#sync(id);
    const hash = sha256(document.bytes);
    this.#parsed.set(hash, { document, problems: [] });
    const index = { ...entry.index, label: label === undefined ? entry.index.label : oneLine(label, 200) };
    if (title !== undefined) index.titled = title !== '';
    index.title = oneLine(index.titled ? (title ?? index.title) : document.title, 200);
    if (!entry.signature || hash !== index.versions.at(-1)?.sha256) {
      // The file first: after a crash between the two, it is taken up like an edit by hand.
      this.#store.write(id, document.bytes);
      const signature = this.#store.signature(id);
      const cause = { origin, intent: oneLine(intent, 300) };
      index.versions = this.#store.addVersion(id, index.versions, document.bytes, cause);
      entry.signature = signature;
    }
    this.#commit(id, index, arrival);
    return this.summary(id);
  }

  restore(id: string, version: number): ArtifactSummary {
    return this.save(id, this.read(id, version), { origin: 'restored', intent: `Back to version ${version}` });
  }

  remove(id: string): void {
    this.versions(id);
    this.#store.remove(id);
    this.#entries.delete(id);
    this.emit('changed', id);
  }

  #existing(id: string): ArtifactIndex {
    const { signature, index } = this.#sync(id);
    if (signature) return index;
    throw new DeixisError('not_found', `There is no artifact ${id}.`, 'See what there is with `artifact list`.');
  }

  #sync(id: string): Entry {
    const signature = this.#store.signature(id);
    const known = this.#entries.get(id);
    if (known && known.signature === signature) return known;
    const entry = { signature, index: known?.index ?? this.#store.readIndex(id) };
    if (signature) entry.index = this.#takeUp(id, entry.index);
    this.#entries.set(id, entry);
    // Later, since whoever is looking may be about to write.
    if (known) queueMicrotask(() => this.emit('changed', id));
    return entry;
  }

  /** Brings the index in line with a file that something else wrote. */
  #takeUp(id: string, before: ArtifactIndex): ArtifactIndex {
    const bytes = this.#store.read(id);
    const isKnown = sha256(bytes) === before.versions.at(-1)?.sha256;
    if (isKnown && before.title) return before;
    const versions = isKnown
      ? before.versions
      : this.#store.addVersion(id, before.versions, bytes, { origin: 'edited', intent: '' });
    const own = before.titled ? undefined : this.#validate(id, versions.at(-1) as Version).document?.title;
    const index = { ...before, versions, title: oneLine(own || before.title || id, 200) };
    this.#store.writeIndex(id, index);
    return index;
  }

  #commit(id: string, index: ArtifactIndex, arrival?: Arrival): void {
    (this.#entries.get(id) as Entry).index = index;
    this.#store.writeIndex(id, index);
    this.emit('changed', id, arrival);
  }

  #validate(id: string, { version, sha256: hash }: Version): Validated {
    const validated = this.#parsed.get(hash) ?? validateArtifact(this.#store.readVersion(id, version));
    this.#parsed.set(hash, validated);
    this.#problems.set(hash, validated.problems);
    return validated;
  }

  #lastGood(id: string): Version | undefined {
    return this.#existing(id).versions.findLast((each) => this.#problemsOf(id, each).length === 0);
  }

  #problemsOf(id: string, version: Version): Problem[] {
    return this.#problems.get(version.sha256) ?? this.#validate(id, version).problems;
  }
}
