import { followQueue } from '../client/follow.ts';
import { plural } from '../core/plural.ts';
import { oneLine } from '../core/text.ts';

export interface WakeUp {
  [field: string]: unknown;
  content: string;
  meta: { session_id: string; page_url: string; count: string };
}

/**
 * Wakes Claude Code when notes wait and nobody watches. A client may drop a push without a word, so it claims
 * nothing; and it reaches the model unasked, so it carries neither the comment nor the page's text.
 */
export function pushWakeUps(root: string | undefined, push: (wakeUp: WakeUp) => void): void {
  followQueue({ root, near: process.env.CLAUDE_PROJECT_DIR }, ({ notes, watched }) => {
    const latest = notes.at(-1);
    if (!latest || watched) return;
    push({
      content: `${plural(notes.length, 'Deixis note')} waiting. Call the watch tool to get the next one.`,
      meta: { session_id: latest.tab, page_url: oneLine(latest.url, 200), count: String(notes.length) },
    });
  });
}
