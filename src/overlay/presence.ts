/** What the page knows of the hub and the agents. */
export interface Presence {
  project: string;
  /** Why the hub is out of reach; undefined while it is there. */
  away?: string;
  listeners: string[];
  /** Agents that hold a note of this site. They are at work, though not listening. */
  workers: string[];
}

/** What a person pastes to an agent that is not listening yet. */
export const INVITATION = 'Watch my Deixis notes and fix them.';

export function describePresence({ away, listeners, workers }: Presence): [status: string, text: string] {
  if (away !== undefined) return ['away', 'Deixis is offline'];
  if (listeners.length > 0)
    return [
      'listening',
      listeners.length > 1 ? `${listeners.length} agents are listening` : `${listeners[0]} is listening`,
    ];
  return workers.length > 0 ? ['claimed', `${workers[0]} is working`] : ['nobody', 'No agent is listening'];
}
