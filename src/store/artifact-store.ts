import { lstatSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { artifactId, type EvolveMode, type Version } from '../protocol/artifact.ts';
import { ensureFolder, JsonFormat, namesIn, signatureFrom, storing, writeDurably } from './files.ts';
import { type Project, shortHash } from './project.ts';

const DOCUMENT_MODE = 0o644;

/** What is known of an artifact beside its file. All of it but the words can be rebuilt. */
export interface ArtifactIndex {
  title: string;
  /** The title was given, so it does not follow the document's own. */
  titled: boolean;
  label: string;
  evolve: EvolveMode;
  createdAt: number;
  /** Oldest first. */
  versions: Version[];
}

const format = new JsonFormat<ArtifactIndex>(
  1,
  ({ title, versions }) =>
    typeof title === 'string' && Array.isArray(versions) && versions.every((each) => Number.isInteger(each?.version)),
);

export function sha256(bytes: Buffer): string {
  return shortHash(bytes, 64);
}

export function artifactsFolder({ root }: Project): string {
  return join(root, '.deixis', 'artifacts');
}

/** The documents are the user's, in the project. Their versions and indexes are state, a folder for each. */
export class ArtifactStore {
  readonly #documents: string;
  readonly #state: string;

  constructor(project: Project) {
    this.#documents = artifactsFolder(project);
    this.#state = join(project.stateDir, 'artifacts');
  }

  pathOf(id: string): string {
    return join(this.#documents, `${id}.html`);
  }

  ids(): string[] {
    return namesIn(this.#documents)
      .flatMap((name) => artifactId.safeParse(/^(.+)\.html$/.exec(name)?.[1]).data ?? [])
      .filter((id) => this.signature(id));
  }

  /** Changes whenever the file does. Undefined if there is none; a link could lead out of the project, and is none. */
  signature(id: string): string | undefined {
    const stat = lstatSync(this.pathOf(id), { throwIfNoEntry: false });
    return stat?.isFile() ? signatureFrom(stat) : undefined;
  }

  read(id: string): Buffer {
    return readFileSync(this.pathOf(id));
  }

  write(id: string, bytes: Buffer): void {
    const path = this.pathOf(id);
    storing(path, () => {
      mkdirSync(this.#documents, { recursive: true });
      if (!this.signature(id)) rmSync(path, { force: true });
    });
    writeDurably(path, bytes, DOCUMENT_MODE);
  }

  remove(id: string): void {
    storing(this.pathOf(id), () => {
      rmSync(this.pathOf(id), { force: true });
      rmSync(this.#folderOf(id), { recursive: true, force: true });
    });
  }

  /** Versions that a damaged index or a crash left unlisted are found again by their files. */
  readIndex(id: string): ArtifactIndex {
    const stored = format.read(join(this.#folderOf(id), 'index.json'));
    const listed = new Map(stored?.versions.map((each) => [each.version, each]));
    const versions = namesIn(this.#folderOf(id))
      .filter((name) => /^\d+\.html$/.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => a - b)
      .map((version) => listed.get(version) ?? this.#recover(id, version));
    const createdAt = versions[0]?.at ?? Date.now();
    return { title: '', titled: false, label: '', evolve: 'auto', createdAt, ...stored, versions };
  }

  writeIndex(id: string, index: ArtifactIndex): void {
    ensureFolder(this.#folderOf(id));
    format.write(join(this.#folderOf(id), 'index.json'), index);
  }

  readVersion(id: string, version: number): Buffer {
    return readFileSync(this.#versionPath(id, version));
  }

  /** Keeps the bytes as the next version, and gives the list with it. The index is the caller's to write. */
  addVersion(id: string, earlier: Version[], bytes: Buffer, cause: Pick<Version, 'origin' | 'intent'>): Version[] {
    const version = (earlier.at(-1)?.version ?? 0) + 1;
    ensureFolder(this.#folderOf(id));
    writeDurably(this.#versionPath(id, version), bytes);
    return [...earlier, { version, at: Date.now(), ...cause, sha256: sha256(bytes), size: bytes.length }];
  }

  #recover(id: string, version: number): Version {
    const bytes = this.readVersion(id, version);
    const at = Math.round(statSync(this.#versionPath(id, version)).mtimeMs);
    return { version, at, origin: 'recovered', intent: '', sha256: sha256(bytes), size: bytes.length };
  }

  /** With an ending, because Windows drops the last dot of a name. */
  #folderOf(id: string): string {
    return join(this.#state, `${id}.versions`);
  }

  #versionPath(id: string, version: number): string {
    return join(this.#folderOf(id), `${version}.html`);
  }
}
