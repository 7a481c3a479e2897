import { setFlagsFromString } from 'node:v8';
import { errorBody } from '../protocol/errors.ts';
import { publishHubs } from '../store/extension-store.ts';
import { projectAt } from '../store/project.ts';
import { bindHub } from './bind.ts';
import { keepHouse } from './housekeeping.ts';
import { Hub } from './hub.ts';
import { hubRoutes } from './hub-routes.ts';

/** Lets the answer to `stop` leave before the process does. */
const FLUSH_MS = 20;

async function start(root: string): Promise<boolean> {
  const project = projectAt(root);
  let onReady: (hub: Hub) => void = () => {};
  const bound = await bindHub(
    project,
    hubRoutes(
      new Promise((resolve) => {
        onReady = resolve;
      }),
    ),
  );
  if (!bound) return false;
  publishHubs();
  const hub = new Hub(project, bound.address);
  await hub.sites.restore();
  // All state is already on disk, so there is nothing to wind down.
  const exit = (): void => process.exit(0);
  hub.on('stop', () => setTimeout(exit, FLUSH_MS));
  keepHouse(hub, exit);
  onReady(hub);
  return true;
}

/** Tells the starter how it went. It may have left meanwhile, which changes nothing. */
function report(outcome: object, then: () => void): void {
  if (process.send) process.send(outcome, then);
  else then();
}

// By default the heap may grow to four times what is in use before it is collected, and a hub runs all day.
setFlagsFromString('--heap-growing-percent=50');

// One bad request must not cost every tab and agent its connection.
process.on('uncaughtException', (thrown) => console.error(new Date().toISOString(), thrown));
// The log is on the disk that may be full. Unheard, its failure would come back here to be logged, for ever.
for (const log of [process.stdout, process.stderr]) log.on('error', () => {});

start(process.argv[2] ?? process.cwd()).then(
  (serving) => report({}, () => serving || process.exit(0)),
  (thrown) => report({ failure: errorBody(thrown) }, () => process.exit(1)),
);
