import type { Claimant } from '../core/lifecycle.ts';
import { oneLine } from '../core/text.ts';
import type { EvolutionStatus, Interaction, Job, Outcome, Problem } from '../protocol/artifact.ts';
import { Refusal, readAnswer } from './answer.ts';
import { asksTheSame, Batch } from './batch.ts';
import type { ArtifactDocument } from './document.ts';
import { type BuiltJob, buildJob, type Gathered, gather } from './job.ts';
import type { Library } from './library.ts';
import { JOB_TIMEOUT_MS, TRIES } from './limits.ts';
import { mutate } from './mutate.ts';

const MAX_JOBS_A_MINUTE = 60;

export interface EvolutionHost {
  library: Library;
  /** An agent that would get this artifact's next job. */
  listener(): string | undefined;
  /** The status may have changed, or a job be on offer. */
  changed(): void;
}

interface Turn extends BuiltJob {
  document: ArtifactDocument;
  events: Gathered[];
  triesLeft: number;
  /** The next `watch` gets it: it is new, or its last answer was refused. */
  offered: boolean;
  holder?: Claimant;
  frozen: boolean;
}

/** One artifact's way from what the person does to a new version, one job at a time. */
export class Evolution {
  readonly #id: string;
  readonly #host: EvolutionHost;
  #batch = new Batch();
  #batchTimer: NodeJS.Timeout | undefined;
  #turn: Turn | undefined;
  /** Aborts when the holder's try is over. */
  #try = new AbortController();
  #deadline: NodeJS.Timeout | undefined;
  #last = { failed: false, detail: '' };
  #issuedAt: number[] = [];

  constructor(id: string, host: EvolutionHost) {
    this.#id = id;
    this.#host = host;
  }

  get jobId(): string | undefined {
    return this.#turn?.job.id;
  }

  get status(): EvolutionStatus {
    const turn = this.#turn;
    const agent = this.#agent() ?? null;
    if (turn) {
      const hint = turn.events.findLast((event) => event.hint)?.hint;
      const state = turn.frozen && !this.#isStale(turn) ? 'frozen' : turn.holder ? 'asking' : 'waiting';
      return { state, agent, detail: hint?.request || hint?.target || '' };
    }
    const state = this.#last.failed ? 'failed' : this.#batch.events.length > 0 ? 'collecting' : 'idle';
    return { state, agent, detail: this.#last.detail };
  }

  record(event: Interaction): void {
    const document = this.#host.library.shown(this.#id);
    if (!document || this.#host.library.evolveMode(this.#id) === 'off') return;
    const gathered = gather(event, document);
    if (this.#turn?.events.some((earlier) => asksTheSame(earlier, gathered))) return;
    if (this.#last.failed) this.#last = { failed: false, detail: '' };
    this.#batch.add(gathered);
    this.#batch.heard ||= !!this.#agent();
    this.#advance();
  }

  responded(key: string): void {
    for (const event of this.#batch.events) if (event.key === key && !event.hint?.missing) event.responded = true;
  }

  /** An agent that is still connected keeps its own retries. */
  take(agent: Claimant): Job | undefined {
    const turn = this.#turn;
    if (!turn?.offered || (turn.holder?.bound && turn.holder.name !== agent.name)) return undefined;
    if (!turn.holder && this.#isStale(turn)) return this.#issue(turn.events) ? this.take(agent) : undefined;
    this.#endTry();
    Object.assign(turn, { offered: false, holder: agent });
    this.#startClock();
    return turn.job;
  }

  /** The `watch` that took it was cancelled, so its agent never saw it. */
  giveBack(): void {
    if (!this.#turn) return;
    this.#endTry();
    Object.assign(this.#turn, { offered: true, holder: undefined, frozen: false });
    this.#host.changed();
  }

  /** Fails the job if its holder goes away during this try. */
  failWhen(gone: AbortSignal): void {
    const fail = (): void => this.fail('The agent went away before it answered.');
    if (gone.aborted) fail();
    else gone.addEventListener('abort', fail, { signal: this.#try.signal });
  }

  interrupt(): void {
    const turn = this.#turn as Turn;
    turn.frozen = true;
    if (!turn.holder) this.#startClock();
    this.#host.changed();
  }

  answer(given: unknown): Outcome {
    const turn = this.#turn as Turn;
    const { library } = this.#host;
    const outcome = (applied: boolean, errors: Problem[] = [], triesLeft = 0): Outcome => ({
      applied,
      version: library.summary(this.#id).version,
      errors,
      triesLeft,
    });
    try {
      const answer = readAnswer(given);
      if (answer.decision === 'mutate' && this.#isStale(turn)) {
        this.#issue(turn.events);
        this.#host.changed();
        const message = 'The artifact was saved meanwhile, so nothing was applied. Watch for the job with fresh refs.';
        return outcome(false, [{ code: 'stale', message }]);
      }
      if (answer.decision === 'mutate') {
        const { document, patch } = mutate(
          turn.document,
          answer.mutations,
          turn.targets,
          library.summary(this.#id).file,
        );
        const focus = turn.events.findLast(({ hint }) => hint && document.hasView(hint.target))?.hint?.target;
        // The change and the end of the freeze reach the frame together.
        turn.frozen = false;
        library.saveValid(this.#id, document, { origin: 'evolved', intent: answer.intent, patch, focus });
      }
      this.#end(false, answer.intent || (answer.decision === 'mutate' ? '' : 'Nothing to change.'));
      return outcome(answer.decision === 'mutate');
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) {
        this.fail((thrown as Error).message);
        throw thrown;
      }
      turn.job = { ...turn.job, errors: thrown.problems.slice(0, 5) };
      turn.offered = true;
      if (--turn.triesLeft === 0) this.fail(`The answer was refused ${TRIES} times. ${thrown.message}`);
      else {
        this.#startClock();
        this.#host.changed();
      }
      return outcome(false, thrown.problems, turn.triesLeft);
    }
  }

  fail(reason: string): void {
    this.#end(true, reason);
  }

  /** Drops the job and all that has gathered. */
  cancel(): void {
    this.#batch = new Batch();
    this.#end(false, '');
  }

  #agent(): string | undefined {
    return this.#turn?.holder?.name ?? this.#host.listener();
  }

  #isStale({ document }: Turn): boolean {
    const { library } = this.#host;
    return !library.has(this.#id) || !library.summary(this.#id).sha256.startsWith(document.stamp);
  }

  #startClock(): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.fail('The agent did not answer in time.'), JOB_TIMEOUT_MS);
  }

  #endTry(): void {
    clearTimeout(this.#deadline);
    this.#try.abort();
    this.#try = new AbortController();
  }

  #end(failed: boolean, detail: string): void {
    this.#endTry();
    this.#turn = undefined;
    this.#last = { failed, detail: oneLine(detail, 300) };
    this.#advance();
  }

  /** Makes the batch a job once it is due and no other job is out. */
  #advance(): void {
    clearTimeout(this.#batchTimer);
    const batch = this.#batch;
    const { library } = this.#host;
    if (!this.#turn && batch.events.length > 0 && library.has(this.#id)) {
      const allowedAt = (this.#issuedAt.at(-MAX_JOBS_A_MINUTE) ?? 0) + 60_000;
      const waitMs = Math.max(batch.dueAt, allowedAt) - Date.now();
      if (waitMs > 0) this.#batchTimer = setTimeout(() => this.#advance(), waitMs);
      else {
        this.#batch = new Batch();
        batch.heard ||= !!this.#agent();
        const isBuilt = (target: string): boolean => library.shown(this.#id)?.hasView(target) ?? false;
        const events = batch.worthSending(library.evolveMode(this.#id), isBuilt);
        if (events.length > 0) this.#issue(events);
      }
    }
    this.#host.changed();
  }

  /** False if the file is broken or gone: building on an older version would overwrite that edit. */
  #issue(events: Gathered[]): boolean {
    const { library } = this.#host;
    this.#endTry();
    this.#turn = undefined;
    const document = library.has(this.#id) && library.problems(this.#id).length === 0 && library.shown(this.#id);
    if (!document) {
      this.#last = {
        failed: true,
        detail: 'The file is not valid, so it cannot evolve. Fix it, or restore a version.',
      };
      return false;
    }
    this.#issuedAt = [...this.#issuedAt, Date.now()].slice(-MAX_JOBS_A_MINUTE);
    const built = buildJob(this.#id, document, events);
    this.#turn = { ...built, document, events, triesLeft: TRIES, offered: true, frozen: false };
    return true;
  }
}
