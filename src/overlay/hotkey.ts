export const DEFAULT_HOTKEY = 'Alt+P';

/** Matches `Alt+P`, `Ctrl+Shift+K`, `F2`. By the physical key too: on a Mac, Option+P types π. */
export function matchesHotkey(event: KeyboardEvent, hotkey: string): boolean {
  const parts = hotkey.toLowerCase().replace('cmd', 'meta').split('+');
  const key = parts.pop();
  const modifiersMatch = (['alt', 'ctrl', 'meta', 'shift'] as const).every(
    (name) => event[`${name}Key`] === parts.includes(name),
  );
  const typed = event.key?.toLowerCase();
  return (
    modifiersMatch && (/^[a-z\d]+$/.test(typed) ? typed : event.code?.toLowerCase().replace(/^(key|digit)/, '')) === key
  );
}
