import { MASKED, maskClip } from '../core/mask.ts';
import { quote } from '../core/text.ts';
import { MAX_TEXT_CHARS } from '../protocol/constants.ts';
import { STAMP_ATTRIBUTE } from '../protocol/stamp.ts';
import type { Capture, Clues, Locator, Rect, Snapshot } from '../protocol/target.ts';
import { loadComponents } from './components/load.ts';
import { pageInfo } from './location.ts';
import { landmarkOf, nameOf, roleOf, twinsOf } from './naming.ts';
import { rememberPick } from './picked.ts';
import { isWithheld, safeAttributes, safeHtml, safeText } from './privacy.ts';
import { ignore, later, newKey } from './runtime.ts';
import { candidatesFor, SelectorMaker } from './selector.ts';
import { ancestorsOf, boxOf, childrenOf, isCrossOrigin, parentOf } from './tree.ts';

const MORE_CLUES_MS = 3000;

const STYLES = (
  'display position width height margin padding border borderRadius boxSizing overflow opacity zIndex color ' +
  'backgroundColor fontFamily fontSize fontWeight lineHeight textAlign flexDirection flexWrap justifyContent ' +
  'alignItems flex gap gridTemplateColumns gridTemplateRows'
).split(' ');

export function stampOf(element: Element): string | undefined {
  return element.getAttribute(STAMP_ATTRIBUTE) ?? undefined;
}

function stylesOf(element: Element): Record<string, string> {
  const computed = getComputedStyle(element) as unknown as Record<string, string>;
  return Object.fromEntries(STYLES.map((name) => [name, computed[name]?.slice(0, 200) ?? '']));
}

export function rounded({ x, y, width, height }: Rect): Rect {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

function identityOf(element: Element, maker: SelectorMaker): Snapshot['parentChain'][number] {
  const { id = '', class: classes = '' } = safeAttributes(element);
  return {
    tag: element.localName,
    id,
    classes: classes.split(/\s+/).filter(Boolean).slice(0, 100),
    selector: maker.make(element).css,
  };
}

/** Unique ones first, each group in order of how well it lasts. */
function locatorsOf(element: Element, maker: SelectorMaker, byWords: Locator[]): Locator[] {
  const own = (wanted: string): Locator[] =>
    candidatesFor(element)
      .filter(({ kind }) => kind === wanted)
      .slice(0, 2)
      .map(({ kind, css }) => ({ kind, value: css, matchCount: maker.matches(element, css).length }));
  const all = [
    ...own('testid'),
    ...own('id'),
    ...byWords,
    ...own('attribute'),
    { kind: 'css', value: maker.make(element).css, matchCount: 1 },
  ];
  return all.sort((a, b) => Number(a.matchCount > 1) - Number(b.matchCount > 1));
}

function cluesOf(element: Element, { text }: Snapshot): Clues {
  const stamp = stampOf(element);
  const ancestor = stamp ? undefined : ancestorsOf(element).find(stampOf);
  const withheld = isWithheld(element);
  return {
    stamp,
    ancestor: ancestor && { tag: ancestor.localName, stamp: stampOf(ancestor) ?? '' },
    children: (withheld ? [] : childrenOf(element))
      .slice(0, 8)
      // Where the whole has a mask's label, its children may be the pieces of a secret.
      .map((child) => ({
        tag: child.localName,
        name: text.includes('[') ? '' : nameOf(child) || safeText(child, 40),
        stamp: stampOf(child),
      })),
    // A field's own line is safe to quote; what is written inside a private region is not.
    private: isWithheld(parentOf(element)),
  };
}

export function snapshotOf(element: Element, maker = new SelectorMaker()): Snapshot {
  const { url, title } = pageInfo();
  const role = roleOf(element);
  const name = nameOf(element);
  const text = safeText(element, MAX_TEXT_CHARS);
  const words = name || (text.length <= 80 ? text : '');
  const twins = words ? twinsOf(element, name) : [element];
  const usable = words && !MASKED.test(words);
  const value = name && role ? `${role} ${quote(name, 100)}` : words;
  const locators = locatorsOf(
    element,
    maker,
    usable ? [{ kind: name ? (role ? 'role' : 'label') : 'text', value, matchCount: twins.length }] : [],
  );
  const byPosition = maker.make(element).by === 'position';
  return {
    kind: 'element',
    timestamp: Date.now(),
    ...identityOf(element, maker),
    attributes: safeAttributes(element),
    text,
    outerHTMLSnippet: safeHtml(element),
    boundingRect: rounded(boxOf(element)),
    computedStyles: stylesOf(element),
    parentChain: ancestorsOf(element)
      .slice(0, 5)
      .map((ancestor) => identityOf(ancestor, maker)),
    childrenCount: childrenOf(element).length,
    pageUrl: url,
    pageTitle: title,
    role,
    name,
    landmark: maskClip(landmarkOf(element), 300),
    locators,
    confidence: /^(testid|id|role|label|attribute)$/.test(locators[0]?.kind ?? '')
      ? 'high'
      : locators[0]?.kind === 'css' && byPosition
        ? 'low'
        : 'medium',
    crossOrigin: isCrossOrigin(element) || undefined,
    twins: twins.length > 1 ? { index: twins.indexOf(element) + 1, count: twins.length } : undefined,
  };
}

/** Everything that the hub needs to make a target of an element. */
export async function captureOf(element: Element, maker?: SelectorMaker): Promise<Capture> {
  const snapshot = snapshotOf(element, maker);
  const capture = { key: rememberPick(newKey(), element), snapshot, clues: cluesOf(element, snapshot) };
  // With the hub away or stuck this never loads, and the note goes without.
  const more = import('./origin-clues.ts')
    .then(({ originCluesOf }) => originCluesOf(element, capture.clues))
    .catch(ignore);
  const traced = loadComponents()
    .then((loaded) => loaded?.componentClues(element, capture.clues))
    .catch(ignore);
  const gathered = await Promise.race([Promise.all([more, traced]), later(MORE_CLUES_MS)]);
  Object.assign(capture.clues, ...(gathered ?? []));
  return capture;
}
