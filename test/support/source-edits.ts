import { parse } from 'parse5';

/** A change to a text: what stands from `from` to `to` becomes `text`. `target` is where in `text` the target now begins. */
const splice = (from, to, text, target = undefined) => ({ from, to, text, target });
const elementsOf = (node) => (node.childNodes ?? []).filter((child) => child.tagName && child.sourceCodeLocation);
const textsOf = (node) =>
  node.nodeName === '#text'
    ? /\w/.test(node.value)
      ? [node]
      : []
    : /^(script|style)$/.test(node.tagName)
      ? []
      : (node.childNodes ?? []).flatMap(textsOf);
const span = (node) => [node.sourceCodeLocation.startOffset, node.sourceCodeLocation.endOffset];
const sourceOf = (html, node) => html.slice(...span(node));

/** Every element that is written in the file, by `line:column`. */
export function writtenElements(html) {
  const found = new Map();
  const visit = (node) => {
    const at = node.tagName && node.sourceCodeLocation;
    if (at) found.set(`${at.startLine}:${at.startCol}`, node);
    for (const child of node.childNodes ?? []) visit(child);
  };
  visit(parse(html, { sourceCodeLocationInfo: true }));
  return found;
}

/** Nobody could say which of two identical neighbours was kept, moved or deleted. */
export function hasTwinBeside(html, node) {
  const siblings = elementsOf(node.parentNode);
  const shape = (each) => each && sourceOf(html, each).replace(/\s+/g, ' ');
  return [-1, 1].some((step) => shape(siblings[siblings.indexOf(node) + step]) === shape(node));
}

/** The same markup with other words or, if it has none, one more class. */
function similarTo(html, node, salt) {
  const [start] = span(node);
  const [text] = textsOf(node);
  const source = sourceOf(html, node);
  const similar = text
    ? source.slice(0, span(text)[0] - start) +
      sourceOf(html, text).replace(/\w+/, `Other${salt}`) +
      source.slice(span(text)[1] - start)
    : source.replace(/^<[^\s>]+/, `$& data-variant="${salt}"`);
  return similar.replace(/\sid="([^"]*)"/g, ` id="$1-${salt}"`);
}

/** Each gives its splices, or nothing if it does not apply to that element. */
const SINGLE = {
  'insert a similar sibling before': (html, node, salt) => [
    splice(span(node)[0], span(node)[0], `${similarTo(html, node, salt)}\n`),
  ],
  wrap(_html, node) {
    if (
      /^(t[rdh]|tbody|thead|tfoot|option|caption|section)$/.test(node.tagName) ||
      !node.namespaceURI.endsWith('xhtml')
    )
      return undefined;
    const tag = /^(p|span|a|label|h\d|button|small|b)$/.test(node.parentNode.tagName) ? 'span' : 'div';
    const [start, end] = span(node);
    return [splice(start, start, `<${tag} class="wrapper">\n`), splice(end, end, `\n</${tag}>`)];
  },
  'replace the classes'(_html, node, salt) {
    const at = node.sourceCodeLocation.attrs?.class;
    return at && [splice(at.startOffset, at.endOffset, `class="fresh-${salt} look"`)];
  },
  reword(_html, node, salt) {
    const [text] = textsOf(node);
    return text && [splice(...span(text), `Quite new words ${salt}`)];
  },
  'swap with a sibling'(html, node) {
    const siblings = elementsOf(node.parentNode).filter(({ tagName }) => tagName !== 'script');
    const other = siblings[siblings.indexOf(node) + 1] ?? siblings[siblings.indexOf(node) - 1];
    return other && [splice(...span(node), sourceOf(html, other)), splice(...span(other), sourceOf(html, node), 0)];
  },
  delete: (_html, node) => [splice(...span(node), '')],
  'add lines above': (html, _node, salt) => [
    splice(html.indexOf('</head>'), html.indexOf('</head>'), `<!-- ${salt} -->\n`.repeat(7)),
  ],
};

// Not "insert a similar sibling" with "reword": both are then strangers, and nobody could say which was the target.
const PAIRS = [
  ['wrap', 'replace the classes'],
  ['wrap', 'reword'],
  ['replace the classes', 'reword'],
  ['insert a similar sibling before', 'replace the classes'],
];

export const EDITS = {
  ...SINGLE,
  'two at once'(html, node, salt) {
    const names = PAIRS[salt % PAIRS.length];
    // With no words to tell them apart, the new sibling would be more like the target than the target itself.
    if (names[0].startsWith('insert') && textsOf(node).length === 0) return undefined;
    const both = names.map((name) => SINGLE[name](html, node, salt));
    return both.includes(undefined) ? undefined : both.flat();
  },
};

/** Applies each case's splices, and gives the new text with each target's new `line:column` (null if deleted). */
export function applyEdits(html, cases) {
  const all = cases.flatMap(({ splices }) => splices).sort((a, b) => a.from - b.from || a.to - b.to);
  let edited = '';
  let copied = 0;
  const starts = new Map();
  for (const each of all) {
    edited += html.slice(copied, each.from);
    starts.set(each, edited.length);
    edited += each.text;
    copied = each.to;
  }
  edited += html.slice(copied);
  const places = cases.map(({ node, splices, edit }) => {
    if (edit === 'delete') return null;
    const [start] = span(node);
    const movedTo = splices.find(({ target }) => target !== undefined);
    const shift = all
      .filter(({ to }) => to <= start)
      .reduce((sum, { from, to, text }) => sum + text.length - (to - from), 0);
    const lines = edited.slice(0, movedTo ? starts.get(movedTo) : start + shift).split('\n');
    return `${lines.length}:${lines.at(-1).length + 1}`;
  });
  return { edited, places };
}
