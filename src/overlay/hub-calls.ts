import type { DriveCalls, OverlayCalls } from '../protocol/page-calls.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { Overlay } from './overlay.ts';

/** Answers the hub. What the overlay does not know is page driving, whose code loads on first use. */
export function answerHub(overlay: Overlay): (name: string, input: unknown) => unknown {
  const handlers: Handlers<OverlayCalls> = {
    note: (card) => overlay.notes.update([card]),
    presence: ({ listeners }) => overlay.setPresence({ listeners }),
    toast: ({ message, status, agent }) => overlay.toasts.show(message, status, agent),
  };
  return async (name, input) => {
    if (name in handlers) return handlers[name as keyof OverlayCalls](input as never);
    const { drive } = await import('../page/drive.ts');
    return drive[name as keyof DriveCalls](input as never);
  };
}
