import { pageInfo } from '../page/location.ts';
import { resources } from '../page/resources.ts';
import type { AgentCalls } from '../protocol/drive-calls.ts';
import type { DriveCalls, OverlayCalls } from '../protocol/page-calls.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { Overlay } from './overlay.ts';

/** Answers the hub. What the overlay does not know is page driving, whose code loads on first use. */
export function answerHub(overlay: Overlay): (name: string, input: unknown) => unknown {
  const handlers: Handlers<OverlayCalls> = {
    note: (card) => overlay.notes.update([card]),
    presence: ({ listeners }) => overlay.setPresence({ listeners }),
    pageInfo,
    resources,
    flush: () => overlay.recorder.flush(),
  };
  let loaded: Handlers<DriveCalls & AgentCalls> | undefined;
  return async (name, input) => {
    if (name in handlers) return handlers[name as keyof OverlayCalls](input as never);
    if (!loaded) {
      const { agentCalls } = await import('./agent-calls.ts');
      loaded ??= agentCalls(overlay);
    }
    return loaded[name as keyof DriveCalls](input as never);
  };
}
