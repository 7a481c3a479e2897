import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { HubClient, InputOf, ResultOf } from '../client/hub-client.ts';
import { isUrlTarget } from '../core/site-name.ts';
import {
  addCommand,
  type CommonFlags,
  closeOnInterrupt,
  openInBrowser,
  print,
  wholeNumber,
  withClient,
} from './command.ts';

const SITE_CHECK_MS = 500;

export interface ServeFlags extends CommonFlags {
  port?: number;
  open?: boolean;
  background?: boolean;
  eval?: boolean;
  idleTimeout?: number;
  ownerPid?: number;
  host?: string;
  allowRemote?: boolean;
}

type Served = ResultOf<'serve'>;

async function announce(site: Served, flags: ServeFlags, advice: string): Promise<void> {
  const { url, apiBase, pid, siteDir, allowEval, target } = site;
  if (flags.allowRemote)
    console.error('Warning: other machines can reach this site. Whoever has its URL can send notes to your agent.');
  const lines = [
    `Serving ${target}`,
    `\n  ${url}\n`,
    `Press Alt+P in the page, click something and say what should change. Eval is ${allowEval ? 'on' : 'off'}.`,
    advice,
  ];
  print(flags, { url, apiBase, pid, siteDir, allowEval }, lines.join('\n'));
  if (flags.open) await openInBrowser(url);
}

/** Serves until Ctrl-C, or until the site or the hub is stopped. */
export async function serveInForeground(
  client: HubClient,
  input: InputOf<'serve'>,
  flags: ServeFlags,
  advice: string,
): Promise<void> {
  closeOnInterrupt(client);
  let site: Served | undefined;
  let serving = false;
  const checker = setInterval(async () => {
    const status = serving && client.connected && (await client.run('status', {}).catch(() => undefined));
    if (!status) serving = false;
    else if (!status.sites.some(({ url }) => url === site?.url)) client.close();
  }, SITE_CHECK_MS);
  try {
    await client.stay(async () => {
      serving = false;
      const before = site;
      site = await client.run('serve', { ...input, foreground: true });
      serving = true;
      if (site.url !== before?.url) await announce(site, flags, advice);
    });
  } finally {
    clearInterval(checker);
  }
}

export function addServeCommand(program: Command): void {
  addCommand(program, 'serve <target>', 'Serve a folder or file with live reload, or proxy a local dev server.')
    .option('--port <port>', "the site's port (default: its last one, or a free one)", wholeNumber)
    .option('--open', 'open it in your browser')
    .option('--background', 'return at once, and leave it running')
    .option('--no-eval', "refuse agents' scripts on this site")
    .option('--idle-timeout <ms>', 'stop the site after this long with no tab or request', wholeNumber)
    .option('--owner-pid <pid>', 'stop the site when this process exits', wholeNumber)
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--allow-remote', 'allow a --host that is not loopback; the URL then carries a key')
    .action((given: string, flags: ServeFlags) => {
      const isUrl = isUrlTarget(given);
      const target = isUrl ? given : resolve(given);
      const { port, host, allowRemote, ownerPid } = flags;
      const input = {
        target,
        port,
        host,
        allowRemote,
        ownerPid,
        allowEval: flags.eval,
        idleTimeoutMs: flags.idleTimeout,
      };
      return withClient(flags, { near: isUrl ? undefined : target, keepAlive: true }, async (client) => {
        const agent = `An agent in ${client.project.root} gets your notes; connect one with \`deixis init\`.`;
        if (!flags.background) return serveInForeground(client, input, flags, `${agent} Ctrl-C stops the site.`);
        await client.connect('always');
        await announce(await client.run('serve', input), flags, `${agent} \`deixis stop\` stops it.`);
      });
    });
}
