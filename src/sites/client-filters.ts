import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { ownUrl } from '../http/respond.ts';
import { InjectionFinder, loaderTag } from './inject.ts';
import { type Admission, metaPolicyFilter } from './policy.ts';
import type { TextFilter } from './text-filter.ts';

export const POLICY_HEADERS = ['content-security-policy', 'content-security-policy-report-only'];
export const BODY_HEADERS = ['content-length', 'content-encoding', 'content-digest', 'accept-ranges'];

export function isHtml({ headers, statusCode }: Pick<IncomingMessage, 'headers' | 'statusCode'>): boolean {
  return (
    /^text\/html\b(?!.*utf-16)/i.test(headers['content-type'] ?? '') &&
    !/^attachment/i.test(headers['content-disposition'] ?? '') &&
    ![204, 206, 304].includes(statusCode ?? 0)
  );
}

export function admissionFor(request: IncomingMessage): Admission {
  return { host: ownUrl(request).host, nonce: randomBytes(16).toString('hex') };
}

function injectionFilter(tag: string): TextFilter {
  const finder = new InjectionFinder();
  let held: string | undefined = '';
  return (text, last) => {
    if (held === undefined) return text;
    held += text;
    finder.write(text);
    if (finder.offset === undefined && !last) return '';
    const [start, offset] = [held, finder.offset ?? held.length];
    held = undefined;
    // Our tag is ASCII, which would garble UTF-16.
    return /^(\xff\xfe|\xfe\xff)/.test(start) ? start : start.slice(0, offset) + tag + start.slice(offset);
  };
}

/** Gets the client into one page, and past the policies in its markup. */
export function clientFilters(admission: Admission): TextFilter[] {
  return [metaPolicyFilter(admission), injectionFilter(loaderTag(admission.nonce))];
}
