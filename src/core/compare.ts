import type { Check } from '../protocol/note.ts';
import type { Look } from '../protocol/survey-calls.ts';
import { plural } from './plural.ts';

export type Change = Check['changes'][number];

const SHORT_CHARS = 60;

/** Long values lose the words that they start with alike, or the difference would be cut off where they are shown. */
function changeOf(what: string, before: string, after: string): Change {
  let alike = 0;
  while (alike < before.length && before[alike] === after[alike]) alike++;
  const from = Math.max(before.length, after.length) > SHORT_CHARS ? before.lastIndexOf(' ', alike - 1) + 1 : 0;
  const rest = (value: string): string => (from > 0 ? `… ${value.slice(from)}` : value);
  return { what, before: rest(before), after: rest(after) };
}

function differences(before: Record<string, string>, after: Record<string, string>, keys: Iterable<string>): Change[] {
  return [...keys]
    .filter((key) => before[key] !== after[key])
    .map((key) => changeOf(key, before[key] ?? '(none)', after[key] ?? '(none)'));
}

/** What differs between two looks of one element, the most telling first. Position is not part of a look. */
export function compareLooks(before: Look, after: Look): Change[] {
  const changes: Change[] = [];
  if (before.textHash !== after.textHash) changes.push(changeOf('text', before.text, after.text));
  if (before.attributesHash !== after.attributesHash) {
    const names = new Set([...Object.keys(before.attributes), ...Object.keys(after.attributes)]);
    const visible = differences(before.attributes, after.attributes, names);
    changes.push(...(visible.length > 0 ? visible : [{ what: 'attributes', before: '(masked)', after: '(masked)' }]));
  }
  if (before.subtreeHash !== after.subtreeHash) {
    changes.push({
      what: 'subtree',
      before: plural(before.descendants, 'element'),
      after: plural(after.descendants, 'element'),
    });
  }
  if (before.media !== after.media) return changes;
  // A property that one look leaves out was being animated.
  const steady = Object.keys(before.styles).filter((property) => property in after.styles);
  const styles = differences(before.styles, after.styles, steady);
  changes.push(...styles);
  if (before.size !== after.size) changes.push({ what: 'size', before: before.size, after: after.size });
  if (changes.length === 0 && before.innerStylesHash !== after.innerStylesHash)
    changes.push({ what: 'styles inside it', before: '', after: 'changed' });
  return changes;
}
