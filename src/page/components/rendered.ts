// The reverse look-up: from a place in a file to the elements that it renders.
import { STAMP_ATTRIBUTE } from '../../protocol/stamp.ts';
import { encodeStampFile } from '../../protocol/stamp-file.ts';
import type { Mark } from '../../protocol/target.ts';
import { innerRootOf, isOurs, parentOf, type Root } from '../tree.ts';
import { tracer } from './components.ts';

/** Distinct tags, which a page has far fewer of than elements. */
const MAX_MARKS = 5000;

function everyElement(root: Root = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const inner = innerRootOf(element);
    return isOurs(element) ? [] : [element, ...(inner ? everyElement(inner) : [])];
  });
}

/** For each element: where it is written, and where the components that wrote it are used. */
function marker(): (element: Element) => { own: Mark[]; uses: Mark[] } {
  const trailOf = tracer();
  return (element) => {
    const stamp = element.getAttribute(STAMP_ATTRIBUTE);
    const { written, uses } = trailOf(element);
    return { own: stamp ? [{ name: element.localName, stamp }] : written ? [written] : [], uses };
  };
}

/** The marks that may lie in a file with this name, less its extension, each as the JSON that `marked` takes back. */
export function marksIn(stem: string): string[] {
  const marksOf = marker();
  const mayBeIn = ({ stamp, at, frame, within }: Mark): boolean =>
    !!(frame ?? within) || !!(stamp?.includes(encodeStampFile(stem)) ?? at?.file.includes(stem));
  const marks = everyElement().flatMap((element) => Object.values(marksOf(element)).flat().filter(mayBeIn));
  return [...new Set(marks.map((mark) => JSON.stringify(mark)))].slice(0, MAX_MARKS);
}

/** The elements written at these marks, and the outermost ones of the components used at them. */
export function marked(wanted: string[]): Element[] {
  const marksOf = marker();
  const set = new Set(wanted);
  const hits = (marks: Mark[]): boolean => marks.some((mark) => set.has(JSON.stringify(mark)));
  const inUse = new Set<Element | null>();
  return everyElement().filter((element) => {
    const { own, uses } = marksOf(element);
    const isInner = inUse.has(parentOf(element));
    if (isInner || hits(uses)) inUse.add(element);
    return hits(own) || (inUse.has(element) && !isInner);
  });
}
