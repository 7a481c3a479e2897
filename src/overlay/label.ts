import { components } from '../page/components/load.ts';
import { stampOf } from '../page/describe.ts';
import { ancestorsOf } from '../page/tree.ts';
import { parseStamp } from '../protocol/stamp.ts';

/** An element in the developer's words: what it is, and where it is written. */
export function labelOf(element: Element): [name: string, place: string] {
  const own = stampOf(element);
  const stamp = parseStamp(own ?? ancestorsOf(element).map(stampOf).find(Boolean));
  const plain: [string, string] = [
    element.localName,
    stamp ? `${own ? '' : 'in '}${stamp.file.split('/').at(-1)}:${stamp.line}` : '',
  ];
  return components?.componentLabel(element, plain) ?? plain;
}
