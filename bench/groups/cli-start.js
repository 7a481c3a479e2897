// What a command costs an agent that prefers a shell, beside starting Node at all.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { inScratch } from '../scratch.js';
import { command, restart } from '../sweep/agent.js';
import { inTurn, timed } from '../timing.js';

export function measure() {
  return inScratch(async (project) => {
    await project.json(['start']);
    const [, notes] = command('notes');
    const { floor, ...commands } = await inTurn(
      {
        floor: () => timed(() => promisify(execFile)(process.execPath, ['-e', ''])),
        notes: () => notes({ project }),
        start: () => restart({ project }),
      },
      { rounds: 11 },
    );
    const row = (measure, deixis, times) => ({
      measure,
      unit: 'ms',
      deixis,
      floor,
      target: `≤ ${times} × floor`,
      met: () => deixis <= times * floor,
    });
    return [
      row('A command, with the hub running', commands.notes, 3),
      row('`deixis start`, with no hub', commands.start, 8),
    ];
  });
}
