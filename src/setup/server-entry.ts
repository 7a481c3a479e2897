import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { version } from '../../package.json';
import { findProject, realPath } from '../client/find-project.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { deixisHome } from '../store/project.ts';
import type { AgentClient } from './clients.ts';

/** How a client is to start `deixis mcp`. */
export interface ServerEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** A package runner's cache is emptied without notice, so a release that came from there is fetched the same way. */
function isFetchedOnDemand(): boolean {
  if (!/[\\/](_npx|dlx|bunx-[^\\/]+)[\\/]/.test(PACKAGE_DIR)) return false;
  const asked = resolve(PACKAGE_DIR, '../../package.json');
  // One that came from a file or a URL is in no registry.
  return !(existsSync(asked) && /[:/]/.test(JSON.parse(readFileSync(asked, 'utf8')).dependencies?.deixis ?? ''));
}

/** Whole paths, because an editor started from the desktop has neither the shell's PATH nor its folder. */
function launcher(root: string): string[] {
  if (isFetchedOnDemand())
    return [...(process.platform === 'win32' ? ['cmd', '/c'] : []), 'npx', '--yes', `deixis@${version}`];
  // pnpm's real path holds the version, where this link outlives an upgrade.
  const linked = join(root, 'node_modules', 'deixis');
  const folder = existsSync(linked) && realPath(linked) === realPath(PACKAGE_DIR) ? linked : PACKAGE_DIR;
  return [process.execPath, join(folder, 'dist', 'node', 'cli.js')];
}

function passedOn(client: AgentClient): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) if (/^DEIXIS_\w+$/.test(name) && value) env[name] = value;
  if (env.DEIXIS_HOME) env.DEIXIS_HOME = deixisHome();
  // It holds a hub's token, and a project's config gets committed.
  if (env.DEIXIS_URL && client.reference) env.DEIXIS_URL = client.reference('DEIXIS_URL');
  return env;
}

export async function serverEntry(client: AgentClient, root: string): Promise<ServerEntry> {
  const [command = '', ...args] = launcher(root);
  // Left out where it can be: a copy of the config in another work tree must find that tree.
  const implied = client.forAllProjects || (await findProject(undefined, root).catch(() => undefined))?.root === root;
  const named = client.rootVariable ?? (implied ? undefined : root);
  return { command, args: [...args, 'mcp', ...(named ? ['--root', named] : [])], env: passedOn(client) };
}
