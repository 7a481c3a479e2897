import { expect, test } from 'vitest';
import { soleTag } from './template-match.ts';

test.each([
  ['<div>\n<div class="card" :class="{ on }"></div></div>', 'div', {}, undefined, 1],
  ['<div>\n<div class="card" :class="{ on }"></div></div>', 'div', { class: 'card on' }, '', 2],
  ['<div>\n<div class="row" [class.hot]="hot"></div></div>', 'div', {}, undefined, 1],
  ['<p>a</p>\n<p class="row" [className]="all">b</p>', 'p', { class: 'other' }, 'b', 2],
  [
    '<component :is="tag" class="btn">\n<span>{{ label }}</span></component>',
    'span',
    { class: 'btn' },
    'Go',
    undefined,
  ],
  ['<button translate>nav.save</button>\n<button>{{ other }}</button>', 'button', {}, 'Save', undefined],
])('in %j, a %s with %j and the text %j is on line %s', (markup, name, attributes, text, line) => {
  expect(soleTag({ file: 'A.vue', markup }, name, { attributes, text })?.line).toBe(line);
});
