// The first script in an artifact's frame. Listeners run in the order in which they were added, so the order here
// matters: the freeze, then the page client, then what watches the person, and the artifact's own last.
import { BOOT_KEY } from '../../page/boot.ts';
import { installBoot } from '../../page/install-boot.ts';
import type { Seed } from '../frame-messages.ts';
import { enforceFreeze, isOnOverlay } from './freeze.ts';
import { post, seed, served } from './host-link.ts';
import { RelayedSocket } from './relayed-socket.ts';
import { storageFor } from './storage.ts';

async function start(given: Seed): Promise<void> {
  Object.defineProperties(window, {
    localStorage: { value: storageFor('local', given) },
    sessionStorage: { value: storageFor('session', given) },
  });
  enforceFreeze();
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, (event) => event.isTrusted && isOnOverlay(event) && post({ type: 'touched' }), true);
  installBoot({
    config: { project: given.project },
    servedAt: served.at,
    tab: given.tab,
    version: served.stamp,
    openSocket: () => new RelayedSocket(),
    storage: { localStorage: storageFor('client-local', given), sessionStorage: storageFor('client-session', given) },
  });
  // These are in this same file, so they run before the parser goes on. They need the boot to be there already.
  const [{ followHost }, { watchPerson }] = await Promise.all([import('./live-page.ts'), import('./interactions.ts')]);
  Reflect.deleteProperty(window, BOOT_KEY);
  watchPerson();
  followHost(given);
  await import('../../overlay/main.ts');
}

// For browsers that do not know the header that blocks WebRTC.
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);
if (seed) start(seed);
// Without the bridge's guards the artifact does not run. A viewer sees that its frame has left, and makes a new one.
else window.stop();
