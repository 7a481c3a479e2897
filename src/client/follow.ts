import { setTimeout as sleep } from 'node:timers/promises';
import type { OnWaiting } from './connection.ts';
import { findProject } from './find-project.ts';
import { HubClient } from './hub-client.ts';

const LOOK_EVERY_MS = 500;

/**
 * Hears of the project's waiting notes for as long as this process lives, whenever a hub is running. It starts no
 * hub, keeps none alive and claims nothing. `onTrouble` hears why there is none to follow, each time that it looks.
 */
export async function followQueue(
  where: { root?: string; near?: string },
  onWaiting: (queue: Parameters<OnWaiting>[0], client: HubClient) => void,
  onTrouble?: (thrown: unknown) => void,
): Promise<never> {
  for (; ; await sleep(LOOK_EVERY_MS)) {
    try {
      // Found anew each time: outside git, a hub that starts in a folder above decides the project.
      const project = await findProject(where.root, where.near);
      const client: HubClient = new HubClient(project, { onWaiting: (queue) => onWaiting(queue, client) });
      await (await client.connect('never')).closed;
      client.close();
    } catch (thrown) {
      onTrouble?.(thrown);
    }
  }
}
