/** Changes shown in the page that are in no file: the person's live edits and agents' CSS. Each is its own undo. */
export const previews = new Set<() => void>();

/** Before the check, which must see only what the source produces. */
export function takeOffPreviews(): void {
  for (const undo of [...previews]) undo();
  previews.clear();
}
