import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { DeixisError, errorBody } from '../protocol/errors.ts';
import type { AgentClient } from './clients.ts';
import type { Setting } from './config-format.ts';
import type { ServerEntry } from './server-entry.ts';

const SERVER_NAME = 'deixis';

/**
 * A config is edited as bytes, one character each: its syntax is ASCII, so all that we do not touch is written back
 * exactly as it was, whatever its encoding.
 */
function asBytes<T>(value: T): T {
  return JSON.parse(Buffer.from(JSON.stringify(value)).toString('latin1'));
}

const BOM = asBytes('\ufeff');

function valueAt(document: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], document);
}

function inConfig<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const cause = `${file} is not a config that Deixis can read (${errorBody(thrown).error}).`;
    throw new DeixisError('conflict', cause, 'Mend it and save it as UTF-8, then run `deixis init` again.');
  }
}

/** What a client's config says about Deixis now, unchecked. */
export function registeredEntry(client: AgentClient, root: string): Partial<ServerEntry> | undefined {
  const file = client.configFile(root);
  if (!existsSync(file)) return undefined;
  const document = inConfig(file, () => client.format.read(new TextDecoder().decode(readFileSync(file))));
  return valueAt(document, [client.servers, SERVER_NAME]) as Partial<ServerEntry> | undefined;
}

/** The client's config with this entry merged in. Keys that the person added to it, such as a time-out, stay. */
export function withEntry(client: AgentClient, root: string, { command, args, env }: ServerEntry): Buffer {
  const { format, servers, type } = client;
  const file = client.configFile(root);
  const settings: [string[], Setting | undefined][] = [
    [['type'], type],
    [['command'], command],
    [['args'], args],
    ...Object.entries(env).map(([name, value]): [string[], Setting] => [['env', name], value]),
  ];
  return inConfig(file, () => {
    const whole = existsSync(file) ? readFileSync(file, 'latin1') : '';
    const bom = whole.startsWith(BOM) ? BOM : '';
    let text = whole.slice(bom.length);
    for (const [keys, value] of asBytes(settings)) {
      const path = [servers, SERVER_NAME, ...keys];
      const isSet = (): boolean => isDeepStrictEqual(valueAt(format.read(text), path), value);
      if (!value || isSet()) continue;
      text = format.set(text, path, value);
      if (!isSet()) throw new Error(`${path.join('.')} cannot be set; is a key there twice?`);
    }
    return Buffer.from(bom + text, 'latin1');
  });
}
