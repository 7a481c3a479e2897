import type { Mark } from '../../protocol/target.ts';
import { isWithheld, safeAttributes, safeText } from '../privacy.ts';

/** For frameworks that name only a file: what tells this element from the other tags in it. */
export function markWithin(file: string, element: Element): Mark {
  const text = element.childElementCount === 0 && !isWithheld(element) ? safeText(element, 200) : undefined;
  return { name: element.localName, within: { file, attributes: safeAttributes(element), text } };
}
