import { parse } from 'parse5';

/**
 * Turns static pages into an app's files: the named parts of a page become shared partials, runs of like siblings
 * become loops, and every other text comes from a data file that no search reads.
 */
export function asEjs(pages, partialTags) {
  const files = {};
  const data = [];
  const isWords = (node) =>
    node.nodeName === '#text' && node.value.trim() && !/^(script|style|textarea)$/.test(node.parentNode.tagName);
  const wordsIn = (node) => (isWords(node) ? [node] : (node.childNodes ?? []).flatMap(wordsIn));
  const shapeOf = (node) =>
    isWords(node)
      ? '#'
      : node.tagName
        ? `<${node.tagName}${JSON.stringify(node.attrs)}${node.childNodes.map(shapeOf).join('')}>`
        : '';
  let texts = 0;

  for (const [name, html] of Object.entries(pages)) {
    const source = ({ sourceCodeLocation: { startOffset, endOffset } }) => html.slice(startOffset, endOffset);
    const write = (node, row) => {
      if (isWords(node)) {
        if (row) return `<%- row[${row.indexOf(node)}] %>`;
        return texts++ % 2 ? source(node) : `<%- data[${data.push(source(node)) - 1}] %>`;
      }
      if (!node.childNodes) return source(node);
      const { startTag, endTag } = node.sourceCodeLocation ?? {};
      const [open, close] = [startTag, endTag].map((tag) => (tag ? source({ sourceCodeLocation: tag }) : ''));
      const whole = () => open + writeChildren(node, row) + close;
      if (!partialTags.includes(node.tagName)) return whole();
      const partial = `partials/${node.attrs.find((each) => each.name === 'class').value.split(' ')[0]}`;
      files[`views/${partial}.ejs`] ??= whole();
      return `<%- partial('${partial}') %>`;
    };
    const writeChildren = ({ childNodes }, row) => {
      let text = '';
      for (let at = 0; at < childNodes.length; at++) {
        const node = childNodes[at];
        const run = [node];
        for (let next = at + 1; !row && node.tagName && next < childNodes.length; next++) {
          if (!shapeOf(childNodes[next])) continue;
          if (shapeOf(childNodes[next]) !== shapeOf(node)) break;
          run.push(childNodes[next]);
          at = next;
        }
        const rows = run.length > 1 && data.push(run.map((each) => wordsIn(each).map(source))) - 1;
        text +=
          rows === false
            ? write(node, row)
            : `<% for (const row of data[${rows}]) { %>\n${write(node, wordsIn(node))}\n<% } %>`;
      }
      return text;
    };
    files[`views/${name}.ejs`] = write(parse(html, { sourceCodeLocationInfo: true }));
  }
  return { ...files, '.data.json': JSON.stringify(data) };
}
