// Short turns of the long run in test/faults.
import { killUnderLoad } from '../faults/kills.ts';
import { sendMalformed } from '../faults/malformed.ts';
import { test } from '../support/node.ts';

test(
  'kills under load lose nothing that was acknowledged, and duplicate no note',
  { timeout: 120_000 },
  ({ project }) => killUnderLoad(project, { kills: 4, tabs: 3, agents: 2, pauseMs: 200 }),
);

test('malformed messages are refused by name, and harm nothing', { timeout: 120_000 }, ({ project }) =>
  sendMalformed(project, 1000),
);
