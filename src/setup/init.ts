import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { DeixisError } from '../protocol/errors.ts';
import { ensureFolder, FILE_MODE, JsonFormat, storing, writeDurably } from '../store/files.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { isInside, type Project, projectPath, shortHash } from '../store/project.ts';
import { type AgentClient, CLIENTS, isInUse } from './clients.ts';
import { withEntry } from './registration.ts';
import { serverEntry } from './server-entry.ts';

const SHARED_FILE_MODE = 0o644;

export interface InitResult {
  dryRun: boolean;
  clients: { title: string; nextStep: string }[];
  /** `kept`: a skill that the person has edited. */
  files: { path: string; action: 'created' | 'updated' | 'unchanged' | 'kept' }[];
}

/** The hash of each skill file as we installed it, which tells an older release's file from an edited one. */
const installedFormat = new JsonFormat<{ hashes: Record<string, string> }>(1, ({ hashes }) => !!hashes);

function chooseClients(names: string[], root: string): AgentClient[] {
  const choices = Object.keys(CLIENTS).join(', ');
  const named = [...new Set(names)].map((name) => {
    if (Object.hasOwn(CLIENTS, name)) return CLIENTS[name as keyof typeof CLIENTS];
    throw new DeixisError('bad_input', `Deixis cannot set up "${name}".`, `Name any of: ${choices}.`);
  });
  const chosen = named.length > 0 ? named : Object.values(CLIENTS).filter((client) => isInUse(client, root));
  if (chosen.length > 0) return chosen;
  throw new DeixisError('bad_input', 'No coding agent was found here.', `Name yours after init: ${choices}.`);
}

/** Every file of every skill, by the path that it gets under `folder`. */
function skillFiles(folder: string): [string, Buffer][] {
  const skills = join(PACKAGE_DIR, 'skills');
  return readdirSync(skills, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [join(folder, relative(skills, file)), readFileSync(file)]);
}

function write(root: string, path: string, content: Buffer): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? (isInside(root, path) ? SHARED_FILE_MODE : FILE_MODE);
  storing(path, () => mkdirSync(dirname(path), { recursive: true }));
  writeDurably(path, content, mode);
}

/** Registers the MCP server and installs the skills. One config that cannot be read stops it before any write. */
export async function init({ root, stateDir }: Project, names: string[], dryRun: boolean): Promise<InitResult> {
  const clients = chooseClients(names, root);
  const configs = new Map<string, Buffer>();
  for (const client of clients)
    configs.set(client.configFile(root), withEntry(client, root, await serverEntry(client, root)));
  const skills = new Map(clients.flatMap(({ skillsFolder }) => skillFiles(join(root, skillsFolder))));

  const record = join(stateDir, 'skills.json');
  const { hashes = {} } = installedFormat.read(record) ?? {};
  const files = [...configs, ...skills].map(([path, content]): InitResult['files'][number] => {
    const shown = projectPath(root, path);
    const before = existsSync(path) ? readFileSync(path) : undefined;
    const same = before?.equals(content);
    if (skills.has(path)) {
      if (before && !same && hashes[shown] !== shortHash(before)) return { path: shown, action: 'kept' };
      hashes[shown] = shortHash(content);
    }
    if (same) return { path: shown, action: 'unchanged' };
    if (!dryRun) write(root, path, content);
    return { path: shown, action: before ? 'updated' : 'created' };
  });
  if (!dryRun) {
    ensureFolder(stateDir);
    installedFormat.write(record, { hashes });
  }
  return { dryRun, clients: clients.map(({ title, nextStep }) => ({ title, nextStep })), files };
}
