import type { Problem } from '../protocol/artifact.ts';

export function formatProblems(problems: Problem[]): string {
  return problems.map(({ code, message, line }) => `${line ? `line ${line}, ` : ''}${code}: ${message}`).join('\n');
}

export interface Verdict {
  valid: boolean;
  errors: Problem[];
}

export function verdictOf(errors: Problem[]): Verdict {
  return { valid: errors.length === 0, errors };
}

export function formatVerdict({ valid, errors }: Verdict): string {
  return valid ? 'Valid.' : `Not valid.\n${formatProblems(errors)}`;
}
