import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { printable } from '../core/text.ts';
import { errorBody } from '../protocol/errors.ts';
import { addArtifactCommands } from './artifact.ts';
import { addCommand, type CommonFlags } from './command.ts';
import { addDashboardCommand } from './dashboard.ts';
import { addDemoCommand } from './demo.ts';
import { addHubCommands } from './hub-commands.ts';
import { addRunCommand } from './run.ts';
import { addServeCommand } from './serve.ts';
import { addSetupCommands } from './setup-commands.ts';
import { addToolCommands } from './tool-commands.ts';

const EXIT_FAILURE = 1;
const EXIT_MISUSE = 2;

export function createProgram(): Command {
  const program = new Command('deixis')
    .description('Point at something in a local web page; your coding agent gets the exact source.')
    .version(version)
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();
  addServeCommand(program);
  addDemoCommand(program);
  addHubCommands(program);
  addCommand(program, 'mcp', 'Run the MCP server on stdio.').action(async ({ root }: CommonFlags) =>
    (await import('../mcp/main.ts')).serveMcp(root),
  );
  addSetupCommands(program);
  addRunCommand(program);
  addDashboardCommand(program);
  addArtifactCommands(program);
  addToolCommands(program);
  return program;
}

export async function runCli(): Promise<void> {
  // The reader has left, as with `| head`.
  process.stdout.on('error', () => process.exit());
  try {
    await createProgram().parseAsync();
  } catch (thrown) {
    if (thrown instanceof CommanderError) {
      process.exitCode = thrown.exitCode === 0 ? 0 : EXIT_MISUSE;
      return;
    }
    const body = errorBody(thrown);
    if (process.argv.includes('--json')) console.log(JSON.stringify(body));
    console.error(`deixis: ${printable(body.error)}`);
    process.exitCode = body.code === 'bad_input' ? EXIT_MISUSE : EXIT_FAILURE;
  }
}
