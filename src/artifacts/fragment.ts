import { parseFragment } from 'parse5';
import { errorBody } from '../protocol/errors.ts';
import { htmlTokenizer } from '../source/html-tokens.ts';
import { Refusal } from './answer.ts';
import { type Element, type Node, parserOptions } from './document.ts';

export const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const OPTIONAL_END = /^(p|li|dt|dd|option|optgroup|thead|tbody|tfoot|tr|td|th|colgroup|caption|rt|rp)$/;
const RAW_TEXT = /^(script|style|textarea|title)$/;
const CUT_SHORT = /^(eof-|non-void-html-element-start-tag-with-trailing-solidus)/;

const HOLDS_NO_TEXT = /^(head|table|thead|tbody|tfoot|tr|colgroup)$/;
const ONCE_A_DOCUMENT = /^(html|head|body|frameset)$/;

export function misplaced(): Refusal {
  return new Refusal({
    code: 'misplaced',
    message:
      'A browser would move this markup elsewhere, as it does a <div> in a <p> or a <table>. Use another target.',
  });
}

function unbalanced(cause: string): Refusal {
  return new Refusal({
    code: 'unbalanced',
    message: `A fragment ${cause}. Close each tag that you open, and no other.`,
  });
}

/** The HTML parser forgives a stray or missing end tag without a word, so tags are counted apart from it. */
function assertBalanced(html: string): void {
  const open: string[] = [];
  const closeTo = (depth: number): void => {
    const unclosed = open.splice(depth).find((name) => !OPTIONAL_END.test(name));
    if (unclosed) throw unbalanced(`leaves <${unclosed}> open`);
  };
  const tokenizer = htmlTokenizer({
    onopentagname(start, end) {
      const name = html.slice(start, end).toLowerCase();
      if (ONCE_A_DOCUMENT.test(name)) throw misplaced();
      open.push(name);
    },
    onopentagend: () => VOID.test(open.at(-1) ?? '') && open.pop(),
    onselfclosingtag: () => open.pop(),
    onclosetag(start, end) {
      const name = html.slice(start, end).toLowerCase();
      const depth = open.lastIndexOf(name);
      if (depth < 0) throw unbalanced(`has a stray </${name}>`);
      closeTo(depth + 1);
      open.pop();
    },
  });
  tokenizer.write(html);
  tokenizer.end();
  closeTo(0);
}

/** The nodes that `html` makes inside `parent`. Refuses markup that would spill over into its surroundings. */
export function readFragment(html: string, parent: Element): Node[] {
  if (!RAW_TEXT.test(parent.tagName)) assertBalanced(html);
  else if (html.toLowerCase().includes(`</${parent.tagName}`)) throw unbalanced(`has a stray </${parent.tagName}>`);
  const errors: string[] = [];
  let nodes: Node[];
  try {
    nodes = parseFragment(parent, html, {
      ...parserOptions(),
      onParseError: ({ code }) => errors.push(code),
    }).childNodes;
  } catch (thrown) {
    throw new Refusal({ code: 'too_large', message: errorBody(thrown).error });
  }
  const cut = errors.find((code) => CUT_SHORT.test(code));
  if (cut) throw unbalanced(`does not end cleanly (${cut})`);
  if (HOLDS_NO_TEXT.test(parent.tagName) && nodes.some((node) => 'value' in node && /[^\t\n\f\r ]/.test(node.value)))
    throw misplaced();
  return nodes;
}
