import { queryAll } from '../page/find.ts';
import { rememberPick } from '../page/picked.ts';
import type { Draft } from '../protocol/page-calls.ts';
import type { Overlay } from './overlay.ts';

/** Selects a draft's targets, and opens the comment box on them. Loaded only when there is a draft to bring back. */
export async function pickAgain(overlay: Overlay, draft: Draft): Promise<void> {
  const { selection, channel } = overlay;
  await channel.tried;
  // The edit that reloaded the page may have moved the targets, so their old selectors are only for want of a hub.
  const selectors = await channel
    .call('refind', draft)
    .catch(() => draft.captures.map(({ snapshot }) => snapshot.selector));
  const picks = draft.captures.map((capture, at) => ({
    element: queryAll(selectors[at] ?? ':not(*)')[0],
    capture: Promise.resolve(capture),
    edits: capture.snapshot.edits,
  }));
  for (const [at, { element }] of picks.entries()) if (element) rememberPick(draft.captures[at]?.key ?? '', element);
  selection.set(picks[0], picks.length > 1 ? picks : []);
  overlay.enter('commenting');
}
