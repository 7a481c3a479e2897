import { expect, test } from 'vitest';
import { isCopy } from './copies.ts';

test.each([
  ['public/index.html', true],
  ['tests/templates/page.html', true],
  ['src/Card.stories.tsx', true],
  ['public/index.php', false],
  ['app/views/public/login.html.erb', false],
  ['shop/templates/docs/index.html', false],
  ['app/docs/page.tsx', false],
])('%s is a copy: %s', (file, copy) => {
  expect(isCopy(file)).toBe(copy);
});
