import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clientFilters } from './client-filters.ts';
import { admitClient } from './policy.ts';
import { ProxyAddresses } from './proxy-addresses.ts';
import { filterBytes } from './text-filter.ts';

const ADMISSION = { host: 'localhost:9', nonce: 'N' };
const LOADER = /<script src="\/__deixis\/client\.js"[^>]*><\/script>/g;

/** The page as it is served when it arrives cut at these offsets, with `★` for our tag. */
function served(page: string, cuts: number[]): string {
  const bytes = Buffer.from(page);
  const links = new ProxyAddresses(new URL('http://localhost:3000')).linkFilter({ headers: { host: 'localhost:9' } });
  const filters = [links, ...clientFilters(ADMISSION)];
  const ends = [...cuts.sort((a, b) => a - b), bytes.length];
  const parts = ends.map((end, index) => filterBytes(filters, bytes.subarray(ends[index - 1] ?? 0, end), false));
  return Buffer.concat([...parts, filterBytes(filters, Buffer.alloc(0))])
    .toString()
    .replace(LOADER, '★');
}

test.each([
  ['<!doctype html><html><head>★<script>"</body><head>"</script></head><body></body>'],
  ['<!-- <head> --><!DOCTYPE html>\n<HTML LANG="é" data-x="<head>">\n<HEAD data-y=">">★<TITLE>x</TITLE>'],
  ['\ufeff<!doctype html>★<p>No head or body'],
  ['\ufeff★Quirks, and text first'],
  ['<?xml version="1.0"?><html>★<header>'],
  ['★<script>first()</script><head>'],
  ['<!doctype html>★'],
  ['★'],
  [
    `<head>★<!-- <meta http-equiv="Content-Security-Policy" content="default-src 'none'"> --><META content="script-src 'strict-dynamic' 'nonce-N'" HTTP-EQUIV=content-security-policy /><body>`,
    ["content=\"script-src 'strict-dynamic' 'nonce-N'\"", 'CONTENT="script-src &#39;strict-dynamic&#39;"'],
  ],
  [
    '★<a href="http://localhost:9/a">http://localhost:3000/a</a><img src=http://localhost:30001/b>',
    ['http://localhost:9', '//127.0.0.1:3000'],
  ],
])('%j, however it is cut into chunks', (expected, [after, before] = ['', '']) => {
  const page = expected.replace('★', '').replace(after, before);
  fc.assert(
    fc.property(fc.array(fc.nat(Buffer.byteLength(page)), { size: 'medium' }), (cuts) => {
      expect(served(page, cuts)).toBe(expected);
    }),
  );
});

test.each([
  ["default-src 'self'; img-src *", "default-src 'self'; img-src *"],
  ["frame-ancestors 'none'", "frame-ancestors 'none'"],
  ["script-src 'unsafe-inline'", "script-src 'unsafe-inline' localhost:9/__deixis/"],
  [
    "default-src 'none';",
    "default-src 'none'; script-src localhost:9/__deixis/; connect-src ws://localhost:9/__deixis/socket",
  ],
  [
    "script-src 'self' 'strict-dynamic', connect-src 'none'",
    "script-src 'self' 'strict-dynamic' 'nonce-N',connect-src ws://localhost:9/__deixis/socket",
  ],
])('the policy %j admits our script and socket, and nothing else', (policy, expected) => {
  expect(admitClient(policy, ADMISSION)).toBe(expected);
});
