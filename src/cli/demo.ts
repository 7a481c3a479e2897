import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { findProject, realPath } from '../client/find-project.ts';
import { HubClient } from '../client/hub-client.ts';
import { errorBody } from '../protocol/errors.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { projectAt } from '../store/project.ts';
import { addCommand, print, wholeNumber } from './command.ts';
import { type ServeFlags, serveInForeground } from './serve.ts';

async function runDemo(flags: ServeFlags): Promise<void> {
  const scratch = realPath(mkdtempSync(join(tmpdir(), 'deixis-demo-')));
  cpSync(join(PACKAGE_DIR, 'demo'), scratch, { recursive: true });
  const project = await findProject(flags.root).catch((thrown) => {
    if (flags.root) throw thrown;
    // Run from home, there is no project to join.
    return projectAt(scratch);
  });
  const client: HubClient = new HubClient(project, {
    keepAlive: true,
    // It only reads, so an agent in the same project still gets every note.
    onWaiting: ({ opened }) => {
      for (const { id } of opened) {
        client.run('getNote', { id }).then(
          (note) => print(flags, note, `\n${note.brief}`),
          (thrown) => console.error(errorBody(thrown).error),
        );
      }
    },
  });
  try {
    await serveInForeground(
      client,
      { target: scratch, port: flags.port },
      flags,
      'What an agent would read appears here. Ctrl-C ends the demo.',
    );
  } finally {
    client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function addDemoCommand(program: Command): void {
  addCommand(program, 'demo', 'Serve a scratch copy of the demo site, and print the brief of each note.')
    .option('--port <port>', "the site's port", wholeNumber)
    .option('--open', 'open it in your browser')
    .action(runDemo);
}
