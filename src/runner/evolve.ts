import { jobPrompt } from '../artifacts/job-text.ts';
import { JOB_TIMEOUT_MS } from '../artifacts/limits.ts';
import type { Job } from '../protocol/artifact.ts';
import { errorBody } from '../protocol/errors.ts';
import type { Runner } from './fix-note.ts';
import { runAgent } from './headless-agent.ts';

export interface JobReport {
  job: string;
  artifact: string;
  result: string;
}

/** Only as a whole first line: the word may be anywhere in an answer. */
const INTERRUPT = /^\s*interrupt[ \t]*\r?\n/;

/** One try at a job, by an agent with no tools. A refused answer comes back through `watch`, with its errors. */
export async function evolve({ client, agent, signal }: Runner, job: Job): Promise<JobReport> {
  const { id } = job;
  const report = (result: string): JobReport => ({ job: id, artifact: job.artifact, result });
  let interrupted = false;
  try {
    const answer = await runAgent(agent, {
      prompt: jobPrompt(job),
      timeoutMs: JOB_TIMEOUT_MS,
      signal,
      onAnswer(soFar) {
        if (interrupted || !INTERRUPT.test(soFar)) return;
        interrupted = true;
        // If the job is over, the answer will hear of it.
        client.run('interruptJob', { id }).catch(() => {});
      },
    });
    const { applied, version, errors } = await client.run('answerJob', { id, answer });
    return report(applied ? `version ${version}` : errors[0] ? `refused: ${errors[0].message}` : 'no change');
  } catch (thrown) {
    const reason = errorBody(thrown).error;
    await client.run('failJob', { id, reason }).catch(() => {});
    return report(`failed: ${reason}`);
  }
}
