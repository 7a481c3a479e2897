import type { Command } from 'commander';
import { findProject } from '../client/find-project.ts';
import type { Finding } from '../setup/doctor.ts';
import type { InitResult } from '../setup/init.ts';
import { addCommand, type CommonFlags, print } from './command.ts';

const EXTENSION_STEPS = `1. Open chrome://extensions, turn on Developer mode, press "Load unpacked" and choose that folder.
   If it is loaded already, press its reload button.
2. Run \`deixis start\` in your project.
3. On your local page, open the extension's popup and press "Enable for <project>".

The folder holds your key: do not share it.`;

function formatInit({ dryRun, files, clients }: InitResult): string {
  const edited = ' (it has been edited; delete it to get the current one)';
  const lines = files.map(({ path, action }) => `  ${action.padEnd(10)}${path}${action === 'kept' ? edited : ''}`);
  if (dryRun) return ['A dry run, so nothing was written. It would have:', ...lines].join('\n');
  return [
    ...lines,
    '',
    ...clients.map(({ title, nextStep }) => `${title}: ${nextStep}.`),
    'Then ask it to "watch for Deixis notes".',
  ].join('\n');
}

function formatFinding({ topic, status, message, fix }: Finding): string {
  return `${status.padEnd(9)}${topic.padEnd(13)}${message}${fix ? `\n${' '.repeat(22)}${fix}` : ''}`;
}

export function addSetupCommands(program: Command): void {
  addCommand(program, 'init [clients...]', 'Set up claude, codex, cursor, vscode or gemini (default: those found).')
    .option('--dry-run', 'say what would be written, and write nothing')
    .action(async (names: string[], flags: CommonFlags & { dryRun?: boolean }) => {
      const { init } = await import('../setup/init.ts');
      const result = await init(await findProject(flags.root), names, !!flags.dryRun);
      print(flags, result, formatInit(result));
    });

  addCommand(program, 'extension', 'Write the browser extension, and say how to load it.').action(
    async (flags: CommonFlags) => {
      const path = (await import('../setup/extension.ts')).writeExtension();
      print(flags, { path }, `The extension is in ${path}\n\n${EXTENSION_STEPS}`);
    },
  );

  addCommand(program, 'doctor', 'Say what is wrong, and how to fix it.').action(async (flags: CommonFlags) => {
    const { diagnose } = await import('../setup/doctor.ts');
    const findings = await diagnose(await findProject(flags.root));
    const ok = findings.every(({ status }) => status !== 'problem');
    print(flags, { ok, findings }, findings.map(formatFinding).join('\n'));
    if (!ok) process.exitCode = 1;
  });
}
