import { expect, html, openSite, overlay, sendNote, test } from '../support/browser.ts';
import { lineOf, until } from '../support/project.ts';
import { measureRules, REAL_SITES } from '../support/rule-accuracy.ts';
import { rulesOf, summary } from '../support/rules.ts';

for (const [name, site] of Object.entries(REAL_SITES)) {
  test(`on ${name}, the first rule to declare a property is the browser's winner`, async ({ page, project }) => {
    const { elements, right, compared, misses, briefBytes } = await measureRules(page, project, site, 40);
    expect(compared).toBeGreaterThan(100);
    expect(right / elements, JSON.stringify(misses, null, 1)).toBeGreaterThanOrEqual(0.99);
    // A note adds two short lines to this.
    expect(briefBytes.sort((a, b) => a - b)[elements >> 1]).toBeLessThan(740);
  });
}

const CASCADE = `@layer base, theme;
@import "parts/imported.css" layer(theme) (min-width: 100px);
@import "parts/print.css" print;
/* .a { color: decoy } */
@layer base {
  #a { color: red; top: 1px !important }
}
.a { top: 2px !important; padding: 1px; content: "}" }
@media (max-width: 10px) { .a { padding: 2px } }
@supports (display: nonsense) { .a { padding: 3px } }
@media (min-width: 10px) {
  .a { padding-left: 4px; margin-left: 4px }
}
.a:unknown-state, .a { margin: 9px }
.box {
  container-type: inline-size;
  > .a {
    margin-inline-start: 5px;
    @container (min-width: 10px) { left: 6px }
    @container (max-width: 10px) { left: 7px }
  }
}
:where(#a) { padding-top: 8px; right: 8px }
@scope (.box) to (.limit) {
  p { bottom: 9px }
}
`;

test('layers, imports, conditions, nesting, shorthands and importance', async ({ page, project }) => {
  await openSite(page, project, {
    'index.html': html(
      '<div class="box"><p id="a" class="a"\n style="width: 10px; top: 3px">A</p><div class="limit"><p id="b">B</p></div></div>',
      '<link rel="stylesheet" href="my style.css">\n<style>\nP[ID=a]:NTH-CHILD(odd) { height: 1px }</style>',
    ),
    'my style.css': `\ufeff${CASCADE.replaceAll('\n', '\r\n')}`,
    'parts/imported.css': '\n.a { color: #00F }',
    'parts/print.css': '#a { color: black }',
  });
  expect(summary(await rulesOf(project, '#a'))).toEqual([
    '#a my style.css:6 top: 1px !important',
    'element.style index.html:8 width: 10px',
    'p[id="a"]:nth-child(2n+1) index.html:5 height: 1px',
    ':is(.box) > .a my style.css:17 left: 6px',
    ':is(.box) > .a my style.css:17 margin-inline-start: 5px',
    '.a my style.css:12 padding-left: 4px',
    '.a my style.css:8 padding: 1px; content: "}"',
    'p my style.css:25 bottom: 9px',
    ':where(#a) my style.css:23 right: 8px',
    '.a parts/imported.css:2 color: #00F',
  ]);
  expect(await rulesOf(project, '#b')).toEqual([]);
});

test('the brief traces variables, names what is inherited, and leaves resets out', async ({ page, project }) => {
  const css = `* { box-sizing: border-box }\n:root {\n  --unused: 1px;\n  --blue: #25f;\n  --brand: var(--blue);\n}\nbody { color: #111 }\n.card { background: var(--brand) }\n`;
  await openSite(page, project, {
    'index.html': html('<p class="card">Hi</p><button>Go</button>', '<link rel="stylesheet" href="a.css">'),
    'a.css': css,
  });
  await sendNote(page, 'p.card', 'darker');
  project.write({ 'a.css': `/* added */\n${css}` });
  const [note] = (await project.api('POST /notes/watch', {})).notes;
  expect(note.brief.split('\n').slice(5)).toEqual([
    '  .card a.css:9 { background: var(--brand) }',
    '  :root a.css:6 { --brand: var(--blue) }',
    '  :root a.css:5 { --blue: #25f }',
    '  inherited: body a.css:8 { color: #111 }',
  ]);
  await page.reload();
  // The browser's own sheet colours a button, so the body's colour does not reach it.
  expect((await rulesOf(project, 'button')).map(({ selector }) => selector)).toEqual(['*']);
});

test('shadow trees, frames, and rules that a script adds', async ({ page, project }) => {
  const shadow =
    '<template shadowrootmode="open"><style>\n:host { top: 1px; left: 1px }\n::slotted(b) { top: 2px }\ni { top: 3px; left: 3px }</style><i part="mark"></i><slot></slot></template>';
  await openSite(page, project, {
    'index.html': html(
      `<x-a>${shadow}<b>B</b></x-a><iframe src="in.html"></iframe>`,
      '<style>x-a { top: 4px } x-a::part(mark) { top: 5px }</style>',
    ),
    'in.html': html('<p>In</p>', '<style>@media (max-width: 400px) { p { top: 6px } }</style>'),
  });
  expect(summary(await rulesOf(project, 'x-a'))).toEqual(['x-a index.html:3 top: 4px', ':host index.html:6 left: 1px']);
  expect(summary(await rulesOf(project, 'x-a >>> i'))).toEqual([
    'x-a::part(mark) index.html:3 top: 5px',
    'i index.html:8 left: 3px',
  ]);
  expect(summary(await rulesOf(project, 'iframe >>> p'))).toEqual(['p in.html:3 top: 6px']);
  expect(summary(await rulesOf(project, 'b'))).toEqual(['::slotted(b) index.html:7 top: 2px']);
  await page.evaluate(() => {
    document.styleSheets[0].insertRule('b { top: 7px }');
    document.querySelector('b').style.left = '8px';
  });
  expect(summary(await rulesOf(project, 'b'))).toEqual(['element.style null:null left: 8px', 'b null:null top: 7px']);
});

test('values are masked', async ({ page, project }) => {
  const css =
    '.a { background: url(/p.png?token=MARKER1); content: "marker2@example.com"; --api-key: MARKER3; --color-token: #fff; margin: 100px 200px 300px }';
  await openSite(page, project, {
    'index.html': html('<p class="a">A</p>', '<link rel="stylesheet" href="a.css">'),
    'a.css': css,
  });
  await sendNote(page, '.a', 'change');
  const note = await until(async () => (await project.api('GET /notes')).notes[0]);
  expect(note.targets[0].rules[0].declarations).toEqual({
    background: 'url(/p.png?token=[secret])',
    content: '"[email]"',
    '--api-key': '[secret]',
    '--color-token': '#fff',
    margin: '100px 200px 300px',
  });
  expect(project.stored()).not.toMatch(/marker\d/i);
});

test('a rule in the middle of a 2 MB sheet, among its twins', async ({ page, project }) => {
  const css = Array.from({ length: 30_000 }, (_, n) =>
    `.block-${n} .item:not(.off), .twin { margin: ${n}px; color: #123456 }`.replace(
      ', .twin',
      n % 10_000 ? '' : ', .twin',
    ),
  );
  css.splice(15_000, 0, '.item { top: 1px }', '.item { top: 2px }', '@media print { .item { top: 3px } }');
  await openSite(page, project, {
    'index.html': html('<p class="item">A</p>', '<link rel="stylesheet" href="a.css">'),
    'a.css': css.join('\n'),
  });
  expect(summary(await rulesOf(project, '.item'))).toEqual([
    `.item a.css:${lineOf(css.join('\n'), 'top: 2px')} top: 2px`,
  ]);
});

test('a note is sent without rules when their code cannot load', async ({ page, project }) => {
  await openSite(page, project, { 'index.html': html('<p>A</p>', '<style>p { top: 0 }</style>') });
  await page.route('**/origin-clues-*', (route) => route.abort());
  await sendNote(page, 'body > p', 'still goes');
  const [note] = (await project.api('POST /notes/watch', {})).notes;
  expect(note).toMatchObject({ comment: 'still goes', targets: [{ rules: [], source: { line: 5 } }] });
});

test('a picked element is hovered, and its resting rule still comes first', async ({ page, project }) => {
  const css = '.go { color: red; padding: 1px }\n.go:hover { color: blue !important }\n';
  await openSite(page, project, {
    'index.html': html('<button class="go">Go</button>', '<link rel="stylesheet" href="a.css">'),
    'a.css': css,
  });
  await page.hover('.go');
  await sendNote(page, '.go', 'green');
  await expect(overlay(page).pin(1)).toBeVisible();
  expect((await project.api('GET /notes/1')).targets[0].rules).toMatchObject([
    { selector: '.go', line: 1, declarations: { color: 'red' } },
    { selector: '.go:hover', line: 2 },
  ]);
  // The picture is taken only of a target whose look could be read at the click.
  expect((await fetch(`${project.apiBase}/notes/1/image`)).status).toBe(200);
});
