import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import which from 'which';
import { version } from '../../package.json';
import { runningHubs } from '../client/find-project.ts';
import { HubClient, type ResultOf } from '../client/hub-client.ts';
import { plural } from '../core/plural.ts';
import { errorBody, hasCode } from '../protocol/errors.ts';
import { wasStopped } from '../store/address.ts';
import { deixisHome, type Project, projectPath } from '../store/project.ts';
import { type AgentClient, CLIENTS, isInUse } from './clients.ts';
import { extensionVersion } from './extension.ts';
import { registeredEntry } from './registration.ts';

/** `hint`: nothing is broken, but a step is still to be taken. */
export interface Finding {
  topic: string;
  status: 'ok' | 'hint' | 'problem';
  message: string;
  fix?: string;
}

const ok = (topic: string, message: string): Finding => ({ topic, status: 'ok', message });
const hint = (topic: string, message: string, fix: string): Finding => ({ topic, status: 'hint', message, fix });
const problem = (topic: string, message: string, fix?: string): Finding => ({ topic, status: 'problem', message, fix });

function checkState({ stateDir }: Project): Finding {
  let folder = stateDir;
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    // The trailing dot fails for a file that stands where a folder should.
    accessSync(`${folder}/.`, constants.W_OK);
    return ok('State', stateDir);
  } catch {
    return problem('State', `${folder} is not a writable folder.`, 'Make it one, or set DEIXIS_HOME to another.');
  }
}

/** The registered command is looked for and never run: a project's config may be a stranger's. */
function checkClient(name: string, client: AgentClient, root: string): Finding[] {
  const { title } = client;
  const fix = `Run \`deixis init ${name}\`.`;
  const entry = registeredEntry(client, root);
  if (!entry) return isInUse(client, root) ? [hint(title, 'Deixis is not in its config.', fix)] : [];
  const file = projectPath(root, client.configFile(root));
  const command = String(entry.command);
  const missing = which.sync(command, { nothrow: true })
    ? [entry.args].flat().find((part) => typeof part === 'string' && isAbsolute(part) && !existsSync(part))
    : command;
  if (missing) return [problem(title, `${file} names ${missing}, which is not there.`, fix)];
  const home = entry.env?.DEIXIS_HOME;
  if (home ? resolve(String(home)) !== deixisHome() : process.env.DEIXIS_HOME && client.forAllProjects) {
    const cause = `${file} gives it another DEIXIS_HOME than this shell has, so it would use another hub.`;
    return [problem(title, cause, `Make the two the same.${process.env.DEIXIS_HOME ? ` ${fix}` : ''}`)];
  }
  return [ok(title, `registered in ${file}`)];
}

function checkStatus(status: ResultOf<'status'>): Finding[] {
  const { sites, tabs, agents, waiting } = status;
  const listening = agents.filter((agent) => agent.listening).map(({ name }) => name);
  const restart = 'Run `deixis stop`, then `deixis start`.';
  return [
    status.version === version
      ? ok('Hub', `running on ${new URL(status.apiBase).host}`)
      : hint('Hub', `It is release ${status.version}, and this command is ${version}.`, restart),
    ...sites.map(({ url, target, down }) =>
      down ? problem('Site', `${target} is down: ${down}.`, 'Serve it again, for a free port.') : ok('Site', url),
    ),
    tabs.length > 0
      ? ok('Tabs', `${tabs.length} connected`)
      : hint('Tabs', 'No page is connected.', `Open ${sites[0]?.url ?? 'one with `deixis serve <dir|file|url>`'}`),
    listening.length > 0
      ? ok('Agents', `${listening.join(', ')} listening`)
      : hint(
          'Agents',
          `None is listening; ${plural(waiting, 'note')} waiting.`,
          'Ask yours to "watch for Deixis notes", or start `deixis run --agent <name>`.',
        ),
  ];
}

async function checkHub(project: Project): Promise<Finding[]> {
  const client = new HubClient(project);
  try {
    await client.connect('never');
    return checkStatus(await client.run('status', {}));
  } catch (thrown) {
    if (!hasCode(thrown, 'no_hub') || process.env.DEIXIS_URL) throw thrown;
    const others = (await runningHubs(() => true)).map(({ root }) => root).join(', ');
    const state = wasStopped(project.stateDir) ? 'It was stopped, so agents will not start it.' : 'It is not running.';
    const elsewhere = others && ` Other projects have their own: ${others}.`;
    return [hint('Hub', state + elsewhere, 'Run `deixis serve <dir|file|url>` or `deixis start`.')];
  } finally {
    client.close();
  }
}

function checkExtension(): Finding[] {
  const written = extensionVersion();
  if (!written) return [];
  const fix = 'Run `deixis extension`, then reload it in the browser.';
  return [written === version ? ok('Extension', 'up to date') : problem('Extension', `It is release ${written}.`, fix)];
}

/** Looks at everything between a page and an agent. It starts nothing. */
export async function diagnose(project: Project): Promise<Finding[]> {
  const findings = [ok('Deixis', `${version} on Node ${process.versions.node}`), ok('Project', project.root)];
  const check = async (topic: string, look: () => Finding[] | Promise<Finding[]>): Promise<void> => {
    try {
      findings.push(...(await look()));
    } catch (thrown) {
      findings.push(problem(topic, errorBody(thrown).error));
    }
  };
  await check('State', () => [checkState(project)]);
  await check('Hub', () => checkHub(project));
  for (const [name, client] of Object.entries(CLIENTS))
    await check(client.title, () => checkClient(name, client, project.root));
  await check('Extension', checkExtension);
  return findings;
}
