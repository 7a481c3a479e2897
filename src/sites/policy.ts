// Lets the page client through a Content Security Policy, and nothing else.
import { decodeHTMLAttribute } from 'entities/decode';
import { CHANNEL_PATH, SOCKET_PATH } from '../protocol/constants.ts';
import { htmlTokenizer } from '../source/html-tokens.ts';
import type { TextFilter } from './text-filter.ts';

/** A policy counts only in the head, so the search for one ends at `<body>`, or after this much. */
const MAX_HEAD_BYTES = 2 * 1024 * 1024;

export interface Admission {
  /** The site's host and port, as the browser names them. */
  host: string;
  /** On our script tag. The modules that it imports inherit it. */
  nonce: string;
  /** What a source that names the dev server means on this site. */
  translate?(source: string): string;
}

function admitToOne(policy: string, { host, nonce, translate }: Admission): string {
  const directives = policy.split(';').map((directive) => directive.trim().split(/\s+/));
  const named = (name: string): string[] | undefined => directives.find(([first]) => first?.toLowerCase() === name);
  const has = (directive: string[], source: RegExp): boolean => directive.some((each) => source.test(each));
  let changed = false;

  function add(name: string, sourceFor: (directive: string[]) => string | undefined): void {
    const own = named(name);
    const ruling = own ?? named('default-src');
    const source = ruling && sourceFor(ruling);
    if (!ruling || !source) return;
    const widened = [name, ...ruling.slice(1).filter((each) => !/^'none'$/i.test(each)), source];
    // A new directive, since a wider default-src would also cover images, frames and the rest.
    if (own) directives[directives.indexOf(own)] = widened;
    else directives.push(widened);
    changed = true;
  }

  for (const directive of translate ? directives : []) {
    const twins = directive.map((source) => translate?.(source) ?? source).filter((twin) => !directive.includes(twin));
    changed ||= twins.length > 0;
    directive.push(...twins);
  }
  add(named('script-src-elem') ? 'script-src-elem' : 'script-src', (directive) => {
    // 'strict-dynamic' voids addresses. Without it, a nonce would void the page's 'unsafe-inline'.
    if (has(directive, /^'strict-dynamic'$/i)) return `'nonce-${nonce}'`;
    return has(directive, /^('self'|\*)$/i) ? undefined : `${host}${CHANNEL_PATH}`;
  });
  add('connect-src', (directive) => (has(directive, /^'self'$/i) ? undefined : `ws://${host}${SOCKET_PATH}`));
  if (!changed) return policy;
  return directives
    .map((directive) => directive.join(' '))
    .filter(Boolean)
    .join('; ');
}

/** `policies` is a header's value. One that already lets the client through stays as it is. */
export function admitClient(policies: string, admission: Admission): string {
  return policies
    .split(',')
    .map((policy) => admitToOne(policy, admission))
    .join(',');
}

/** Does the same for policies in `<meta>` tags. It holds back nothing but a meta tag that is still arriving. */
export function metaPolicyFilter(admission: Admission): TextFilter {
  let seen = '';
  let passed = 0;
  let ready = '';
  let done = false;
  let meta: Map<string, { from: number; to: number; value: string }> | undefined;
  let attribute = { name: '', from: 0, to: 0, value: '' };

  function passTo(offset: number): void {
    ready += seen.slice(passed, offset);
    passed = Math.max(passed, offset);
  }

  function endTag(): void {
    const content = meta?.get('content');
    const isPolicy = meta?.get('http-equiv')?.value.toLowerCase() === 'content-security-policy';
    meta = undefined;
    if (!content || !isPolicy) return;
    const policy = decodeHTMLAttribute(content.value);
    const admitted = admitToOne(policy, admission);
    if (admitted === policy) return;
    passTo(content.from);
    ready += `content="${admitted.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"`;
    passed = content.to;
  }

  const tokenizer = htmlTokenizer({
    onopentagname(start, end) {
      const tag = seen.slice(start, end).toLowerCase();
      if (tag === 'meta') {
        passTo(end);
        meta = new Map();
      } else if (tag === 'body') {
        done = true;
        tokenizer.pause();
      }
    },
    onattribname(from, to) {
      if (meta) attribute = { name: seen.slice(from, to).toLowerCase(), from, to, value: '' };
    },
    onattribdata(from, to) {
      if (meta) attribute.value += seen.slice(from, to);
    },
    onattribend(_quote, to) {
      if (meta && !meta.has(attribute.name)) meta.set(attribute.name, { ...attribute, to });
    },
    onopentagend: endTag,
    onselfclosingtag: endTag,
  });

  return (text, last) => {
    if (done) return text;
    seen += text;
    tokenizer.write(text.slice(0, MAX_HEAD_BYTES));
    done ||= last || seen.length >= MAX_HEAD_BYTES;
    if (done || !meta) passTo(seen.length);
    const out = ready;
    ready = '';
    return out;
  };
}
