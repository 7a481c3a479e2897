import { DeixisError } from '../protocol/errors.ts';
import { innerRootOf, isOurs, type Root } from './tree.ts';

/** Like `querySelectorAll`; ` >>> ` steps into a shadow root or a frame. Throws on a selector that is not valid. */
export function queryAll(selector: string): Element[] {
  let roots: Root[] = [document];
  let matches: Element[] = [];
  for (const part of selector.split(' >>> ')) {
    matches = roots.flatMap((root) => [...root.querySelectorAll(part)]).filter((match) => !isOurs(match));
    roots = matches.flatMap((match) => innerRootOf(match) ?? []);
  }
  return matches;
}

function queryXPath(path: string): Element[] {
  const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index) as Node);
  const elements = nodes.map((node) =>
    node.nodeType === Node.ELEMENT_NODE ? node : ((node as Attr).ownerElement ?? node.parentElement),
  );
  return [...new Set(elements)].filter((element): element is Element => !!element && !isOurs(element));
}

/** The matches of an agent's selector. */
export function find(selector: string, type: 'css' | 'xpath' = 'css'): Element[] {
  try {
    return type === 'xpath' ? queryXPath(selector) : queryAll(selector);
  } catch {
    const help =
      type === 'xpath' ? 'Give an XPath that selects elements.' : 'Use CSS; " >>> " crosses a shadow root or a frame.';
    throw new DeixisError('bad_input', `${JSON.stringify(selector)} is not a valid selector.`, help);
  }
}

export function findOne(selector: string): Element {
  const [element] = find(selector);
  if (element) return element;
  throw new DeixisError(
    'not_found',
    `Nothing matches ${JSON.stringify(selector)}.`,
    'Check the selector with inspect.',
  );
}
