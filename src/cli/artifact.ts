import { type Command, Option } from 'commander';
import { AUTHORING_RULES } from '../artifacts/rules.ts';
import { addCommand, type CommonFlags, print, wholeNumber } from './command.ts';

type Actions = typeof import('./artifact-actions.ts');

/** The actions load when one is used, so that every other command starts without them. */
function lazy(name: keyof Actions): (...args: unknown[]) => Promise<void> {
  return async (...args) => ((await import('./artifact-actions.ts'))[name] as (...args: unknown[]) => void)(...args);
}

const AGENT = ['--agent <agent>', 'claude, codex, gemini or a "command" (default: DEIXIS_AGENT)'] as const;

export function addArtifactCommands(program: Command): void {
  const group = program.command('artifact').description('Interactive HTML documents that grow as they are used.');
  const add = (usage: string, summary: string): Command => addCommand(group, usage, summary);
  const withInput = (command: Command, what: string): Command =>
    command
      .addOption(new Option('--file <file>', `read ${what} from a file`).conflicts('stdin'))
      .option('--stdin', `read ${what} from standard input`);

  add('list', 'List the artifacts.').action(lazy('list'));
  add('rules', 'Print the rules for writing an artifact.').action((flags: CommonFlags) =>
    print(flags, { rules: AUTHORING_RULES }, AUTHORING_RULES),
  );
  add('load <id>', "Print an artifact's HTML exactly as it was saved.")
    .option('--at <version>', 'an earlier version', wholeNumber)
    .action(lazy('load'));
  withInput(add('save <id>', 'Validate a document, and store it as the next version.'), 'the HTML')
    .option('--title <title>', "its name in lists (default: the document's title)")
    .option('--label <label>', 'a word or two to group it by')
    .option('--intent <words>', 'what changed, for the history')
    .action(lazy('save'));
  withInput(add('validate [id]', 'Check a stored artifact, or a document.'), 'the HTML').action(lazy('validate'));
  add('generate <id>', 'Have a headless agent write an artifact.')
    .requiredOption('--description <words>', 'what it should be')
    .option('--label <label>', 'a word or two to group it by')
    .option('--data-file <file>', 'text or data for it to show')
    .option(...AGENT)
    .option('--force', 'write a new version even if the id is taken')
    .action(lazy('generate'));
  add('remove <id>', 'Remove an artifact and all its versions.')
    .option('--yes', 'really remove it')
    .action(lazy('remove'));
  add('open <id>', 'Show an artifact. With an agent, keep running and evolve it.')
    .option(...AGENT)
    .addOption(new Option('--evolve <mode>', 'what becomes a job').choices(['all', 'auto', 'hints', 'off']))
    .option('--no-open', 'only print the link')
    .action(lazy('open'));
  add('history <id>', "List an artifact's versions.").action(lazy('history'));
  add('restore <id> <version>', 'Store an earlier version again, as the next one.').action(lazy('restore'));
  withInput(add('answer <job>', 'Answer a job that `watch` gave.'), 'the JSON').action(lazy('answer'));
}
