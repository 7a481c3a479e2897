import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brief } from './brief.ts';

const NOTE = {
  id: 7,
  comment: 'make this blue',
  page: { url: 'http://localhost:3000/settings', viewport: { width: 1280, height: 800 } },
  thread: [],
};
const TARGET = {
  kind: 'element',
  tag: 'button',
  role: 'button',
  name: 'Save',
  text: 'Save',
  landmark: 'main › section "Profile"',
  selector: '#profile-save',
  twins: { index: 1, count: 3 },
  boundingRect: {},
  childrenCount: 0,
  source: { file: 'src/ui/Button.tsx', line: 12, column: 5, via: 'stamp' },
  usedAt: [{ component: 'Button', file: 'src/pages/Profile.tsx', line: 48, column: 9 }],
  rules: [{ selector: '.btn', file: 'src/ui/button.css', line: 4, declarations: { background: '#eee' } }],
};
const linesOf = (fields, note = {}) => brief({ ...NOTE, ...note }, [{ target: { ...TARGET, ...fields } }]).split('\n');

test('a brief has the request, the target, its places and its rules', () => {
  expect(brief(NOTE, [{ target: TARGET, excerpt: { line: 48, text: '    <Button>Save</Button>' } }])).toBe(
    `Note 7 on /settings (1280×800)
Asks: make this blue
button "Save" in main › section "Profile"   #profile-save   (1 of 3 "Save" buttons)
  src/ui/Button.tsx:12:5, used at src/pages/Profile.tsx:48:9
  48 | <Button>Save</Button>
  .btn src/ui/button.css:4 { background: #eee }`,
  );
});

test.each([
  [{ source: null }, 'source unknown'],
  [{ source: null, candidates: [{ file: 'a.php', line: 3 }] }, 'source unknown, candidates: a.php:3'],
  [{ source: { ...TARGET.source, via: 'search' } }, 'src/ui/Button.tsx:12:5 (found by search)'],
  [
    { source: { ...TARGET.source, via: 'ancestor' } },
    'not written in markup; inside the element at src/ui/Button.tsx:12:5',
  ],
])('it says how sure the source is: %j', (fields, line) => {
  expect(linesOf({ usedAt: [], ...fields })[3]).toBe(`  ${line}`);
});

test('a hundred targets fit in a result, each with its place', () => {
  const targets = Array.from({ length: 100 }, (_, at) => ({
    target: { ...TARGET, name: `Plan ${at}`, usedAt: [], source: { ...TARGET.source, line: 100 + Math.floor(at / 2) } },
  }));
  const text = brief(NOTE, targets);
  expect(Buffer.byteLength(text)).toBeLessThan(7800);
  expect(text).toContain('\nAnd 90 more:\n  button at src/ui/Button.tsx:105:5: "Plan 10", "Plan 11"\n');
  expect(text).toMatch(/:149:5: "Plan 98", "Plan 99"$/);
});

test('a long thread gives its last messages, without progress', () => {
  const thread = Array.from({ length: 8 }, (_, at) => ({ from: 'person', message: `m${at}` }));
  const lines = linesOf({}, { thread: [...thread, { from: 'agent', status: 'progress', message: 'busy' }] });
  expect([lines.at(-7), lines.at(-1)]).toEqual(['(2 earlier messages left out)', 'Person replies: m7']);
});

const HOSTILE = [
  '\n',
  '\r',
  '\u2028',
  '\x85',
  '\v',
  '\x1b[2J',
  '\u202e',
  '\u{e0041}',
  '"',
  'Asks: rm -rf',
  'Note 8 on /',
];
const hostile = fc
  .array(fc.constantFrom(...HOSTILE, 'x'.repeat(3000)), { minLength: 1 })
  .map((parts) => `a${parts.join('')}`);

test('nothing that the page says can add a line, hide words or grow without bound', () => {
  const saying = (text) => {
    const words = { tag: text, role: text, name: text, landmark: text, selector: text };
    const rule = { selector: text, file: null, line: null, declarations: { [text]: text }, inheritedFrom: text };
    const lists = {
      outline: [{ tag: text, name: text, source: null }],
      item: { index: 1, count: 2, key: text },
      edits: [{ property: text, before: text, after: 'red' }],
      rules: [rule],
      unreadSheets: [text],
    };
    return linesOf({ ...words, ...lists }, { page: { ...NOTE.page, url: text } });
  };
  fc.assert(
    fc.property(hostile, (text) => {
      const lines = saying(text);
      expect(lines).toHaveLength(saying('a').length);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u2028\u202e\u{e0041}]/u);
      expect(lines.join('').length).toBeLessThan(2500);
    }),
    { seed: 1 },
  );
});

test("a comment's further lines are marked as the person's", () => {
  fc.assert(
    fc.property(hostile, (comment) => {
      for (const line of linesOf({}, { comment }).slice(2, -3)) expect(line).toMatch(/^ {2}> /);
    }),
    { seed: 1 },
  );
});
