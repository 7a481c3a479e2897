import type { IncomingMessage } from 'node:http';
import { unescape as decodeLeniently } from 'node:querystring';
import { DeixisError } from '../protocol/errors.ts';

/** A dev server hands out any file of the project, and an artifact is safe only in its sandbox. */
export function assertNotArtifact(request: IncomingMessage): void {
  if (/[/\\]\.deixis[. ]*([/\\;]|$)/i.test(decodeLeniently(request.url?.split(/[?#]/)[0] ?? '')))
    throw new DeixisError('forbidden', 'The .deixis folder is not served.', 'Use: deixis artifact open <id>');
}
