import { errorBody, hasCode } from '../protocol/errors.ts';
import { type ExtensionCalls, isLocalOrigin, type KnownHub } from '../protocol/extension-calls.ts';
import type { Output } from '../protocol/rpc.ts';
import { askHub, knownHubs } from './hub-socket.ts';
import { type Choice, choiceFor, choose, startInOpenTabs } from './origins.ts';

export interface RunningHub extends KnownHub {
  state: Output<ExtensionCalls['state']>;
}

export interface PopupState {
  /** Absent when the tab is not on a loopback name. */
  origin?: string;
  choice?: Choice;
  running: RunningHub[];
  /** Hubs that answered and cannot be used. */
  troubles: string[];
}

/** The tab in front; or, when the popup is itself open as a tab, the one that was. */
async function activeOrigin(): Promise<string | undefined> {
  const [self, tabs] = await Promise.all([chrome.tabs.getCurrent(), chrome.tabs.query({ currentWindow: true })]);
  const others = tabs.filter(({ id }) => id !== self?.id).sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const { url } = others.find(({ active }) => active) ?? others[0] ?? {};
  const origin = url && new URL(url).origin;
  return origin && isLocalOrigin(origin) ? origin : undefined;
}

export async function readState(): Promise<PopupState> {
  const origin = await activeOrigin();
  if (!origin) return { running: [], troubles: [] };
  const troubles: string[] = [];
  const answers = (await knownHubs()).map((hub) =>
    askHub(hub, (rpc) => rpc.call('state', { origin })).then(
      (state) => [{ ...hub, state }],
      (thrown) => {
        if (!hasCode(thrown, 'no_hub', 'disconnected')) troubles.push(errorBody(thrown).error);
        return [];
      },
    ),
  );
  return { origin, running: (await Promise.all(answers)).flat(), choice: await choiceFor(origin), troubles };
}

/** Gives the origin to one project, or with none turns it off. */
export async function enableFor({ origin = '', running }: PopupState, hub?: KnownHub): Promise<void> {
  if (hub) await askHub(hub, (rpc) => rpc.call('enable', { origin }));
  await choose(origin, hub && { project: hub.project, name: hub.name, root: hub.root });
  if (hub) await startInOpenTabs(origin);
  const former = running.filter(({ project, state }) => state.enabled && project !== hub?.project);
  await Promise.allSettled(former.map((each) => askHub(each, (rpc) => rpc.call('disable', { origin }))));
}
