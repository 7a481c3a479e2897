import type { Overlay } from '../overlay.ts';

/** Puts the note being written on the clipboard, as an agent would get it. */
export async function copyAsPrompt({ channel, toasts, composer }: Overlay): Promise<void> {
  const draft = await composer.draft();
  const selectors = draft.captures.map(({ snapshot }) => snapshot.selector);
  // With the hub away there is no checked source, only what the page itself knows.
  const prompt = await channel
    .call('prompt', draft)
    .catch(() => [`On ${draft.page.url}: ${draft.comment}`, ...selectors].join('\n'));
  try {
    await navigator.clipboard.writeText(prompt);
    toasts.show('Copied. Paste it to any agent.', 'done');
  } catch {
    toasts.show('The browser refused the clipboard. Allow it for this page, then try again.', 'error');
  }
}
