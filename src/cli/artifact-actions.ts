import { createReadStream } from 'node:fs';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { formatOutcome } from '../artifacts/job-text.ts';
import { JOB_TIMEOUT_MS } from '../artifacts/limits.ts';
import { formatVerdict, verdictOf } from '../artifacts/problems.ts';
import type { HubClient } from '../client/hub-client.ts';
import { printable } from '../core/text.ts';
import { artifactId, type EvolveMode, MAX_ARTIFACT_BYTES } from '../protocol/artifact.ts';
import { DeixisError, errorBody } from '../protocol/errors.ts';
import { validate as validateInput } from '../protocol/validate.ts';
import { type CommonFlags, interruption, openInBrowser, print, withClient } from './command.ts';
import { printJob } from './run.ts';
import { printOperation } from './tool-commands.ts';

const MAX_DATA_BYTES = 1024 * 1024;

interface InputFlags extends CommonFlags {
  file?: string;
  stdin?: boolean;
}

/** Reads one byte past the limit and no further, so that whoever checks the size can refuse it. */
async function readInput({ file, stdin }: InputFlags, limit = MAX_ARTIFACT_BYTES): Promise<Buffer> {
  if (!file && !stdin)
    throw new DeixisError('bad_input', 'There is nothing to read.', 'Give --file <file> or --stdin.');
  try {
    return await getStreamAsBuffer(file ? createReadStream(file) : process.stdin, { maxBuffer: limit + 1 });
  } catch (thrown) {
    if (thrown instanceof MaxBufferError)
      return Buffer.from((thrown as unknown as { bufferedData: Buffer }).bufferedData);
    throw new DeixisError('not_found', `Could not read ${file} (${errorBody(thrown).error}).`, 'Check the path.');
  }
}

function withHub<T>(flags: CommonFlags, use: (client: HubClient) => Promise<T>): Promise<T> {
  return withClient(flags, {}, async (client) => {
    await client.connect('always');
    return use(client);
  });
}

function show(flags: CommonFlags, name: string, input: unknown): Promise<void> {
  return withHub(flags, (client) => printOperation(client, name, input, flags));
}

export function list(flags: CommonFlags): Promise<void> {
  return show(flags, 'listArtifacts', {});
}

export function history(id: string, flags: CommonFlags): Promise<void> {
  return show(flags, 'artifactVersions', { id });
}

export function restore(id: string, version: string, flags: CommonFlags): Promise<void> {
  return show(flags, 'restoreArtifact', { id, version });
}

export function remove(id: string, flags: CommonFlags & { yes?: boolean }): Promise<void> {
  if (flags.yes) return show(flags, 'removeArtifact', { id });
  throw new DeixisError('bad_input', `Removing ${id} and its versions cannot be undone.`, 'Add --yes if you mean it.');
}

export async function load(id: string, flags: CommonFlags & { at?: number }): Promise<void> {
  const input = { id, version: flags.at };
  if (flags.json) return show(flags, 'loadArtifact', input);
  const { html } = await withHub(flags, (client) => client.run('loadArtifact', { ...input, encoding: 'base64' }));
  const bytes = Buffer.from(html, 'base64');
  // A pipe gets the exact bytes; a terminal gets nothing that could drive it.
  process.stdout.write(process.stdout.isTTY ? printable(bytes.toString()) : bytes);
}

export async function save(
  id: string,
  flags: InputFlags & Record<'title' | 'label' | 'intent', string>,
): Promise<void> {
  const { title, label, intent } = flags;
  const html = (await readInput(flags)).toString('base64');
  await show(flags, 'saveArtifact', { id, html, encoding: 'base64', title, label, intent });
}

export async function validate(id: string | undefined, flags: InputFlags): Promise<void> {
  const verdict =
    id && !flags.file && !flags.stdin
      ? await withHub(flags, (client) => client.run('validateArtifact', { id }))
      : verdictOf((await import('../artifacts/validate.ts')).validateArtifact(await readInput(flags)).problems);
  print(flags, verdict, formatVerdict(verdict));
  if (!verdict.valid) process.exitCode = 1;
}

export async function answer(id: string, flags: InputFlags): Promise<void> {
  const text = (await readInput(flags)).toString();
  const outcome = await withHub(flags, (client) => client.run('answerJob', { id, answer: text }));
  print(flags, outcome, formatOutcome(outcome));
  if (outcome.errors.length > 0) process.exitCode = 1;
}

interface GenerateFlags extends CommonFlags {
  description: string;
  label?: string;
  dataFile?: string;
  agent?: string;
  force?: boolean;
}

export async function generate(id: string, flags: GenerateFlags): Promise<void> {
  const { description, label, dataFile, force = false } = flags;
  validateInput(artifactId, id);
  const { artifacts } = await withHub(flags, (client) => client.run('listArtifacts', {}));
  if (!force && artifacts.some((artifact) => artifact.id === id))
    throw new DeixisError('conflict', `${id} is taken.`, 'Choose another id, or add --force to write a new version.');
  const bytes = dataFile ? await readInput({ file: dataFile }, MAX_DATA_BYTES) : undefined;
  if (bytes && bytes.length > MAX_DATA_BYTES)
    throw new DeixisError('too_large', `${dataFile} is over ${MAX_DATA_BYTES >> 20} MiB.`, 'Give a part or a summary.');
  const [{ findAgent }, writer, { textOf }] = await Promise.all([
    import('../runner/agent-programs.ts'),
    import('../runner/generate.ts'),
    import('../artifacts/document.ts'),
  ]);
  const data = bytes && textOf(bytes);
  const onStep = (words: string): void => console.error(words);
  const html = await writer.generate(findAgent(flags.agent), { description, data, signal: interruption(), onStep });
  await show(flags, 'saveArtifact', { id, html, label, intent: description.slice(0, 300), overwrite: force });
}

interface OpenFlags extends CommonFlags {
  agent?: string;
  evolve?: EvolveMode;
  open: boolean;
}

export async function open(id: string, flags: OpenFlags): Promise<void> {
  const wanted = flags.agent ?? process.env.DEIXIS_AGENT;
  const agent = wanted && (await import('../runner/agent-programs.ts')).findAgent(wanted);
  const { link, project } = await withHub(flags, async (client) => ({
    link: await client.run('openArtifact', { id, evolve: flags.evolve }),
    project: client.project,
  }));
  const announce = (advice: string): Promise<void> | undefined => {
    print(flags, link, `${link.url}\n${advice}`);
    return flags.open && !flags.json ? openInBrowser(link.url) : undefined;
  };
  if (!agent) return announce('An agent that calls watch will get its jobs; or open it again with --agent.');
  const { run } = await import('../runner/runner.ts');
  await run(project, {
    agent,
    artifact: id,
    timeoutMs: JOB_TIMEOUT_MS,
    signal: interruption(),
    onReady: (name) => announce(`${name} evolves it as you use it. Ctrl-C stops that.`),
    onOutcome: () => {},
    onJob: (report) => flags.json || printJob(flags, report),
  });
}
