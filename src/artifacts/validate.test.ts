import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { validateArtifact } from './validate.ts';

const page = (body) => `<!doctype html>\n<title>T</title>\n${body}`;
const check = (html) => validateArtifact(Buffer.from(html)).problems.map(({ code, line }) => `${code}:${line}`);

test.each([
  ['external:3', '<img src="https://example.com/a.png">'],
  ['external:4', '<img alt=""\nsrc="a.png">'],
  ['external:3', '<img srcset="data:image/png;base64,AA 1x, //example.com/b.png 2x">'],
  ['external:3', '<img src="&#104;ttp://example.com/">'],
  ['external:3', '<link rel="prefetch" href="/x">'],
  ['external:3', '<script src="x.js"></script>'],
  ['external:3', '<svg><use xlink:href="sprite.svg#a"/></svg>'],
  ['external:3', '<template><video poster="p.jpg"></video></template>'],
  ['external:3', '<p style="background: url(a.png)">'],
  ['external:4', '<style>\n@import "a.css";</style>'],
  ['external:5', '<style>\na {\nbackground: u\\72l( "//example.com" ) }</style>'],
  ['external:3', '<style>a { background: image-set("a.png" 1x) }</style>'],
  ['external:4', '<script type="module">\nimport a from "https://example.com/a.js"</script>'],
  ['external:3', '<script>import(`./a.js`)</script>'],
  ['external:3', '<script type="importmap">{"imports": {"a": "/a.js"}}</script>'],
  ['frame:3', '<iframe srcdoc="x"></iframe>'],
  ['frame:3', '<object data="data:,"></object>'],
  ['navigation:3', '<base href="/">'],
  ['navigation:3', '<meta http-equiv="Refresh" content="1">'],
  ['navigation:3', '<form action="/go"></form>'],
  ['navigation:3', '<button formaction="/go"></button>'],
  ['network:5', '<script>\r\n\r\nfetch("/x")</script>'],
  ['network:3', '<script>new window["WebSocket"]("ws://x")</script>'],
  ['network:3', '<script>navigator.sendBeacon?.("/x")</script>'],
  ['network:3', '<button onclick="return new XMLHttpRequest">'],
  ['network:3', '<a href="javascript:fetch(1)">'],
  ['syntax:4', '<script>\nlet = = 1</script>'],
  ['secret:3', '<input type="PASSWORD">'],
  ['secret:3', '<input autocomplete="billing cc-number">'],
  ['secret:3', '<input name="card_number">'],
  ['too_large:1', 'x'.repeat(2 << 20)],
  ['too_large:1', '<div>'.repeat(100_000)],
])('refuses with %s (case %#)', (expected, body) => {
  expect(check(page(body))).toEqual([expected]);
});

test('refuses what is not a whole document', () => {
  expect(['', '<p>Hi</p>', 'Here it is: <!doctype html>'].flatMap(check)).toEqual(Array(3).fill('incomplete:1'));
});

test.each([
  '<p>We fetch data, import it, and set location.href.</p><pre><code>import x from "https://example.com"; fetch("/api"); location.href = "/"; &lt;iframe src="x"&gt; url(a.png)</code></pre>',
  '<script>// fetch("/x")\nconst text = "new WebSocket()"; store.fetch(); const place = { location: 1 }</script>',
  '<script>function fetch() {} fetch()</script>',
  '<script type="application/json">{"fetch(": "not code"}</script><script type="module">await 1</script>',
  '<style>/* url(a.png) */ a::after { content: "url(b.png)"; fill: url(#g); background: url("data:image/svg+xml,<svg xmlns=\'http://www.w3.org/2000/svg\'/>") }</style>',
  '<img src="data:image/png;base64,AA" srcset="data:image/png;base64,AA 1x, data:image/png;base64,BB 2x"><svg><use href="#a"/></svg>',
  '<a href="https://example.com">source</a><a href="deixis:x">x</a><link rel="canonical" href="https://example.com">',
  '<form><input name="password-length" type="range"><input name="cardTitle"></form><!-- <iframe> -->',
])('accepts what only mentions the network (case %#)', (body) => {
  expect(check(page(body))).toEqual([]);
});

test('accepts a byte order mark, UTF-16, and the example', () => {
  expect(check(`\ufeff${page('é')}`)).toEqual([]);
  expect(validateArtifact(Buffer.from(`\ufeff${page('é')}`, 'utf16le')).problems).toEqual([]);
  expect(check(readFileSync('skills/deixis-artifacts/example.html'))).toEqual([]);
});
