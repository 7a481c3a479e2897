import { agentNameFor } from '../client/agent-name.ts';
import { HubClient } from '../client/hub-client.ts';
import { hasCode } from '../protocol/errors.ts';
import { wasStopped } from '../store/address.ts';
import type { Project } from '../store/project.ts';
import { evolve, type JobReport } from './evolve.ts';
import { fixNote, type Outcome, type Runner } from './fix-note.ts';

export interface RunnerSetup extends Omit<Runner, 'client'> {
  onReady(name: string): void;
  onOutcome(outcome: Outcome): void;
  onJob(report: JobReport): void;
  /** It then takes only this artifact's jobs, and no note. */
  artifact?: string;
}

/** Hands the project's work to a headless agent, a turn at a time, until `signal` aborts or the hub is stopped. */
export async function run(
  project: Project,
  { onReady, onOutcome, onJob, artifact, ...setup }: RunnerSetup,
): Promise<void> {
  const { signal } = setup;
  const name = agentNameFor(`${setup.agent.name}-runner`);
  const client = new HubClient(project, { agent: name, bound: true, listening: !artifact, keepAlive: true });
  const runner: Runner = { ...setup, client };
  try {
    await client.connect('always');
    onReady(name);
    while (!signal.aborted) {
      // A signal of its own for each call, so that listeners do not pile up on the runner's.
      const call = AbortSignal.any([signal]);
      const work = await (artifact
        ? client.run('watchArtifact', { id: artifact }, call)
        : client.run('watch', {}, call));
      for (const job of work.jobs) onJob(await evolve(runner, job));
      for (const { id } of work.notes) if (!signal.aborted) onOutcome(await fixNote(runner, id));
    }
  } catch (thrown) {
    if (!signal.aborted && !(hasCode(thrown, 'no_hub') && wasStopped(project.stateDir))) throw thrown;
  } finally {
    client.close();
  }
}
