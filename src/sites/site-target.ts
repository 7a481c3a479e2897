import { resolve } from 'node:path';
import { realPath } from '../client/find-project.ts';
import { isUrlTarget } from '../core/site-name.ts';
import { isLoopbackName } from '../http/guards.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { SiteSpec } from '../store/site-store.ts';

type Target = Pick<SiteSpec, 'kind' | 'target' | 'firstPage'>;

function devServerAt(target: string): Target {
  const text = target.includes('://') ? target : `http://${target}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new DeixisError(
      'bad_input',
      'That is not a plain http or https address.',
      'Give one such as http://localhost:3000, with no user name or password.',
    );
  }
  // Servers that listen on every address print it this way.
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = 'localhost';
  if (!isLoopbackName(url.hostname)) {
    throw new DeixisError(
      'bad_input',
      `${url.hostname} is not a loopback address, and Deixis proxies only dev servers on this machine.`,
      'Use localhost or 127.0.0.1; forward the port first if the server runs elsewhere.',
    );
  }
  return { kind: 'proxy', target: url.origin, firstPage: url.pathname + url.search + url.hash };
}

/** What a user's word for a site means: a dev server's URL, or a path from `base`. */
export function specFor(target: string, base: string): Target {
  return isUrlTarget(target) ? devServerAt(target) : { kind: 'static', target: realPath(resolve(base, target)) };
}
