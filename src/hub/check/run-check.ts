import { setTimeout as sleep } from 'node:timers/promises';
import { DeixisError, hasCode } from '../../protocol/errors.ts';
import type { Check, NoteRecord } from '../../protocol/note.ts';
import type { Hub } from '../hub.ts';
import { formatConsoleLine, formatFailure } from '../operations/logs.ts';
import type { Tab } from '../tab.ts';
import { tabShowing } from './evidence.ts';
import { soughtOf } from './finder.ts';
import { outcomeOf } from './outcome.ts';
import { overriddenAt, overriddenEdit } from './overrides.ts';
import { bringUpToDate, type Settled } from './settle.ts';

const MAX_CHANGES = 12;
const MAX_ERRORS = 5;
/** An app may still be fetching what it shows, so an absent target is looked for again. */
const LOOKS_FOR_ABSENT = 4;
const LOOK_AGAIN_MS = 250;
const MAX_TRIES = 2;

/** The files that the note names and that have been edited since the claim. */
function editedFiles({ resolver }: Hub, note: NoteRecord): string[] {
  const versions = note.baseline?.versions ?? Object.assign({}, ...note.targets.map((kept) => kept.versions));
  return Object.keys(versions).filter((file) => resolver.files.read(file)?.version !== versions[file]);
}

/** The note's own files decide, if any was edited: a later edit to a test or a README brings the page nothing. */
async function editedSince(hub: Hub, note: NoteRecord, time: number): Promise<boolean> {
  const edited = editedFiles(hub, note);
  if (edited.length > 0) return edited.some((file) => hub.resolver.files.editedSince(file, time));
  return (await hub.resolver.tracing()).project.anyEditedSince(time);
}

/** Errors and failed requests since the claim that the page did not have before it. */
async function newErrors(hub: Hub, tab: Tab, since: number): Promise<string[]> {
  const journal = await hub.journals.current(tab);
  const all = [
    ...journal.console
      .read()
      .entries.filter(({ type }) => type === 'error')
      .map((line) => ({ at: line.timestamp, text: formatConsoleLine(line) })),
    ...journal.network.read().entries.map((request) => ({ at: request.timestamp, text: formatFailure(request) })),
  ];
  // Line numbers and cache-busting stamps move with any edit. A status, at the end, tells failures apart.
  const kindOf = (text: string): string => text.replace(/ at .*/, '').replace(/(" \d{3}$)|\d+/g, '$1');
  const known = new Set(all.filter(({ at }) => at < since).map(({ text }) => kindOf(text)));
  return [...new Set(all.filter(({ text }) => !known.has(kindOf(text))).map(({ text }) => text))].slice(0, MAX_ERRORS);
}

function whyUnchanged(edited: string[]): string {
  if (edited.length === 0) return 'No file that the note names has been edited.';
  return `${edited.join(', ')} changed, but the target did not: the edit may be to another element.`;
}

/**
 * With no edit anywhere, a difference comes from the page's own life: a clock, a click, or a reload that undid a click.
 * One that only a fresh load brought, to a page that nobody had touched, is the server's.
 */
async function changedByItself(hub: Hub, { baseline }: NoteRecord, { tab, pulse }: Settled): Promise<boolean> {
  if (!baseline?.pulse) return false;
  const reloaded = pulse.load !== baseline.pulse.load;
  const touched = hub.journals
    .of(tab)
    .events.read()
    .entries.some(({ type }) => type === 'click' || type === 'input');
  if (reloaded ? !touched : pulse.hotUpdates > baseline.pulse.hotUpdates) return false;
  return !(await (await hub.resolver.tracing()).project.anyEditedSince(baseline.at));
}

async function compare(hub: Hub, note: NoteRecord, ready: Settled): Promise<Omit<Check, 'errors'>> {
  const { tab } = ready;
  const sought = soughtOf(note);
  const edited = editedFiles(hub, note);
  let { sightings } = await hub.finder.find(tab, sought, true);
  for (let looks = 1; looks < LOOKS_FOR_ABSENT && sightings.some(({ state }) => state !== 'found'); looks++) {
    await sleep(LOOK_AGAIN_MS);
    ({ sightings } = await hub.finder.find(tab, sought, true));
  }
  const selector = sightings[0]?.selector;
  if (selector)
    await hub.evidence.takePicture(tab, note.id, 'after', note.targets[0]?.target.kind === 'page' ? {} : { selector });
  const outcomes = await Promise.all(
    sightings.map((sighting, at) => outcomeOf({ hub, tab, note, edited }, at, sighting)),
  );
  const changes = outcomes.flatMap((outcome, at) => {
    const which = outcomes.length > 1 ? `target ${at + 1}: ` : '';
    return 'changes' in outcome ? outcome.changes.map((change) => ({ ...change, what: which + change.what })) : [];
  });
  const unmoved = outcomes.filter((outcome) => !('changes' in outcome) || outcome.changes.length === 0).length;
  const partly = unmoved > 0 ? `${unmoved} of ${outcomes.length} targets show no change.` : undefined;
  const shown = changes.slice(0, MAX_CHANGES);
  if (changes.length > 0 && edited.length === 0 && (await changedByItself(hub, note, ready)))
    return { verdict: 'unknown', reason: 'It differs, but no file of the project was edited.', changes: shown };
  if (changes.length > 0) return { verdict: 'changed', reason: partly, changes: shown };
  const unsure = outcomes.find((outcome) => 'unsure' in outcome)?.unsure;
  if (unsure) return { verdict: 'unknown', reason: unsure, changes };
  const overriding =
    selector && note.baseline && overriddenEdit(hub, await overriddenAt(hub, tab, selector), note.baseline);
  return { verdict: 'unchanged', reason: overriding || whyUnchanged(edited), changes };
}

function unknown(reason: string, errors: string[] = []): Check {
  return { verdict: 'unknown', reason, changes: [], errors };
}

async function checkOnce(hub: Hub, note: NoteRecord): Promise<Check> {
  const showing = await tabShowing(hub, note);
  if (!showing) return unknown("No tab is on the note's page.");
  const atClaim = showing.id === note.tab || !hub.tabs.get(note.tab) ? note.baseline?.pulse : undefined;
  const ready = await bringUpToDate(hub, showing, {
    pulse: atClaim,
    editedSince: (time) => editedSince(hub, note, time),
  });
  if ('unsure' in ready) return unknown(ready.unsure);
  const { tab, pulse } = ready;
  const errors = (): Promise<string[]> => newErrors(hub, tab, note.baseline?.at ?? note.createdAt);
  if (pulse.route !== note.page.route) return unknown("The tab has left the note's page.", await errors());
  if (pulse.status >= 400 && pulse.status !== atClaim?.status)
    return unknown(`The page now answers ${pulse.status}.`, [`The page answers ${pulse.status}`, ...(await errors())]);
  return { ...(await compare(hub, note, ready)), errors: await errors() };
}

/** What changed in the page between the claim and now. It is evidence, so when in doubt it says `unknown`. */
export async function runCheck(hub: Hub, id: number): Promise<Check> {
  const note = await hub.evidence.complete(id);
  for (let tries = 1; ; tries++) {
    try {
      return await checkOnce(hub, note);
    } catch (thrown) {
      if (!(thrown instanceof DeixisError)) throw thrown;
      // A dev server may reload a page that had already gone quiet.
      if (tries === MAX_TRIES || !hasCode(thrown, 'disconnected')) return unknown(thrown.message);
    }
  }
}
