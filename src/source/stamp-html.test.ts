import fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { parseStamp, STAMP_ATTRIBUTE } from '../protocol/stamp.ts';
import { inject } from '../sites/inject.ts';
import { stampHtml } from './stamp-html.ts';

const SEEDED = { seed: 1, numRuns: 3000 };
const LOADER = '<script src="ours"></script>';
const WHOLE = [
  ...['<p>', '</p>', '<DIV class="a>b">', '</div>', '<br/>', "<img alt='<b>' src=a/b>", '<span\n  id=x\r\n>', '<x-y/>'],
  ...['<!-- <head><p> -->', '<script>"<p></body>"</script>', '<style>/* <a> */</style>', '<textarea><b></textarea>'],
  ...['<title><i></title>', '<svg><title/><path d="M0"/></svg>', '<template><li></template>', '<xmp><b></xmp>'],
  ...['<iframe><p></iframe>', '<table><tr><td></table>', '<svg><title>a</title><style>b</style></svg>'],
  ...['text', 'a < b', '&lt;', 'é', '😀', '\t', '\n', '\r\n', '\r', ' '],
];
const BROKEN = [
  '<',
  '</',
  '>',
  '"',
  "'",
  '<!--',
  '-->',
  '<![CDATA[',
  '<?',
  '<a b=',
  '<script>',
  '<head',
  '\0',
  '\ufeff',
];
const OPENINGS = [
  '',
  '<!doctype html>',
  '\ufeff<!DOCTYPE html>\r\n<HTML><HEAD>',
  '<!-- a --><!doctype html><html lang=en>\n',
];

const pages = (pieces) =>
  fc
    .tuple(fc.constantFrom(...OPENINGS), fc.array(pieces, { maxLength: 30, size: 'max' }))
    .map(([opening, rest]) => Buffer.concat([opening, ...rest].map((piece) => Buffer.from(piece))));
const serve = (bytes, encoding = 'utf-8') => inject(stampHtml(bytes, encoding, 'a é.html', 'v1'), LOADER);
const read = (bytes) => parse(new TextDecoder().decode(bytes), { sourceCodeLocationInfo: true });
const nodesOf = (node) => [node, ...((node.content ?? node).childNodes ?? []).flatMap(nodesOf)];

test('take ours out, and any input is back byte for byte', () => {
  const anything = fc.oneof(fc.constantFrom(...WHOLE), fc.constantFrom(...BROKEN), fc.uint8Array());
  fc.assert(
    fc.property(pages(anything), fc.constantFrom('utf-8', 'windows-1252', 'shift_jis'), (bytes, encoding) => {
      const parts = serve(bytes, encoding).toString('latin1').split(LOADER);
      expect(parts).toHaveLength(2);
      expect(parts.join('').replace(/ data-deixis-at="[^"]*"/g, '')).toBe(bytes.toString('latin1'));
    }),
    SEEDED,
  );
});

test('another parser finds the same document, each element stamped with its true place', () => {
  const summary = (node, place) => [node.nodeName, node.mode ?? node.value ?? node.data, place];
  fc.assert(
    fc.property(pages(fc.constantFrom(...WHOLE)), (bytes) => {
      const written = nodesOf(read(bytes)).map((node) => {
        const tag = node.sourceCodeLocation?.startTag;
        return summary(node, tag && `${tag.startLine}:${tag.startCol}`);
      });
      const served = nodesOf(read(serve(bytes))).filter(({ attrs }) => attrs?.[0]?.value !== 'ours');
      const stamped = served.map((node) => {
        const stamp = parseStamp(node.attrs?.find(({ name }) => name === STAMP_ATTRIBUTE)?.value);
        return summary(node, stamp && `${stamp.line}:${stamp.column}`);
      });
      expect(stamped).toEqual(written);
    }),
    SEEDED,
  );
});
