import * as z from 'zod';
import { formatVerdict, verdictOf } from '../../artifacts/problems.ts';
import { quote } from '../../core/text.ts';
import { type ArtifactSummary, artifactId, EVOLVE_MODES, type Version } from '../../protocol/artifact.ts';
import { DeixisError } from '../../protocol/errors.ts';
import { operation } from '../operation.ts';
import { surfacePath, surfaceUrl } from '../surface-keys.ts';
import { linesThatFit, none } from './fields.ts';

const LISTED_AS_TEXT = 40;

const id = artifactId;
const version = z.coerce.number().int().positive();
const words = z.string().max(1000).optional();
const encoding = z.enum(['utf8', 'base64']).default('utf8').describe('Of html; base64 carries any bytes exactly.');
const evolve = z.enum(EVOLVE_MODES);

function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

function formatArtifact({ id, title, label, version, size, updatedAt }: ArtifactSummary): string {
  const facts = `version ${version}, ${Math.ceil(size / 1000)} kB, ${timeOf(updatedAt)}`;
  return `${id} ${quote(title, 50)}${label && ` [${quote(label, 30)}]`} ${facts}`;
}

function formatVersion({ version, at, origin, intent }: Version): string {
  return `${version} ${timeOf(at)} ${origin}${intent && ` ${quote(intent, 120)}`}`;
}

function listing(lines: string[]): string {
  const shown = linesThatFit(lines.slice(0, LISTED_AS_TEXT));
  const more = lines.length - shown.length;
  return [...shown, ...(more > 0 ? [`And ${more} older; --json gives all.`] : [])].join('\n');
}

const formatSaved = ({ id, version, file }: ArtifactSummary): string => `Saved ${id} as version ${version}: ${file}`;

export const artifactOperations = {
  listArtifacts: operation({
    summary: 'Lists the artifacts, the one changed last first.',
    rest: 'GET /artifacts',
    readOnly: true,
    input: none,
    run: async ({ hub }) => ({ artifacts: (await hub.artifacts()).library.list() }),
    text: ({ artifacts }) => listing(artifacts.map(formatArtifact)) || 'No artifacts yet.',
  }),

  loadArtifact: operation({
    summary: 'Gives an artifact with its HTML, as it is now or in an earlier version.',
    rest: 'GET /artifacts/:id',
    readOnly: true,
    input: z.object({ id, version: version.optional(), encoding }),
    async run({ hub }, input) {
      const [{ library }, { textOf }] = await Promise.all([hub.artifacts(), import('../../artifacts/document.ts')]);
      const bytes = library.read(input.id, input.version);
      return {
        ...library.summary(input.id),
        html: input.encoding === 'utf8' ? textOf(bytes) : bytes.toString('base64'),
      };
    },
  }),

  saveArtifact: operation({
    summary: 'Validates a document and stores it as the next version. With overwrite false, a taken id is refused.',
    rest: 'PUT /artifacts/:id',
    readOnly: false,
    input: z.object({
      id,
      html: z.string(),
      encoding,
      title: words,
      label: words,
      intent: words.describe('What changed, for the history.'),
      overwrite: z.boolean().default(true),
    }),
    async run({ hub }, { id, html, encoding, title, label, intent = '', overwrite }) {
      const { library } = await hub.artifacts();
      if (!overwrite && library.has(id)) throw new DeixisError('conflict', `${id} is taken.`, 'Choose another id.');
      return library.save(id, Buffer.from(html, encoding), { origin: 'saved', intent, title, label });
    },
    text: formatSaved,
  }),

  validateArtifact: operation({
    summary: 'Validates the html given, or else the stored artifact.',
    rest: 'POST /artifacts/validate',
    readOnly: true,
    input: z.object({ id: id.optional(), html: z.string().optional() }),
    async run({ hub }, input) {
      const { validateArtifact } = await import('../../artifacts/validate.ts');
      if (input.html !== undefined) return verdictOf(validateArtifact(Buffer.from(input.html)).problems);
      if (input.id) return verdictOf((await hub.artifacts()).library.problems(input.id));
      throw new DeixisError('bad_input', 'There is nothing to validate.', 'Pass `html` or `id`.');
    },
    text: (verdict) => ({ text: formatVerdict(verdict), failed: !verdict.valid }),
  }),

  removeArtifact: operation({
    summary: 'Removes an artifact and all its versions.',
    rest: 'DELETE /artifacts/:id',
    readOnly: false,
    input: z.object({ id }),
    async run({ hub }, input) {
      const artifacts = await hub.artifacts();
      artifacts.library.remove(input.id);
      artifacts.evolution(input.id).cancel();
      return { removed: input.id };
    },
    text: ({ removed }) => `Removed ${removed} and its versions.`,
  }),

  artifactVersions: operation({
    summary: "Lists an artifact's versions, oldest first.",
    rest: 'GET /artifacts/:id/versions',
    readOnly: true,
    input: z.object({ id }),
    run: async ({ hub }, input) => ({ versions: (await hub.artifacts()).library.versions(input.id) }),
    text: ({ versions }) => listing(versions.toReversed().map(formatVersion)),
  }),

  artifactChanges: operation({
    summary: 'Gives the lines that a version changed.',
    rest: 'GET /artifacts/:id/versions/:version',
    readOnly: true,
    input: z.object({ id, version }),
    async run({ hub }, input) {
      const [{ library }, { changesBetween }] = await Promise.all([
        hub.artifacts(),
        import('../../artifacts/changes.ts'),
      ]);
      const earlier = library.versions(input.id).findLast((each) => each.version < input.version);
      return changesBetween(earlier && library.read(input.id, earlier.version), library.read(input.id, input.version));
    },
  }),

  restoreArtifact: operation({
    summary: 'Stores an earlier version again, as the next one.',
    rest: 'POST /artifacts/:id/restore',
    readOnly: false,
    input: z.object({ id, version }),
    run: async ({ hub }, input) => (await hub.artifacts()).library.restore(input.id, input.version),
    text: formatSaved,
  }),

  openArtifact: operation({
    summary: "Gives the link to an artifact's viewer, which stays the same.",
    rest: 'POST /artifacts/:id/open',
    readOnly: false,
    input: z.object({ id, evolve: evolve.optional() }),
    async run({ hub }, input) {
      const { library } = await hub.artifacts();
      if (!library.lastGood(input.id))
        throw new DeixisError('invalid', `${input.id}: ${formatVerdict(verdictOf(library.problems(input.id)))}`);
      if (input.evolve) library.setEvolveMode(input.id, input.evolve);
      return { url: surfaceUrl(hub, surfacePath(hub, 'view', input.id)) };
    },
    text: ({ url }) =>
      `${url}\nGive the person this link, then keep calling watch: their hints and notes arrive there.`,
  }),

  setEvolveMode: operation({
    summary: 'Sets which interactions with an artifact become jobs.',
    readOnly: false,
    input: z.object({ id, evolve }),
    async run({ hub }, input) {
      const artifacts = await hub.artifacts();
      artifacts.library.setEvolveMode(input.id, input.evolve);
      if (input.evolve === 'off') artifacts.evolution(input.id).cancel();
      return { evolve: input.evolve };
    },
  }),
};
