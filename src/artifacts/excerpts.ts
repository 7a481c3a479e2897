// The parts of a stored artifact that go into a job. They come from the file, so nothing typed can be in them.
import { maskTokens } from '../core/mask.ts';
import { clip, squeeze } from '../core/text.ts';
import { PRIVATE_ATTRIBUTE } from '../protocol/constants.ts';
import { type ArtifactDocument, attributeOf, type Element, isElement, lineageOf, ownText } from './document.ts';
import { insideOf } from './splices.ts';

const MAX_OUTLINE_ENTRIES = 30;
const OUTLINED = /^(h[1-3]|header|nav|main|section|article|aside|footer|form|table|dialog)$/;

export function isPrivate(element: Element): boolean {
  return attributeOf(element, PRIVATE_ATTRIBUTE) !== undefined;
}

function shorten(source: string, max: number): string {
  const lean = source.replace(/(data:[\w/+.-]+;base64,)[\w+/=]{40,}/g, '$1…').replace(/\n\s+/g, '\n');
  return clip(maskTokens(lean.slice(0, max + 500)), max).trim();
}

export function startTagOf(document: ArtifactDocument, element: Element, max = 160): string {
  const tag = element.sourceCodeLocation?.startTag;
  if (!tag || isPrivate(element)) return `<${element.tagName}${isPrivate(element) ? ` ${PRIVATE_ATTRIBUTE}` : ''}>`;
  return shorten(document.text.slice(tag.startOffset, tag.endOffset), max);
}

/** An element as it is written, up to `max` characters, without what is private. */
export function snippetOf(document: ArtifactDocument, element: Element, max: number): string {
  const place = element.sourceCodeLocation;
  if (!place || isPrivate(element)) return `${startTagOf(document, element)}…`;
  let source = '';
  let copied = place.startOffset;
  const hide = (parent: Element): void => {
    for (const child of parent.childNodes.filter(isElement)) {
      if (source.length > max * 20) return;
      if (!isPrivate(child)) hide(child);
      else {
        source += `${document.text.slice(copied, child.sourceCodeLocation?.startOffset)}${startTagOf(document, child)}…`;
        copied = insideOf(document, child).end;
      }
    }
  };
  hide(element);
  const rest = source.length > max * 20 ? '' : document.text.slice(copied, place.endOffset);
  return shorten(source + rest, max);
}

function headingOf(element: Element): string {
  const words = (each: Element): string =>
    isPrivate(each)
      ? ''
      : each.childNodes
          .map((child) => (isElement(child) ? words(child) : 'value' in child ? child.value : ''))
          .join('');
  return /^h\d$/.test(element.tagName) ? ` ${shorten(squeeze(words(element)), 60)}` : '';
}

/** The page's parts, a line each. When not all fit: the outermost, then those nearest to `near`. */
export function outlineOf(document: ArtifactDocument, near: Element, refOf: (element: Element) => string): string {
  const offsetOf = (element: Element): number => element.sourceCodeLocation?.startOffset ?? 0;
  const distance = (element: Element): number =>
    element.parentNode === document.body && element.tagName === 'main'
      ? 0
      : Math.abs(offsetOf(element) - offsetOf(near));
  const parts = document.elements.filter(
    (element) =>
      OUTLINED.test(element.tagName) || (element.tagName === 'div' && attributeOf(element, 'id') !== undefined),
  );
  const chosen = parts
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_OUTLINE_ENTRIES)
    .filter((element) => lineageOf(element).includes(document.body) && !lineageOf(element).some(isPrivate))
    .sort((a, b) => offsetOf(a) - offsetOf(b));
  const lines = chosen.map((element) => {
    const depth = lineageOf(element).filter((each) => chosen.includes(each)).length - 1;
    const id = attributeOf(element, 'id');
    return `${' '.repeat(depth)}${refOf(element)} ${element.tagName}${id ? `#${clip(id, 40)}` : ''}${headingOf(element)}`;
  });
  return [...lines, ...(parts.length > MAX_OUTLINE_ENTRIES ? ['…'] : [])].join('\n');
}

/** All the code if it fits. If not, its start, which has the variables, and the stretches that name `words`. */
export function codeExcerpt(elements: Element[], words: string[], max: number): string {
  const code = elements.map(ownText).join('\n');
  if (code.length <= max) return shorten(code, max);
  const stretch = Math.floor(max / 8);
  const parts = [shorten(code.slice(0, max / 2), max)];
  let covered = max / 2;
  const hits = words.map((word) => code.indexOf(word, max / 2)).filter((index) => index >= 0);
  for (const hit of hits.sort((a, b) => a - b)) {
    if (hit < covered || parts.length > 4) continue;
    const from = Math.max(covered, code.lastIndexOf('\n', hit), hit - stretch / 4);
    covered = from + stretch;
    parts.push(shorten(code.slice(from, covered), stretch));
  }
  return `${parts.join('\n…\n')}\n…`;
}
