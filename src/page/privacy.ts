// The gate between the DOM and everything that leaves the page. Text and attributes are read only through it.
import { isSecretName, maskClip } from '../core/mask.ts';
import { clip, squeeze } from '../core/text.ts';
import { MAX_SNIPPET_BYTES, PRIVATE_ATTRIBUTE } from '../protocol/constants.ts';
import { hostOf, isOurs, parentOf } from './tree.ts';
import { isTypedField, safeUrl, withoutTyped } from './typed.ts';

const WITHHELD = `[${PRIVATE_ATTRIBUTE}],textarea,[contenteditable]:not([contenteditable=false]),[role=textbox]`;
const CODE = /^(script|style|noscript|template)$/;
const MAX_TEXT_NODES = 2000;
const MAX_ATTRIBUTES = 40;

export const TEST_ID = /^data-(testid|test-id|test|cy|qa)$/;

/** Its content is typed or private. */
export function withholdsContent(element: Element): boolean {
  return element.matches(WITHHELD) || element.ownerDocument.designMode === 'on';
}

/** At or under an element that withholds its content. */
export function isWithheld(element: Element | null): boolean {
  return !!element && (withholdsContent(element) || !!element.closest(WITHHELD) || isWithheld(hostOf(element)));
}

/** The start of an element's text, unmasked, without typed, private or unrendered parts. */
function readableText(element: Element, max: number): string {
  let text = '';
  let budget = MAX_TEXT_NODES;
  function walk(parent: Element): void {
    for (
      let node = (parent.shadowRoot && !parent.firstChild ? parent.shadowRoot : parent).firstChild;
      node;
      node = node.nextSibling
    ) {
      if (text.length > max || budget-- < 0) return;
      if (node.nodeType === Node.TEXT_NODE)
        text += (node as Text).data
          .slice(0, max * 20)
          .replace(/\s+/g, ' ')
          .replace(text.endsWith(' ') ? /^ / : /^$/, '');
      const child = node as Element;
      if (node.nodeType !== Node.ELEMENT_NODE || isOurs(child) || CODE.test(child.localName) || withholdsContent(child))
        continue;
      const { display } = getComputedStyle(child);
      const gap = display.startsWith('inline') && child.localName !== 'br' ? '' : ' ';
      if (display === 'none') continue;
      text += gap;
      walk(child);
      text += gap;
    }
  }
  if (!isWithheld(element) && !CODE.test(element.localName)) walk(element);
  return squeeze(text);
}

export function safeText(element: Element, max: number): string {
  return maskClip(readableText(element, max + 500), max);
}

function safeValue(element: Element, name: string): string {
  const value = element.getAttribute(name) ?? '';
  if (name.startsWith('data-') && !TEST_ID.test(name)) return '';
  if (isSecretName(name) || (name === 'content' && isSecretName(element.getAttribute('name') ?? ''))) return '[secret]';
  if (/^(href|src|srcset|action|formaction|poster|ping|cite)$/.test(name)) return clip(safeUrl(value), 300);
  // A field's own attributes may mirror what it holds.
  return maskClip(
    isTypedField(element) && /^(title|aria-|ng-)/.test(name) ? withoutTyped(value) : value,
    name === 'class' ? 500 : 200,
  );
}

export function safeAttributes(element: Element): Record<string, string> {
  if (isWithheld(parentOf(element))) return {};
  // Frameworks and web components copy typed text into `value`.
  const ownsValue = /^(button|option|li|meter|progress|input)$/.test(element.localName) && !isTypedField(element);
  const isPrivate = element.hasAttribute(PRIVATE_ATTRIBUTE);
  // Not by `attributes`: a form's field of that name takes its place.
  const kept = element.getAttributeNames().filter((name) => {
    if (isPrivate) return name === 'id' || name === 'class' || name === PRIVATE_ATTRIBUTE;
    if (/^(data-deixis-at|srcdoc)$/.test(name) || (name.startsWith('data-') && isSecretName(name))) return false;
    return name.length < 100 && (ownsValue || !/(^|-)(value(now|text)?|model)$/.test(name));
  });
  return Object.fromEntries(kept.slice(0, MAX_ATTRIBUTES).map((name) => [name, safeValue(element, name)]));
}

function escapeHtml(text: string): string {
  return text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/"/g, '&quot;');
}

/** Built up to the limit, never cut down from `outerHTML`: that would cost the whole subtree. */
export function safeHtml(element: Element): string {
  let html = '';
  const whole = safeText(element, MAX_SNIPPET_BYTES * 2);
  // A secret that is split over several nodes has no shape in any one of them, but is missing from the whole.
  function textOf({ data }: Text): string {
    const text = maskClip(data.replace(/\s+/g, ' '), MAX_SNIPPET_BYTES);
    return whole.includes(text.replace(/…$/, '').trim()) ? text : '…';
  }
  function write(each: Element): void {
    const attributes = Object.entries(safeAttributes(each)).map(
      ([name, value]) => ` ${name}${value && `="${escapeHtml(value)}"`}`,
    );
    html += `<${each.localName}${attributes.join('')}>`;
    if (isWithheld(each) || CODE.test(each.localName)) html += each.firstChild ? '…' : '';
    else {
      for (let node = each.firstChild; node && html.length < MAX_SNIPPET_BYTES; node = node.nextSibling) {
        if (node.nodeType === Node.TEXT_NODE) html += escapeHtml(textOf(node as Text));
        else if (node.nodeType === Node.ELEMENT_NODE && !isOurs(node)) write(node as Element);
      }
    }
    if (!/^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/.test(each.localName))
      html += `</${each.localName}>`;
  }
  write(element);
  const { read } = new TextEncoder().encodeInto(html, new Uint8Array(MAX_SNIPPET_BYTES - 3));
  return read < html.length ? clip(html, read) : html;
}
