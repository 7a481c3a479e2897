import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DeixisError, type ErrorBody } from '../protocol/errors.ts';
import { ensureFolder, FILE_MODE, storing } from '../store/files.ts';
import { PACKAGE_DIR } from '../store/package-dir.ts';
import { deixisHome, type Project } from '../store/project.ts';
import { logPath } from '../store/pruning.ts';

/** A hub allocates little at a time, so a small young generation and one helper thread keep its size down. */
const NODE_FLAGS = ['--max-semi-space-size=2', '--v8-pool-size=1'];

/** Starts a hub process. Resolves once it serves, or has found that another already does. */
export function launchHub(project: Project): Promise<void> {
  ensureFolder(project.stateDir);
  const log = storing(logPath(project.stateDir), () => openSync(logPath(project.stateDir), 'a', FILE_MODE));
  const hub = spawn(process.execPath, [...NODE_FLAGS, join(PACKAGE_DIR, 'dist', 'node', 'hub.js'), project.root], {
    cwd: deixisHome(),
    // A dev server's loaders and inspector flags are not for the hub.
    env: { ...process.env, DEIXIS_HOME: deixisHome(), NODE_OPTIONS: '' },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  return new Promise((resolve, reject) => {
    hub.once('message', ({ failure }: { failure?: ErrorBody }) => {
      if (failure) reject(new DeixisError(failure.code, failure.error));
      else resolve();
      if (hub.connected) hub.disconnect();
      hub.unref();
    });
    hub.once('error', reject);
    hub.once('disconnect', () =>
      reject(new DeixisError('disconnected', 'The hub exited while starting.', `See ${logPath(project.stateDir)}.`)),
    );
  });
}
