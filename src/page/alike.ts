import { STAMP_ATTRIBUTE } from '../protocol/stamp.ts';
import { stampOf } from './describe.ts';
import { stableClasses } from './selector.ts';
import { rootOf } from './tree.ts';

export interface Likeness {
  /** Completes "All 3 …". */
  words: string;
  elements: Element[];
}

function byClasses(element: Element): string {
  return stableClasses({ class: element.getAttribute('class') ?? '' })
    .map((name) => `.${CSS.escape(name)}`)
    .join('');
}

/** The ways in which other elements on show are like this one: written at one place, or of the same classes. */
export function likenessesOf(element: Element): Likeness[] {
  const tag = CSS.escape(element.localName);
  const stamp = stampOf(element);
  const own = byClasses(element);
  const parent = element.parentElement && byClasses(element.parentElement);
  const styled = own ? tag + own : parent && `${parent} > ${tag}`;
  const ways = [
    // Every use of a component has the stamp of the line in that component.
    ...(stamp ? [{ words: 'from this line', css: `[${STAMP_ATTRIBUTE}="${CSS.escape(stamp)}"]` }] : []),
    ...(styled ? [{ words: styled.replaceAll('\\', ''), css: styled }] : []),
  ];
  const found = ways.map(({ words, css }) => ({
    words,
    elements: [...rootOf(element).querySelectorAll(css)].filter((each) => each.checkVisibility()),
  }));
  return found.filter(
    ({ elements }, index) => elements.length > 1 && (index === 0 || elements.length !== found[0]?.elements.length),
  );
}
