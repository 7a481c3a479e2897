import type { ArtifactView } from '../../protocol/artifact.ts';

export interface Status {
  /** Names a colour of the theme. */
  tone: string;
  label: string;
  detail: string;
}

/** What is really going on, in the person's words. */
export function statusOf({ status: { state, agent, detail }, evolve }: ArtifactView, online: boolean): Status {
  if (!online) return { tone: 'away', label: 'Offline', detail: '' };
  if (state === 'frozen')
    return { tone: 'progress', label: 'Frozen', detail: `${agent ?? 'An agent'} is changing the page` };
  if (state === 'asking') return { tone: 'progress', label: 'Asking', detail: `${agent}${detail && `: ${detail}`}` };
  if (state === 'failed') return { tone: 'error', label: 'Failed', detail: '' };
  if (evolve === 'off') return { tone: 'dismissed', label: 'Not evolving', detail: '' };
  if (state === 'waiting' && agent) return { tone: 'progress', label: 'Waiting', detail: `${agent} is busy` };
  if (state === 'waiting') return { tone: 'question', label: 'No agent attached', detail: '' };
  if (!agent)
    return {
      tone: 'dismissed',
      label: 'No agent attached',
      detail: detail || 'Ask your agent to watch Deixis, and this page can grow',
    };
  return { tone: 'listening', label: 'Watching', detail: detail || agent };
}
