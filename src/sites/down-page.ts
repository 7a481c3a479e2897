import type { IncomingMessage, ServerResponse } from 'node:http';
import { htmlEscape } from 'escape-goat';
import { send } from '../http/respond.ts';
import { wantsPage } from './inject.ts';
import { plainPage } from './plain-page.ts';

const DOWN_HEADER = 'deixis-upstream-down';
const POLL_MS = 500;

/** It has no client: a tab on it would pass for the app's page with every element gone. */
export function sendDownPage(
  request: IncomingMessage,
  response: ServerResponse,
  origin: string,
  error: NodeJS.ErrnoException,
): void {
  const title = `${origin} is not answering`;
  const advice = `Start your dev server, or wait while it restarts (${error.code ?? error.message}).`;
  const headers = { [DOWN_HEADER]: '1' };
  if (!wantsPage(request)) return send(response, 502, 'text/plain; charset=utf-8', `${title}. ${advice}`, headers);
  // A reload would send a form again.
  const leave = request.method === 'GET' ? 'location.reload()' : "location.replace(location.href.split('#')[0])";
  const script = `async function poll() {
  const answer = await fetch('/', { method: 'HEAD', cache: 'no-store', redirect: 'manual' }).catch(() => {});
  if (answer && !answer.headers.has('${DOWN_HEADER}')) ${leave};
  else setTimeout(poll, ${POLL_MS});
}
setTimeout(poll, ${POLL_MS});`;
  const body = `<p>${htmlEscape(advice)} This page comes back by itself.</p><script>${script}</script>`;
  send(response, 502, 'text/html; charset=utf-8', plainPage(title, body), headers);
}
