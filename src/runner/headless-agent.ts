import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import { oneLine } from '../core/text.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { AgentEvent, AgentProgram, Report } from './agent-programs.ts';

const MAX_ANSWER_CHARS = 8 * 1024 * 1024;
const KEPT_STDERR_CHARS = 2000;
const KILL_AFTER_MS = 2000;
/** A process that the agent left behind can hold its pipes open for ever. */
const DRAIN_MS = 500;

export interface Turn {
  prompt: string;
  /** The folder whose files it may edit. Without one it gets no tools, and runs in an empty folder. */
  editIn?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Called with the whole answer so far, each time that it grows. */
  onAnswer?(soFar: string): void;
  /** Called with a few words on what it is doing. */
  onActivity?(words: string): void;
}

/** Runs one turn of a headless agent, and gives its answer. By the time that it settles, the process has ended. */
export async function runAgent(agent: AgentProgram, turn: Turn): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), 'deixis-agent-'));
  try {
    const empty = join(scratch, 'empty');
    await mkdir(empty);
    return await converse(agent, agent.args(turn.editIn !== undefined, scratch), turn.editIn ?? empty, turn);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function parseEvent(line: string): AgentEvent {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    // The CLIs print notices between their events.
    return {};
  }
}

function converse(agent: AgentProgram, args: string[], cwd: string, turn: Turn): Promise<string> {
  const cancelled = new DeixisError('cancelled', `${agent.name} was stopped.`);
  if (turn.signal?.aborted) return Promise.reject(cancelled);
  const child = spawn(agent.path, args, { cwd, env: { ...process.env, PWD: cwd }, windowsHide: true });
  const timers: NodeJS.Timeout[] = [];
  let answer = '';
  let stderr = '';
  let failure: string | undefined;
  let stoppedBy: DeixisError | undefined;

  const stop = (reason: DeixisError): void => {
    if (stoppedBy) return;
    stoppedBy = reason;
    // On Windows a CLI from npm runs under cmd.exe, and ending only that would leave the agent at work.
    if (process.platform === 'win32')
      spawn.sync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
    else child.kill();
    timers.push(setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS));
  };
  const take = (report: Report = {}): void => {
    if (stoppedBy) return;
    failure ??= report.failure;
    if (report.restart) answer = '';
    if (report.activity) turn.onActivity?.(report.activity);
    if (!report.text) return;
    answer += report.text;
    if (answer.length <= MAX_ANSWER_CHARS) turn.onAnswer?.(answer);
    else stop(new DeixisError('too_large', `${agent.name} wrote more than 8 MiB.`, 'Ask for less at a time.'));
  };
  const cancel = (): void => stop(cancelled);
  const late = `${agent.name} did not finish in ${turn.timeoutMs / 1000} s, and was stopped.`;
  timers.push(setTimeout(() => stop(new DeixisError('timeout', late)), turn.timeoutMs));
  turn.signal?.addEventListener('abort', cancel);

  const { read } = agent;
  child.stdout?.setEncoding('utf8');
  if (read && child.stdout) createInterface({ input: child.stdout }).on('line', (line) => take(read(parseEvent(line))));
  else child.stdout?.on('data', (text: string) => take({ text }));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR_CHARS);
  });
  // A page that says "@.env" must not get that file attached. An empty folder has none to attach.
  const prompt = agent.attachesMentions && turn.editIn ? turn.prompt.replaceAll('@', '\\@') : turn.prompt;
  // An agent need not read its prompt.
  child.stdin?.on('error', () => {}).end(prompt);
  child.once('exit', () => {
    timers.push(setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()), DRAIN_MS));
  });

  return new Promise<string>((resolve, reject) => {
    const fail = (how: string, words: string): void =>
      reject(new DeixisError('agent_failed', `${agent.name} ${how}${words && `: ${oneLine(words, 400)}`}`));
    child.once('error', (error) => fail('could not be started', error.message));
    child.once('close', (code, signal) => {
      if (stoppedBy) reject(stoppedBy);
      else if (failure) fail('failed', failure);
      else if (code === 0) resolve(answer);
      else fail(signal ? `was ended by ${signal}` : `exited with code ${code}`, lastWords(stderr) || lastWords(answer));
    });
  }).finally(() => {
    for (const timer of timers) clearTimeout(timer);
    turn.signal?.removeEventListener('abort', cancel);
  });
}

/** The end of an output, less any stack trace: that is where a program says why it gave up. */
export function lastWords(output: string, lines = 3): string {
  const said = output.slice(-KEPT_STDERR_CHARS).split('\n');
  return said
    .filter((line) => line.trim() && !/^\s+at /.test(line))
    .slice(-lines)
    .join(' ');
}
