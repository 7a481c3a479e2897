import { subject } from '../../core/brief.ts';
import { type Change, compareLooks } from '../../core/compare.ts';
import type { NoteRecord } from '../../protocol/note.ts';
import type { Look } from '../../protocol/survey-calls.ts';
import type { KeptTarget, Place } from '../../protocol/target.ts';
import type { Hub } from '../hub.ts';
import { marksAt } from '../rendered.ts';
import type { Tab } from '../tab.ts';
import type { Sighting } from './finder.ts';

/** What the check can say of one target. */
type Outcome = { changes: Change[] } | { unsure: string };

interface Checking {
  hub: Hub;
  tab: Tab;
  note: NoteRecord;
  /** The files that the note names and that have been edited since the claim. */
  edited: string[];
}

/** Absence from the page proves nothing (a modal may be closed); absence from the source does, or from its list. */
async function wasRemoved(
  { hub: { resolver }, tab, edited }: Checking,
  { target, versions }: KeptTarget,
): Promise<boolean> {
  const follow = (place: Place): Place | undefined => resolver.history.follow(place, versions[place.file]);
  const written: Place[] = [target.source ?? target.candidates ?? [], target.usedAt].flat();
  const touched = [written, target.textSource ?? []].flat().filter(({ file }) => edited.includes(file));
  if (!touched.every(follow)) return true;
  if (!target.item || touched.length === 0) return false;
  // Its list is showing if every line that made it still makes something.
  const rendered = await Promise.all(written.map(follow).map((place) => (place ? marksAt(resolver, tab, place) : [])));
  return rendered.every((marks) => marks.length > 0);
}

/** The look from the pick, unless an edit or an earlier round of this note came between it and the claim. */
function lookAtPick({ baseline, thread }: NoteRecord, { look, versions }: KeptTarget): Look | undefined {
  const outdated =
    baseline &&
    (thread.some(({ status, at }) => status === 'done' && at < baseline.at) ||
      Object.keys(versions).some((file) => versions[file] !== baseline.versions[file]));
  return outdated ? undefined : look;
}

/** What had already changed between the pick and the claim, with no edit to explain it: a clock, say. */
function restlessIn(atClaim: Look | undefined, atPick: Look | undefined): string[] {
  if (!atPick || !atClaim || atPick.doubt || atClaim.doubt) return [];
  const restless = compareLooks(atPick, atClaim).map(({ what }) => what);
  return restless.includes('text') ? [...restless, 'size'] : restless;
}

export async function outcomeOf(checking: Checking, at: number, { state, look }: Sighting): Promise<Outcome> {
  const { note, edited } = checking;
  const kept = note.targets[at] as KeptTarget;
  const looks = [note.baseline?.targets[at]?.look, lookAtPick(note, kept)] as const;
  const before = looks.find((each) => each && !each.doubt) ?? looks.find(Boolean);
  if (state === 'gone' && (await wasRemoved(checking, kept)))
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
  const restless = restlessIn(...looks);
  if (changes.length > 0 && changes.every(({ what }) => restless.includes(what)))
    return { unsure: `Its ${changes[0]?.what} differs, but was changing by itself before the edit.` };
  const doubt = before.doubt === look.doubt ? undefined : (before.doubt ?? look.doubt);
  return doubt && changes.length > 0 && edited.length === 0
    ? { unsure: `It differs, but ${doubt}, and no file that the note names was edited.` }
    : { changes };
}
