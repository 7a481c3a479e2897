import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskClip, maskText, maskUrl } from './mask.ts';
import { maskCss } from './mask-css.ts';

const SEEDED = { seed: 1, numRuns: 2000 };
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const BASE62 = `${LETTERS}${LETTERS.toUpperCase()}0123456789`;

/** Evenly drawn, as a generator of secrets would: fast-check's own strings lean towards "aaaa". */
const drawn = (alphabet, length) =>
  fc
    .noBias(fc.array(fc.nat(alphabet.length - 1), { minLength: length, maxLength: length }))
    .map((picks) => picks.map((at) => alphabet[at]).join(''));
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
const digits = (length) => drawn('0123456789', length);
const url64 = (length) => drawn(`${BASE62}-_`, length);

const SECRETS = {
  email: joined(
    fc.constantFrom('jo.smith+tag', "mary.o'brien", 'josé.muñoz', 'x_1'),
    '@',
    fc.constantFrom('example.com', 'mail.example.co.uk', 'bücher.example', '163.example'),
  ),
  card: fc
    .constantFrom('', ' ', '-')
    .chain((gap) => joined('4', digits(3), gap, digits(4), gap, digits(4), gap, digits(4))),
  phone: fc.oneof(
    joined('+1 (', digits(3), ') ', digits(3), '-', digits(4)),
    joined('+44 20 ', digits(4), ' ', digits(4)),
  ),
  jwt: joined('eyJ', url64(20), '.eyJ', url64(40), '.', url64(43)),
  prefixed: joined(fc.constantFrom('sk_live_', 'sk-proj-', 'ghp_', 'xoxb-', 'AIza', 'glpat-'), url64(30)),
  hex: joined('7', drawn('0123456789abcdef', 31)),
  uuid: fc.uuid(),
};
const AROUND = [
  '§',
  'Signed in as § today',
  '(§)',
  '"§",',
  'Sent to §.',
  '{"a":"§"}',
  'one\n§\ntwo',
  'Yours: §, 12/27',
];

/** Eight of its characters in a row are left. */
function survives(secret, masked) {
  return [...secret.slice(7)].some((_, at) => masked.includes(secret.slice(at, at + 8)));
}

function expectGone(secret, masked) {
  expect(survives(secret, masked), masked).toBe(false);
}

test.each(Object.keys(SECRETS))('a planted %s never survives, wherever it stands or is cut', (kind) => {
  fc.assert(
    fc.property(SECRETS[kind], fc.constantFrom(...AROUND), fc.nat(40), (secret, around, cut) => {
      const text = around.replace('§', () => secret);
      expectGone(secret, maskText(text));
      expectGone(secret, maskClip(text, cut + 1));
      expectGone(secret, maskCss(`"${secret}"`, 500, 'content'));
      expectGone(secret, maskUrl(`/find?q=${encodeURIComponent(secret)}`));
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

// With no prefix and no name, only its randomness tells, and a few random strings read like words.
test.each([
  ['base62', drawn(BASE62, 32)],
  ['base64url', url64(43)],
  ['base64', drawn(`${BASE62}+/`, 40)],
])('99 in 100 bare %s tokens are known by their look', (_kind, tokens) => {
  const left = fc.sample(tokens, { seed: 1, numRuns: 5000 }).filter((token) => survives(token, maskText(token)));
  expect(left.length).toBeLessThanOrEqual(50);
});

test('the value of a secret name never survives, whatever its shape', () => {
  const names = fc.constantFrom('password', 'api_key', 'accessToken', 'X-CSRF-Token', 'client_secret', 'PHPSESSID');
  const texts = [
    'N=V',
    'N="V"',
    '{"N":"V"}',
    "{N: 'V'}",
    '{\\"N\\":\\"V\\"}',
    'user[N]=V',
    'url=/a?N=V',
    'GET /a?b=1&N=V',
  ];
  const urls = [
    '/a?N=V',
    '/a?b=1&N=V#c',
    '/#N=V',
    '/a;N=V',
    '/a?user%5BN%5D=V',
    '/in?next=%2Fcb%3FN%3DV',
    '/in?next=/cb?N=V',
  ];
  fc.assert(
    fc.property(names, drawn(LETTERS, 9), (name, value) => {
      const fill = (form) => form.replace(/N|V/g, (slot) => (slot === 'N' ? name : value));
      for (const form of [...texts, 'postgres://admin:V@db/app', 'Authorization: Bearer VV', 'authorization: basic VV'])
        expectGone(value, maskText(fill(form)));
      for (const form of [...urls, 'http://me:V@localhost/', 'http://me:a@V@localhost/', '/cb?code=V'])
        expectGone(value, maskUrl(fill(form)));
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test('identifiers made of words survive, however long', () => {
  const word = fc.constantFrom(
    ...'card title author user profile settings button primary nav item col md is on to by id internationalization'.split(
      ' ',
    ),
  );
  const capital = (each) => each[0].toUpperCase() + each.slice(1);
  const styles = fc.constantFrom(
    (words) => words.join('-'),
    (words) => words.join('_'),
    (words) => words.join('/'),
    (words) => `${words.join('-')}__icon--2xl`,
    (words) => `userProfile${words.map(capital).join('')}`,
    (words) => `${words.map(capital).join('')}Panel2`,
  );
  fc.assert(
    fc.property(fc.uniqueArray(word, { minLength: 1, maxLength: 7 }), styles, (words, style) => {
      expect(maskText(style(words))).toBe(style(words));
    }),
    SEEDED,
  );
});

test.each([
  '2027-01-04 13:05:00',
  '04.01.2027',
  '$1,234,567,890.00',
  '1 234 567 890 €',
  '3.14159265358979',
  '192.168.100.200',
  'Pages 1 2 3 4 5 6 7 8 9 10',
  'logo@2x.png',
  'react@19.1.0',
  'IMG_20270104_130500.jpg',
  '/assets/index-BxK93aZq7Lm2Pw8Rt5Vy.js',
  'http://localhost:5173/src/v2/i18n/en-US/H1Title',
  'Button_primaryButton__x7Kq2',
  'styles-module__Xk3_aQ__heroTitle',
  'md:grid-cols-12 2xl:w-1/2 col-xs-12-offset-3-push-2',
  'ctl00_ContentPlaceHolder1_GridView1_ctl02_btnOK',
  'author="Ada" card-title="Plans"',
  'Forgot your password? Password: required',
  'Basic information about the bearer certificates',
])('%s is no secret', (text) => {
  expect(maskText(text)).toBe(text);
});

test('a URL keeps all but its secrets, and CSS its lengths', () => {
  expect(maskUrl('http://localhost:3000/a/b?page=2&q=red%20tea&token=abc#top')).toBe(
    'http://localhost:3000/a/b?page=2&q=red%20tea&token=[secret]#top',
  );
  expect(maskCss('0 10px 20px 1000000000', 500)).toBe('0 10px 20px 1000000000');
  expect([maskCss('#0af', 500, '--token-blue'), maskCss('abc', 500, '--api-key')]).toEqual(['#0af', '[secret]']);
});

// Time that grew with the square of the length would run into the test's limit.
test.each(['a', '1', '1 ', 'a@', 'a.', 'a-', 'a/', 'key="', '//a:', 'eyJ-'])('a megabyte of %j is masked', (unit) => {
  expect(maskText(`${unit.repeat(1e6 / unit.length)} jo@example.com`)).toMatch(/ \[email]$/);
});
