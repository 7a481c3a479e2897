import { isLocalOrigin, type KnownHub } from '../protocol/extension-calls.ts';

/** The project that the person chose for an origin. */
export type Choice = Pick<KnownHub, 'project' | 'name' | 'root'>;

/** The bridge goes second, because it calls the loader. */
const SCRIPTS = [
  { file: 'loader.js', world: 'MAIN' },
  { file: 'bridge.js', world: 'ISOLATED' },
] as const;

export async function choiceFor(origin: string): Promise<Choice | undefined> {
  return isLocalOrigin(origin) ? ((await chrome.storage.local.get(origin))[origin] as Choice | undefined) : undefined;
}

/** With no choice, the origin is off. */
export async function choose(origin: string, choice?: Choice): Promise<void> {
  await (choice ? chrome.storage.local.set({ [origin]: choice }) : chrome.storage.local.remove(origin));
  await registerScripts();
}

/** A pattern with no port would match every port. */
function patternFor(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}/*`;
}

/** Our scripts are registered for the enabled origins alone, so no other page ever runs a line of ours. */
export function registerScripts(): Promise<void> {
  return navigator.locks.request('scripts', async () => {
    const matches = Object.keys(await chrome.storage.local.get(null)).map(patternFor);
    if (matches.length === 0) return chrome.scripting.unregisterContentScripts();
    const scripts = SCRIPTS.map(({ file, world }) => ({
      id: world,
      js: [file],
      world,
      matches,
      runAt: 'document_start' as const,
    }));
    const registered = await chrome.scripting.getRegisteredContentScripts();
    await chrome.scripting[registered.length > 0 ? 'updateContentScripts' : 'registerContentScripts'](scripts);
  });
}

/** Starts the client in the pages that are open already, which spares the person a reload. */
export async function startInOpenTabs(origin: string): Promise<void> {
  const start = async (tabId: number): Promise<void> => {
    for (const { file, world } of SCRIPTS)
      await chrome.scripting.executeScript({ target: { tabId }, files: [file], world });
  };
  // A tab that shows an error page refuses; it gets the client when it loads.
  await Promise.allSettled((await chrome.tabs.query({ url: patternFor(origin) })).map(({ id }) => id && start(id)));
}
