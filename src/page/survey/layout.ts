import { hash32 } from '../../core/hash.ts';
import { PIECE } from '../../protocol/survey-calls.ts';
import { withholdsContent } from '../privacy.ts';
import { isGenerated } from '../selector.ts';
import { childrenOf, innerRootOf, isOurs } from '../tree.ts';
import { isTypedField } from '../typed.ts';

/** A larger page is cut off here, and its later elements are found by their stamps alone. */
const MAX_ELEMENTS = 200_000;
const OPAQUE = /^(head|script|style|noscript|template)$/;
/** They change while the page is used, or with every build, and say nothing of which element it is. */
const VOLATILE =
  /^(style|value|open|nonce|tabindex|aria-(expanded|selected|current|hidden|value.*)|data-(deixis.*|state|v-.*|astro-.*)|_ng.*)$/;
/** Any other attribute of a field may mirror what is typed in it. */
const FIELD_IDENTITY =
  /^(id|name|type|class|placeholder|aria-label|disabled|required|readonly|(min|max)(length)?|step|pattern|autocomplete|inputmode|accept|multiple|data-testid)$/;

/** Unmasked, so only ever to be hashed. What is typed is left out even so: a short secret's hash can be reversed. */
export function identifyingAttributes(element: Element): string[] {
  const field = isTypedField(element);
  const names = element
    .getAttributeNames()
    .filter((name) => (field ? FIELD_IDENTITY.test(name) : !VOLATILE.test(name)));
  // A build gives the classes that it makes up new names each time.
  const lasting = (name: string): string | null =>
    name === 'class'
      ? [...element.classList].filter((each) => !isGenerated(each)).join(' ')
      : element.getAttribute(name);
  return names.sort().map((name) => `${name}=${lasting(name)}`);
}

/** An element and all under it, as hashed pieces; and those elements, in the same order. */
export function layoutOf(root: Element): { pieces: number[]; elements: Element[] } {
  const pieces: number[] = [];
  const elements: Element[] = [];
  const add = (kind: number, text: string): number => pieces.push(((hash32(text) << 2) | kind) >>> 0);

  function children(parent: Node): void {
    let text = '';
    const endText = (): void => {
      if (/\S/.test(text)) add(PIECE.text, text.replace(/\s+/g, ' ').trim());
      text = '';
    };
    for (let node = parent.firstChild; node && elements.length < MAX_ELEMENTS; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) text += (node as Text).data;
      if (node.nodeType !== Node.ELEMENT_NODE || isOurs(node) || OPAQUE.test((node as Element).localName)) continue;
      endText();
      visit(node as Element);
    }
    endText();
  }

  let withheld = 0;
  function visit(element: Element): void {
    elements.push(element);
    add(PIECE.open, element.localName);
    if (withheld === 0) for (const attribute of identifyingAttributes(element)) add(PIECE.attribute, attribute);
    const hides = element.firstChild && withholdsContent(element) ? 1 : 0;
    const inner = innerRootOf(element);
    withheld += hides;
    // A private region keeps its shape, so that a note on something inside it can be placed.
    if (withheld > 0) for (const child of childrenOf(element)) visit(child);
    else for (const parent of inner ? [inner, element] : [element]) children(parent);
    withheld -= hides;
    add(PIECE.close, element.localName);
  }

  visit(root);
  return { pieces, elements };
}
