import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Comparison } from './likeness.ts';
import { templateOf } from './template.ts';

const node = (tag, attributes, text, parent, childCount) => ({ tag, attributes, text, parent, index: 0, childCount });
const PAGE = {
  nodes: [node('ul', { class: 'list' }, '', -1, 1), node('li', { class: 'row on', title: 'Ada' }, 'Hi Ada', 0, 0)],
  self: 1,
};

// Each has a decoy in a comment, then the list; the item is on line 3.
test.each([
  [
    'a.html',
    '{# <li class="row"> #}\n<ul class="list">{% for a in b %}\n<li class="row{% if a > 1 %} on{% endif %}" title="{{ a|f:"x" }}">Hi {{ a }}</li>{% endfor %}</ul>',
  ],
  ['a.twig', '{#<li class="row">#}\n<ul class="list">\n<li class="row on" title="{{ a }}">Hi {{ a }}</li></ul>'],
  ['a.tpl', '{* <li class="row"> *}\n<ul class="list">\n<li class="row on" title="Ada">Hi Ada</li></ul>'],
  [
    'a.erb',
    '<%# <li class="row"> %>\n<ul class="list"><% b.each do |a| %>\n<li class="row <%= "on" if a > 1 %>" title="<%= a %>">Hi <%= a %></li><% end %></ul>',
  ],
  [
    'a.php',
    '<?php // <li class="row"> ?>\n<UL CLASS=list><?php foreach ($b as $a): ?>\n<li class="row <?= $a->on ?>" title="<?php echo $a ?>">Hi <?= $a ?><?php endforeach ?></UL>',
  ],
  [
    'a.blade.php',
    '{{-- <li class="row"> --}}\n<ul class="list">@foreach ($b->all() as $a)\n<li class="row @if ($a->on) on @endif" title="{{ $a }}">Hi {!! $a !!}</li>@endforeach</ul>',
  ],
  [
    'a.gohtml',
    '{{/* <li class="row"> */}}\n<ul class="list">{{ range .B }}\n<li class="row {{ if .On }}on{{ end }}" title="{{ .A }}">Hi {{ .A }}</li>{{ end }}</ul>',
  ],
  [
    'a.hbs',
    '{{!-- <li class="row"> --}}\n<ul class="list">{{#each b}}\n<li class="row {{#if on}}on{{/if}}" title="{{a}}">Hi {{{a}}}</li>{{/each}}</ul>',
  ],
  [
    'a.vue',
    '<template><!-- <li class="row"> -->\n<ul class="list">\n<li v-for="a in b" class="row" :class="{ on: a > 1 }" :title="a">Hi {{ a }}</li></ul></template>',
  ],
  [
    'a.jsx',
    '// <li class="row">\nconst List = () => <ul className="list">{b.map((a) => (\n<li className={cx("row", { on: a > 1 })} title={a} onClick={() => go(a)}>Hi {a}</li>))}</ul>;',
  ],
])('the item of a list in %s explains the page, with nothing against it', (file, text) => {
  const { byTag, lines } = templateOf({ file, path: file, version: '', lines: text.split('\n') });
  const items = byTag.get('li') ?? [];
  expect(items.map(({ offset }) => lines.pointAt(offset))).toEqual([{ line: 3, column: 1 }]);
  const comparison = new Comparison(PAGE);
  const [own, context] = [comparison.ofElement(items[0], 1), comparison.ofContext(items[0], 1)];
  expect([own.against, context.against]).toEqual([0, 0]);
  expect(context.for).toBeGreaterThan(1);
});

test('any text can be read as a template, and every element is placed at a "<"', () => {
  const pieces = [
    '<table>',
    '<tr>',
    '</table>',
    '</tr>',
    '<p',
    '</p>',
    '<br>',
    '</br>',
    '<Card>',
    '</Card>',
    '<svg><g/>',
    '<script>',
    '<!--',
  ];
  const text = fc.array(
    fc.constantFrom(...pieces, '>', ' a="', '"', '{{', '}}', '{% if %}', '<%', '{', '}', '\n', 'x'),
    { maxLength: 30 },
  );
  fc.assert(
    fc.property(text, fc.constantFrom('a.html', 'a.jsx', 'a.blade.php'), (parts, file) => {
      const source = parts.join('');
      const { byTag } = templateOf({ file, path: file, version: '', lines: source.split('\n') });
      for (const { offset } of [...byTag.values()].flat()) expect(source[offset]).toBe('<');
    }),
    { numRuns: 3000 },
  );
});
