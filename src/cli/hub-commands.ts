import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { HubClient } from '../client/hub-client.ts';
import { DeixisError, hasCode } from '../protocol/errors.ts';
import { addCommand, type CommonFlags, print, withClient } from './command.ts';
import { printOperation } from './tool-commands.ts';

async function isRunning(client: HubClient): Promise<boolean> {
  try {
    await client.connect('never');
    return true;
  } catch (thrown) {
    if (hasCode(thrown, 'no_hub') && !process.env.DEIXIS_URL) return false;
    throw thrown;
  }
}

async function stop(client: HubClient, site: string | undefined, flags: CommonFlags): Promise<void> {
  if (process.env.DEIXIS_URL) {
    throw new DeixisError(
      'bad_input',
      'With DEIXIS_URL set, this command starts and stops nothing.',
      'Run it where the hub runs.',
    );
  }
  if (!(await isRunning(client)))
    return print(flags, { stopped: false }, `No hub is running for ${client.project.root}.`);
  if (site) return printOperation(client, 'stopSite', { target: site }, flags);
  const { closed } = await client.connect('never');
  await client.run('stopHub', {});
  await closed;
  print(flags, { stopped: true }, 'Stopped. Notes are kept for next time.');
}

export function addHubCommands(program: Command): void {
  addCommand(program, 'start', 'Start the hub alone, for the extension or curl.').action((flags: CommonFlags) =>
    withClient(flags, { standalone: true }, async (client) => {
      await client.connect('always');
      await printOperation(client, 'status', {}, flags);
    }),
  );

  addCommand(program, 'status', 'Show the hub, its sites, tabs and agents.').action((flags: CommonFlags) =>
    withClient(flags, {}, async (client) => {
      if (await isRunning(client)) return printOperation(client, 'status', {}, flags);
      const { root } = client.project;
      const advice = `No hub is running for ${root}. Start one with \`deixis serve <dir|file|url>\` or \`deixis start\`.`;
      print(flags, { running: false, root, apiBase: null, pid: null, sites: [], tabs: [], agents: [] }, advice);
    }),
  );

  addCommand(program, 'stop [site]', 'Stop one site (by URL, port or path), or the hub.').action(
    (site: string | undefined, flags: CommonFlags) => {
      const path = site && existsSync(site) ? resolve(site) : undefined;
      return withClient(flags, { near: path }, (client) => stop(client, path ?? site, flags));
    },
  );
}
