import { type Command, InvalidArgumentError } from 'commander';
import { findProject } from '../client/find-project.ts';
import { type ClientOptions, HubClient } from '../client/hub-client.ts';
import { printable } from '../core/text.ts';

/** The flags that every command takes. */
export interface CommonFlags {
  root?: string;
  json?: boolean;
}

export function addCommand(parent: Command, usage: string, summary: string): Command {
  return parent
    .command(usage)
    .description(summary)
    .option('--root <dir>', 'the project (default: the git work tree or folder that you are in)')
    .option('--json', 'print JSON');
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

/** Prints a result: one line of JSON if asked, else text that cannot drive the terminal. */
export function print({ json }: CommonFlags, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value) : printable(text));
}

export interface ClientSetup extends ClientOptions {
  /** The path that decides the project, when that is not the current folder. */
  near?: string;
}

/** Runs `use` with a client for the project, and closes it after. */
export async function withClient<T>(
  flags: CommonFlags,
  { near, ...options }: ClientSetup,
  use: (client: HubClient) => Promise<T>,
): Promise<T> {
  const client = new HubClient(await findProject(flags.root, near), options);
  try {
    return await use(client);
  } finally {
    client.close();
  }
}

/** Ctrl-C closes the link first, which is what ends a foreground site and gives notes back. */
export function closeOnInterrupt(client: Pick<HubClient, 'close'>): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, () => client.close());
}

/** Aborts at Ctrl-C. */
export function interruption(): AbortSignal {
  const ended = new AbortController();
  closeOnInterrupt({ close: () => ended.abort() });
  return ended.signal;
}

export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  const failed = (): void => console.error(`Could not start a browser. Open ${url} yourself.`);
  await open(url).then((opener) => opener.once('error', failed), failed);
}
