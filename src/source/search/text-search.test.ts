import { expect, test } from 'vitest';
import { elementAtStart } from './text-search.ts';

const PROPS = '\n  a="b"'.repeat(20);

test.each([
  [`<button${PROPS}>Delete</button><p>Next</p>`, `<button${PROPS}>Delete`],
  ['<div><div class="icon"></div>Delete</div><p>Next</p>', '<div><div class="icon"></div>Delete'],
  ['<div><div class="icon" />Delete</div><p>Next</p>', '<div><div class="icon" />Delete'],
  [`<Button />${'\n'.repeat(30)}<Button>Far</Button>`, `<Button />${'\n'.repeat(12)}`],
])('the code of an element runs to its own end tag: %#', (code, own) => {
  expect(elementAtStart(code)).toBe(own);
});
