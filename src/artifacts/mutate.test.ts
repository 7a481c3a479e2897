import fc from 'fast-check';
import { expect, test } from 'vitest';
import { movePoint } from '../core/points.ts';
import { Refusal } from './answer.ts';
import { ArtifactDocument, attributeOf, lineageOf } from './document.ts';
import { mutate } from './mutate.ts';
import { validateArtifact } from './validate.ts';

function apply(html, mutations) {
  const before = new ArtifactDocument(Buffer.from(html));
  const refs = new Map(before.elements.map((element) => [attributeOf(element, 'id') ?? element.tagName, element]));
  return { before, refs, ...mutate(before, mutations, refs, 'a.html') };
}

const D = '<!doctype html>';
const one = (body, op, target_ref, more) =>
  apply(D + body, [{ op, target_ref, ...(typeof more === 'string' ? { html: more } : { attributes: more }) }]);

test.each([
  ['append', '<i>N</i>', '<div id=a>x<i>N</i></div>'],
  ['prepend', '<i>N</i>', '<div id=a><i>N</i>x</div>'],
  ['before', '<i>N</i>', '<i>N</i><div id=a>x</div>'],
  ['after', '$&', '<div id=a>x</div>$&'],
  ['replace_inner', '<i>N</i>', '<div id=a><i>N</i></div>'],
  ['replace_outer', '<i>N</i>', '<i>N</i>'],
  ['remove', undefined, ''],
  ['set_attributes', { title: '"><b', id: null }, '<div title="&quot;&gt;&lt;b">x</div>'],
])('%s', (op, more, expected) => {
  expect(one('<div id=a>x</div>', op, 'a', more).document.text).toBe(D + expected);
});

test.each([
  ['<p id=a>x', 'after', 'a', '<b>N</b>', '<p id=a>x</p><b>N</b>'],
  ['<ul><li>x</ul>', 'append', 'ul', '<li>y', '<ul><li>x</li><li>y</li></ul>'],
  ['<table><tr><td>x</td></tr></table>', 'append', 'table', '<tr><td>y</td></tr>', /x<\/td><\/tr>.*<tr><td>y/],
  ['<title>T</title><p>x</p>', 'append', 'head', '<style>a{}</style>', '</title><style>a{}</style><p>'],
  ['<p>x</p>', 'append', 'body', '<p>y</p>', '<p>x</p><p>y</p>'],
  ['<body>\n<p>x</p>\n</body>\n</html>\n', 'append', 'body', '<p>y</p>', '<p>x</p>\n<p>y</p></body>'],
  ['<svg><path id=a d=M0 /></svg>', 'set_attributes', 'a', { fill: 'red' }, '<path id=a d=M0 fill="red" />'],
  ['<style>a{}</style>', 'append', 'style', 'b>i{content:"<b>"}', 'a{}b>i{content:"<b>"}</style>'],
])('works in %s', (body, op, ref, more, expected) => {
  expect(one(body, op, ref, more).document.text).toMatch(expected);
});

test.each([
  ['unbalanced', 'append', 'a', '<div>'],
  ['unbalanced', 'append', 'a', '</div><div>'],
  ['unbalanced', 'append', 'a', '<b><i></b></i>'],
  ['unbalanced', 'append', 'a', '<!-- open'],
  ['unbalanced', 'append', 'a', '<b title="x'],
  ['unbalanced', 'append', 'a', '<div/>'],
  ['unbalanced', 'append', 'style', '</style><b></b>'],
  ['misplaced', 'append', 'p', '<div>x</div>'],
  ['misplaced', 'append', 'head', '<div>x</div>'],
  ['bad_target', 'append', 'br', 'x'],
  ['bad_target', 'remove', 'body', undefined],
  ['unknown_ref', 'remove', '#a', undefined],
  ['network', 'set_attributes', 'a', { onclick: 'fetch(1)' }],
])('refuses as %s: %s %s %j', (code, op, ref, more) => {
  const run = () => one('<head><style></style></head><body><div id=a><p>x<br></p></div></body>', op, ref, more);
  expect(run).toThrow(expect.objectContaining({ problems: [expect.objectContaining({ code })] }));
});

const documents = [
  `\ufeff${D}\r\n<html><head id=h><title>é😀</title><style id=s>a{}</style></head>\r\n<body id=b>\r\n<main id=m  class='x'>\r\n<p id=p>😀 <b id=i>y</b></p><br id=r><ul id=u><li id=l>1<li id=k>2</ul></main><script id=c>1</script>\r\n</body></html>`,
  `${D}<p id=p>a<p id=i>b<table id=m><tr id=l><td id=k>c</table><svg id=u><path id=r /></svg><select id=s><option id=c>o</select>`,
];
const target_ref = fc.constantFrom(...'hsbmpirulkc');
const pieces = [
  'x',
  '😀\n',
  '<b>n</b>',
  '<div>n</div>',
  '<p>n',
  '<li>n</li>',
  '<td>n</td>',
  '<br>',
  '<!--c-->',
  '<script>2</script>',
];
const html = fc.oneof(
  { weight: 6, arbitrary: fc.array(fc.constantFrom(...pieces), { maxLength: 2 }).map((each) => each.join('')) },
  fc.constantFrom(
    '<div>',
    '</p>',
    '</main>',
    '<!--',
    '<',
    '<img src=x>',
    '<plaintext>',
    '<body id=z></body>',
    '<frameset></frameset>',
  ),
  fc.string(),
);
const mutation = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      op: fc.constantFrom('append', 'prepend', 'before', 'after', 'replace_inner', 'replace_outer'),
      target_ref,
      html,
    }),
  },
  fc.record({ op: fc.constant('remove'), target_ref }),
  fc.record({
    op: fc.constant('set_attributes'),
    target_ref,
    attributes: fc.dictionary(fc.constantFrom('class', 'title'), fc.option(fc.string())),
  }),
);

test('any accepted list gives a valid document, with the bytes outside its targets unchanged', () => {
  let accepted = 0;
  const property = (source, mutations) => {
    let result: ReturnType<typeof apply>;
    try {
      result = apply(source, mutations);
    } catch (thrown) {
      if (thrown instanceof Refusal) return;
      throw thrown;
    }
    accepted++;
    const { before, refs, document, patch } = result;
    expect(validateArtifact(document.bytes).problems).toEqual([]);

    // Cut the targets out of the old text: what is left must stand in the new one, in order, and at both its ends.
    const spans = mutations.map(({ target_ref }) => refs.get(target_ref).sourceCodeLocation);
    const outside = [''];
    for (let at = 0; at <= before.text.length; at++) {
      if (spans.some(({ startOffset, endOffset }) => at >= startOffset && at < endOffset))
        outside.at(-1) && outside.push('');
      else outside[outside.length - 1] += before.text[at] ?? '';
    }
    const escaped = outside.map((text) => text.replace(/[^\w\s]/g, (char) => (char < '\x80' ? `\\${char}` : char)));
    expect(document.text).toMatch(new RegExp(`^${escaped.join('[^]*')}$`));
    expect(document.bytes.subarray(0, 15)).toEqual(before.bytes.subarray(0, 15));

    // A live frame's stamps, once moved, name the same elements as before.
    const replaced = mutations.filter(({ op }) => /^re/.test(op)).map(({ target_ref }) => refs.get(target_ref));
    for (const element of patch ? before.elements.filter((each) => attributeOf(each, 'id')) : []) {
      if (lineageOf(element).some((each) => replaced.includes(each))) continue;
      const moved = movePoint(before.pointAt(element.sourceCodeLocation.startOffset), patch.shifts);
      expect(attributeOf(document.elementAt(moved), 'id')).toBe(attributeOf(element, 'id'));
    }
  };
  const known = (source) => mutation.filter(({ target_ref }) => source.includes(`id=${target_ref}`));
  const cases = fc
    .constantFrom(...documents)
    .chain((source) => fc.tuple(fc.constant(source), fc.array(known(source), { minLength: 1, maxLength: 4 })));
  fc.assert(
    fc.property(cases, (each) => property(...each)),
    { numRuns: 1500, seed: 5 },
  );
  expect(accepted).toBeGreaterThan(250);
});
