import { subject } from '../../core/brief.ts';
import { type Change, compareLooks } from '../../core/compare.ts';
import type { NoteRecord } from '../../protocol/note.ts';
import type { Look } from '../../protocol/survey-calls.ts';
import type { KeptTarget, Place } from '../../protocol/target.ts';
import type { Hub } from '../hub.ts';
import type { Sighting } from './finder.ts';

/** What the check can say of one target. */
type Outcome = { changes: Change[] } | { unsure: string };

/** Absence from the page proves nothing (a modal may be closed); absence from the source does. */
function wasRemovedFromSource({ resolver }: Hub, { target, versions }: KeptTarget, edited: string[]): boolean {
  const places: Place[] = [target.source ?? target.candidates ?? [], target.usedAt, target.textSource ?? []].flat();
  const deleted = (place: Place): boolean =>
    edited.includes(place.file) && !resolver.history.follow(place, versions[place.file]);
  return places.some(deleted) || (!!target.item && places.some(({ file }) => edited.includes(file)));
}

/** What had already changed between the pick and the claim, with no edit to explain it: a clock, say. */
function restlessIn({ baseline, thread }: NoteRecord, { look, versions }: KeptTarget, atClaim?: Look): string[] {
  const edited =
    thread.some(({ status }) => status === 'done') ||
    Object.keys(versions).some((file) => versions[file] !== baseline?.versions[file]);
  if (edited || !look || !atClaim || look.doubt || atClaim.doubt) return [];
  const restless = compareLooks(look, atClaim).map(({ what }) => what);
  return restless.includes('text') ? [...restless, 'size'] : restless;
}

export function outcomeOf(
  hub: Hub,
  note: NoteRecord,
  at: number,
  { state, look }: Sighting,
  edited: string[],
): Outcome {
  const kept = note.targets[at] as KeptTarget;
  const looks = [note.baseline?.targets[at]?.look, kept.look];
  const before = looks.find((each) => each && !each.doubt) ?? looks.find(Boolean);
  if (state === 'gone' && wasRemovedFromSource(hub, kept, edited))
    return { changes: [{ what: 'element', before: subject(kept.target), after: 'removed' }] };
  if (state === 'gone')
    return {
      unsure: 'The target is not in the page, though its source is still there. It may be in something that is closed.',
    };
  if (!look) return { unsure: 'Several elements could be the target now.' };
  if (!before) return { unsure: 'Nothing was seen of the target before the edit.' };
  const changes = compareLooks(before, look);
  if (changes.length === 0 && before.media !== look.media)
    return { unsure: "The window's size or colour scheme changed, so styles cannot be compared." };
  const hidden = look.size === '0×0' && before.size !== '0×0' && look.styles.display === before.styles.display;
  // Some styles read otherwise on an element that has no box.
  if (hidden && changes.every(({ what }) => what === 'size' || what in look.styles))
    return { unsure: 'The target is inside something that is closed now.' };
  const restless = restlessIn(note, kept, looks[0]);
  if (changes.length > 0 && changes.every(({ what }) => restless.includes(what)))
    return { unsure: `Its ${changes[0]?.what} differs, but was changing by itself before the edit.` };
  const doubt = before.doubt === look.doubt ? undefined : (before.doubt ?? look.doubt);
  return doubt && changes.length > 0 && edited.length === 0
    ? { unsure: `It differs, but ${doubt}, and no file that the note names was edited.` }
    : { changes };
}
