import { parseSync } from 'oxc-parser';
import { describe, expect, test } from 'vitest';
import { parseStamp } from '../../protocol/stamp.ts';
import { mayHoldTags } from './original.ts';
import { stampModule } from './stamp-module.ts';

function stamp(text, code = text, file = 'src/App.tsx') {
  return stampModule(code, { path: `/project/${file}`, file, text, version: 'v1' });
}

/** `line:column` of each attribute, in the order in which the tags end. */
function places({ code }) {
  return [...code.matchAll(/data-deixis-at="([^"]+)"/g)].map(([, value]) => {
    const { line, column } = parseStamp(value);
    return `${line}:${column}`;
  });
}

describe('a position is the one that an editor shows', () => {
  test.each([
    ['irregular spacing', 'const a =   < div   id = "x"   />;', ['1:13']],
    ['a tag over several lines', 'const a = (\n  <div\n    id="x" // why\n  >\n<b/></div>);', ['2:3', '5:1']],
    ['CRLF and tabs', 'const a = (\r\n\t<p>\r\n\t\t<b/></p>);', ['2:2', '3:3']],
    ['an emoji before the tag', 'const a = <p>😀é<b/></p>;', ['1:11', '1:17']],
    ['a byte order mark', '\ufeffconst a = <p/>;', ['1:11']],
    ['tags in strings, comments and generics', 'f<T>("<p/>"); /* <p/> */ g(<i/>);', ['1:28']],
  ])('%s', (_name, text, expected) => {
    const stamped = stamp(text);
    expect(places(stamped)).toEqual(expected);
    expect(parseSync('a.tsx', stamped.code).errors).toEqual([]);
  });

  test('after another transform has moved lines and added a tag', () => {
    const text = 'const a = <ul>\n<li id="a"/>\n<li id="b"/></ul>;';
    expect(places(stamp(text, `// added\n\n${text}`))).toEqual(['1:11', '2:1', '3:1']);
    expect(places(stamp(text, text.replace('<ul>', '<ul>\n<li id="new"/>')))).toEqual(['1:11', '2:1', '3:1']);
  });

  test('a tag that another transform has made a twin of gets no stamp', () => {
    expect(places(stamp('const a = <ul><li/></ul>;', 'const a = <ul><li/><li/></ul>;'))).toEqual(['1:11']);
  });
});

test('a path with spaces, accents and quotes stays one string', () => {
  const file = `apps/é "x" & y's/App.tsx`;
  const { code, uses } = stamp('const a = <p><B/></p>;', undefined, file);
  expect(parseSync('a.tsx', code).errors).toEqual([]);
  expect(parseStamp(uses[0].stamp).file).toBe(file);
});

test('only DOM tags get an attribute', () => {
  const text = `const a = <><Fragment><F><a.b/><mesh><line geometry={g}/></mesh></F></Fragment>
<line x1="0"/><my-element/></>;`;
  expect(places(stamp(text))).toEqual(['2:1', '2:15']);
});

test('the stamp comes after spread props', () => {
  expect(stamp('const a = <p {...props} />;').code).toMatch(/\{\.\.\.props} data-deixis-at=/);
});

test.each([
  'const a = <A b=<B/> c={<C/>}><D/><E/>{x && <F/>}</A>;',
  'function f() { return<A/>; }',
  'export default <A<string> key="k" {...p} />;',
  'async function* f() { return <A b={await c} d={yield e} />; }',
])('%s still parses, with no line moved', (text) => {
  const { code } = stamp(text);
  expect(parseSync('a.tsx', code).errors).toEqual([]);
  expect(code.split('\n')[0]).toContain(text.slice(-1));
  expect(code).toMatch(/[ {]__deixisUse\(<A/);
});

test('what a translation macro compiles stays plain JSX', () => {
  const { uses } = stamp("import { Trans } from '@lingui/react/macro';\nconst a = <A><Trans>x <Link/></Trans></A>;");
  expect(uses.map(({ name }) => name)).toEqual(['A']);
});

test('a module that does not parse is left alone', () => {
  expect(stamp('const a = <p>;')).toBeUndefined();
});

test.each([
  ['C:\\app\\src\\App.tsx', true],
  ['C:\\app\\node_modules\\ui\\Button.jsx', false],
  ['/app/node_modules/ui/Button.jsx', false],
  ['/app/src/types.ts', false],
])('%s is stamped: %s', (path, expected) => {
  expect(mayHoldTags(path, '<p/>')).toBe(expected);
});
