import type { Command } from 'commander';
import { addCommand, type CommonFlags, openInBrowser, print, withClient } from './command.ts';

export function addDashboardCommand(program: Command): void {
  addCommand(program, 'dashboard', 'Open the dashboard: sites, tabs, agents, notes and artifacts.')
    .option('--no-open', 'only print the link')
    .action((flags: CommonFlags & { open: boolean }) =>
      withClient(flags, {}, async (client) => {
        await client.connect('always');
        const link = await client.run('dashboardLink', {});
        print(flags, link, `${link.url}\nThe link works once. After that, this browser keeps the key.`);
        if (flags.open && !flags.json) await openInBrowser(link.url);
      }),
    );
}
