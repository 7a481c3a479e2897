import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROBE_TIMEOUT_MS, probe } from '../client/probe.ts';
import { allowsRemote, isLoopbackName } from '../http/guards.ts';
import { type Listener, listen, type Routes } from '../http/listener.ts';
import { DeixisError, hasCode } from '../protocol/errors.ts';
import { type Address, allAddresses, apiBase, lastGeneration, proposeAddress, readAddress } from '../store/address.ts';
import type { Project } from '../store/project.ts';

const FIRST_PORT = 7318;
const LAST_PORT = 7337;
const RETRIES = 3;
const RETRY_MS = 100;

function wantedBinding(): { host: string; port?: number } {
  const { DEIXIS_HOST, DEIXIS_PORT } = process.env;
  const host = DEIXIS_HOST || '127.0.0.1';
  if (!isLoopbackName(host) && !allowsRemote()) {
    throw new DeixisError(
      'bad_input',
      `DEIXIS_HOST=${host} can be reached from other machines.`,
      'Set DEIXIS_ALLOW_REMOTE=1 if you mean that.',
    );
  }
  const port = DEIXIS_PORT ? Number(DEIXIS_PORT) : undefined;
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port < 65536)) {
    throw new DeixisError('bad_input', 'DEIXIS_PORT is not a port.', 'Set it to a number up to 65535, or unset it.');
  }
  return { host, port };
}

async function tryListen(host: string, port: number, routes: Routes): Promise<Listener | undefined> {
  try {
    return await listen(host, port, routes);
  } catch (thrown) {
    if (hasCode(thrown, 'port_taken')) return undefined;
    throw thrown;
  }
}

function freePorts(): number[] {
  const recorded = allAddresses().map(({ port }) => port);
  const usual = Array.from({ length: LAST_PORT - FIRST_PORT + 1 }, (_, index) => FIRST_PORT + index);
  return [...usual.filter((port) => !recorded.includes(port)), 0];
}

/**
 * Takes the project's port, or returns undefined if its hub is already running. A starter binds first and records
 * the address second, so whoever reads an address finds its port held.
 */
export async function bindHub(
  project: Project,
  routes: Routes,
): Promise<{ address: Address; listener: Listener } | undefined> {
  const { host, port } = wantedBinding();
  for (let retries = 0; ; ) {
    const generation = lastGeneration(project.stateDir);
    const recorded = readAddress(project.stateDir);
    if (recorded) {
      const fits = recorded.host === host && (!port || port === recorded.port);
      const listener = fits && (await tryListen(host, recorded.port, routes));
      if (listener) return { address: recorded, listener };
      const silentFrom = Date.now() + PROBE_TIMEOUT_MS / 2;
      if (await probe(apiBase(recorded))) return undefined;
      // Unless it is there and silent, its holder may have been a hub that has just died. Moving would break every saved URL.
      if (fits && Date.now() < silentFrom && retries++ < RETRIES) {
        await sleep(RETRY_MS);
        continue;
      }
    }
    let listener: Listener | undefined;
    for (const candidate of port === undefined ? freePorts() : [port])
      listener ??= await tryListen(host, candidate, routes);
    if (!listener) {
      // A racing starter may hold the port and be about to record it.
      if (retries++ < RETRIES) await sleep(RETRY_MS);
      else throw new DeixisError('port_taken', `Port ${port} is taken.`, 'Set DEIXIS_PORT to another, or unset it.');
      continue;
    }
    // A new address gets a new token: whoever holds the old port may have been shown the old one.
    const token = randomBytes(24).toString('hex');
    const address = { root: project.root, host, port: listener.port, token, generation: generation + 1 };
    if (proposeAddress(project.stateDir, address)) return { address, listener };
    listener.close();
  }
}
