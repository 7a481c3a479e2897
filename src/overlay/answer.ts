import { newKey } from '../page/runtime.ts';
import { Shelf } from '../page/storage.ts';
import type { PersonAnswer } from '../protocol/note.ts';
import type { Overlay } from './overlay.ts';

/** Half-typed replies by their note's key, for the thread at the pin and the one in the panel. */
export const replies = new Shelf<string>('sessionStorage', 'reply');

/** The person's answer in a note's thread. */
export function sendAnswer(overlay: Overlay, id: number, action: PersonAnswer['action'], message = ''): void {
  const { outbox, channel, toasts } = overlay;
  outbox.post({ answer: { id, action, message, key: newKey() } });
  if (!channel.connected) toasts.show('Not sent yet: Deixis is offline. Your answer goes when it is back.', 'error');
}
