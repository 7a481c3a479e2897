import type { Command } from 'commander';
import { findProject } from '../client/find-project.ts';
import { oneLine } from '../core/text.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { JobReport } from '../runner/evolve.ts';
import type { Outcome } from '../runner/fix-note.ts';
import { addCommand, type CommonFlags, interruption, print, wholeNumber } from './command.ts';

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const MAX_TIMEOUT_MS = 24 * 60 * 60_000;

interface RunFlags extends CommonFlags {
  agent?: string;
  timeout: number;
}

function formatOutcome({ note, status, message, check }: Outcome): string {
  return `Note ${note} ${status}${check ? ` (${check.verdict})` : ''}: ${oneLine(message, 500)}`;
}

export function printJob(flags: CommonFlags, report: JobReport): void {
  print(flags, report, `Job for ${report.artifact}: ${oneLine(report.result, 500)}`);
}

async function runCommand(flags: RunFlags): Promise<void> {
  if (flags.timeout < 1 || flags.timeout > MAX_TIMEOUT_MS)
    throw new DeixisError('bad_input', '--timeout is out of range.', `Give 1 to ${MAX_TIMEOUT_MS} ms.`);
  const [{ findAgent }, { run }] = await Promise.all([
    import('../runner/agent-programs.ts'),
    import('../runner/runner.ts'),
  ]);
  const agent = findAgent(flags.agent);
  const project = await findProject(flags.root);
  await run(project, {
    agent,
    timeoutMs: flags.timeout,
    signal: interruption(),
    onReady: (name) =>
      print(flags, { agent: name, root: project.root }, `${name} fixes the notes of ${project.root}. Ctrl-C stops it.`),
    onOutcome: (outcome) => print(flags, outcome, formatOutcome(outcome)),
    onJob: (report) => printJob(flags, report),
  });
}

export function addRunCommand(program: Command): void {
  addCommand(program, 'run', 'Hand each note to a headless agent, which edits the project and answers.')
    .option('--agent <agent>', 'claude, codex, gemini or a "command" (default: DEIXIS_AGENT)')
    .option('--timeout <ms>', 'how long one turn of the agent may take', wholeNumber, DEFAULT_TIMEOUT_MS)
    .action(runCommand);
}
