import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * An agent command that stands in for the model. `body` is JavaScript with `prompt`, `turn` (from 1), `fs` and
 * `sleep` in scope. `turns()` gives what each run was given.
 */
export function scriptedAgent(project, body, name = 'scripted agent.mjs') {
  const folder = join(project.scratch, 'bin');
  const path = join(folder, name);
  const log = `${path}.turns`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    path,
    `#!/usr/bin/env node
(async () => {
  const fs = await import('node:fs');
  const { setTimeout: sleep } = await import('node:timers/promises');
  const prompt = await (await import('node:stream/consumers')).text(process.stdin);
  const given = { prompt, args: process.argv.slice(2), cwd: process.cwd(), files: fs.readdirSync('.'), pid: process.pid };
  fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(given) + '\\n');
  const turn = fs.readFileSync(${JSON.stringify(log)}, 'utf8').trim().split('\\n').length;
  ${body}
})();`,
  );
  chmodSync(path, 0o755);
  const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
  return { folder, command: `"${process.execPath}" "${path}"`, turns: () => lines().map((line) => JSON.parse(line)) };
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
