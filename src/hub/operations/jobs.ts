import * as z from 'zod';
import { formatOutcome } from '../../artifacts/job-text.ts';
import { artifactId, interaction, type Job } from '../../protocol/artifact.ts';
import { type Context, operation } from '../operation.ts';
import type { Work } from '../queue.ts';
import { waitMs } from './fields.ts';

const id = z.string().max(64);
const anything = z.unknown().optional();

/** A job goes back if its `watch` is cancelled, and fails if its agent's process goes away. */
export async function handOver({ hub, agent, signal, link }: Context, { job }: Work): Promise<Job[]> {
  if (!job) return [];
  const artifacts = await hub.artifacts();
  const giveBack = (): void => artifacts.working(job.id)?.giveBack();
  if (signal.aborted) giveBack();
  else signal.addEventListener('abort', giveBack);
  if (agent.bound && link) artifacts.working(job.id)?.failWhen(link);
  return [job];
}

export const jobOperations = {
  watchArtifact: operation({
    summary: "As watch, but only for one artifact's jobs.",
    readOnly: false,
    input: z.object({ id: artifactId, timeoutMs: waitMs.default(45_000) }),
    async run(context, input) {
      const work = await context.hub.queue.watch(context.agent, input.timeoutMs, context.signal, () => 0, input.id);
      return { notes: [], jobs: await handOver(context, work) };
    },
  }),

  interruptJob: operation({
    summary: 'Freezes the artifact until the job is answered. Optional.',
    rest: 'POST /jobs/:id/interrupt',
    readOnly: false,
    input: z.object({ id }),
    async run({ hub }, input) {
      (await hub.artifacts()).ofJob(input.id).interrupt();
      return { frozen: true };
    },
  }),

  answerJob: operation({
    summary:
      "Ends a job's turn with decision, intent and mutations; or with answer, which is those or an agent's text.",
    rest: 'POST /jobs/:id/answer',
    readOnly: false,
    // The answer is checked as part of the turn, so that a bad one counts as a try and gets its errors.
    input: z.object({ id, answer: anything, decision: anything, intent: anything, mutations: anything }),
    run: async ({ hub }, { id, answer, ...fields }) => (await hub.artifacts()).ofJob(id).answer(answer ?? fields),
    text: (outcome) => ({ text: formatOutcome(outcome), failed: outcome.errors.length > 0 }),
  }),

  failJob: operation({
    summary: 'Gives a job up. The viewer shows the reason.',
    rest: 'POST /jobs/:id/fail',
    readOnly: false,
    input: z.object({ id, reason: z.string().default('The agent gave up.') }),
    async run({ hub }, input) {
      (await hub.artifacts()).ofJob(input.id).fail(input.reason);
      return { failed: true };
    },
  }),

  cancelJob: operation({
    summary: "Drops an artifact's job, for the person who no longer wants it.",
    readOnly: false,
    input: z.object({ id: artifactId }),
    run: async ({ hub }, input) => (await hub.artifacts()).evolution(input.id).cancel(),
  }),

  reportInteraction: operation({
    summary: 'Takes one thing that the person did in an artifact.',
    readOnly: false,
    input: z.object({ id: artifactId, event: interaction }),
    run: async ({ hub }, input) => (await hub.artifacts()).evolution(input.id).record(input.event),
  }),

  reportResponse: operation({
    summary: 'Takes word that the artifact itself responded to an interaction.',
    readOnly: false,
    input: z.object({ id: artifactId, key: z.string() }),
    run: async ({ hub }, input) => (await hub.artifacts()).evolution(input.id).responded(input.key),
  }),
};
