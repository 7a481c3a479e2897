import type { EvolveMode } from '../protocol/artifact.ts';
import type { Gathered } from './job.ts';

const BATCH_MS = 5000;
const MAX_EVENTS = 30;

/** What the person has done since the last job. */
export class Batch {
  events: Gathered[] = [];
  /** An agent was there at some time while it gathered. */
  heard = false;

  /** A hint whose target is missing does not wait. */
  get dueAt(): number {
    return this.events.some(({ hint }) => hint?.missing) ? 0 : (this.events[0]?.at ?? 0) + BATCH_MS;
  }

  add(event: Gathered): void {
    const last = this.events.at(-1);
    const isMoreTyping = event.type === 'input' && last?.type === 'input' && last.path === event.path;
    if (isMoreTyping || this.events.some((earlier) => asksTheSame(earlier, event))) return;
    if (this.events.push(event) <= MAX_EVENTS) return;
    const oldestPlain = this.events.findIndex(({ hint }) => !hint);
    this.events.splice(Math.max(0, oldestPlain), 1);
  }

  /** The events that are worth an agent's turn. `isBuilt` says that an earlier job has made a hint's target. */
  worthSending(mode: EvolveMode, isBuilt: (target: string) => boolean): Gathered[] {
    const events = this.events.filter(
      ({ hint, type }) => !(hint?.missing && type !== 'submit' && isBuilt(hint.target)),
    );
    if (mode === 'off') return [];
    if (mode === 'hints' || !this.heard) return events.filter(({ hint, responded }) => hint && !responded);
    return mode === 'all' || events.some(({ responded }) => !responded) ? events : [];
  }
}

/** An impatient second click on a hint is not a second request. */
export function asksTheSame(a: Gathered, b: Gathered): boolean {
  return b.type === 'click' && !!a.hint?.missing && a.hint.target === b.hint?.target;
}
