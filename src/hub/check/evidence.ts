import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { PictureKind } from '../../protocol/drive-calls.ts';
import { DeixisError } from '../../protocol/errors.ts';
import type { Baseline, NoteRecord } from '../../protocol/note.ts';
import type { KeptTarget } from '../../protocol/target.ts';
import type { Hub } from '../hub.ts';
import { attachPicture } from '../note-pictures.ts';
import type { Tab } from '../tab.ts';
import { soughtOf } from './finder.ts';
import { overriddenAt, signatureOf } from './overrides.ts';

/** Lets the page show the pin, and the agent get its brief, before the page is asked to draw. */
const PICTURE_DELAY_MS = 20;
const PICTURE_TIMEOUT_MS = 5000;

type Anchoring = Pick<KeptTarget, 'anchor' | 'look'>;

/** A tab that leaves or cannot draw costs a note its picture or its anchor, never the note. */
function tolerate(thrown: unknown): undefined {
  if (!(thrown instanceof DeixisError)) console.error(thrown);
  return undefined;
}

/** An agent that takes up its own unfinished work again, as after a lapsed claim or a question, may already have edited. */
function startsWork({ claim, baseline, thread }: NoteRecord, before: NoteRecord): boolean {
  if (!claim || claim.agent === before.claim?.agent) return false;
  const answered = thread.some(
    ({ status, at }) => (status === 'done' || status === 'dismissed') && at >= (baseline?.at ?? 0),
  );
  return !baseline || answered || claim.agent !== before.lastHolder;
}

/** A tab that shows the note's page: its own, if that still does. */
export async function tabShowing({ tabs }: Hub, note: NoteRecord): Promise<Tab | undefined> {
  // An edit may be reloading it just now.
  await tabs.choose(note.tab).catch(tolerate);
  const showing = tabs.list().filter((tab) => tab.site.id === note.site && tab.page.route === note.page.route);
  return showing.find((tab) => tab.id === note.tab) ?? showing[0];
}

/** Gathers what pins and the check rest on, always after the answer that somebody is waiting for has left. */
export class Evidence {
  readonly #hub: Hub;
  readonly #anchors = new LRUCache<string, Promise<Anchoring | undefined>>({ max: 300 });
  readonly #underWay = new Map<number, Promise<unknown>>();

  constructor(hub: Hub) {
    this.#hub = hub;
    hub.notes.on('changed', (note, before) => {
      if (!before) this.#track(note.id, this.#onSent(note));
      if (before && startsWork(note, before)) this.#track(note.id, this.#onClaimed(note));
    });
  }

  /** Called at the click, so that a draft can be placed again after a reload. */
  anchor(tab: Tab, keys: string[]): Promise<(Anchoring | undefined)[]> {
    const fresh = keys.filter((key) => !this.#anchors.has(key));
    const anchoring = fresh.length > 0 ? this.#hub.finder.anchor(tab, fresh).catch(tolerate) : undefined;
    for (const [at, key] of fresh.entries())
      this.#anchors.set(
        key,
        Promise.resolve(anchoring).then((all) => all?.[at]),
      );
    return Promise.all(keys.map((key) => this.#anchors.get(key)));
  }

  /** The note, once all that is being gathered for it is in. */
  async complete(id: number): Promise<NoteRecord> {
    await this.#underWay.get(id);
    return this.#hub.notes.get(id);
  }

  async takePicture(
    tab: Tab,
    id: number,
    which: PictureKind,
    view: { key?: string; selector?: string },
  ): Promise<void> {
    const shot = await tab.call('screenshot', { ...view, crop: true }, PICTURE_TIMEOUT_MS).catch(tolerate);
    if (shot) attachPicture(this.#hub, id, which, shot.data);
  }

  #track(id: number, work: Promise<unknown>): void {
    const all = Promise.all([this.#underWay.get(id), work.catch(tolerate)]).then(() => {
      if (this.#underWay.get(id) === all) this.#underWay.delete(id);
    });
    this.#underWay.set(id, all);
  }

  /** The note with the anchors that its tab has given, stored or not. */
  async anchored(note: NoteRecord): Promise<NoteRecord> {
    const tab = this.#hub.tabs.get(note.tab);
    if (!tab || note.targets.every(({ anchor }) => anchor)) return note;
    const found = await this.anchor(
      tab,
      note.targets.map(({ key }) => key),
    );
    return { ...note, targets: note.targets.map((kept, at) => ({ ...found[at], ...kept })) };
  }

  async #onSent(note: NoteRecord): Promise<void> {
    const { notes, finder, selections, tabs } = this.#hub;
    const { targets } = await this.anchored(note);
    await new Promise(setImmediate);
    for (const { anchor } of targets) if (anchor) finder.keep(anchor);
    notes.commitSoon({ ...notes.get(note.id), targets });
    // The note has them now.
    for (const { key } of targets) {
      this.#anchors.delete(key);
      selections.forget(key);
    }
    await sleep(PICTURE_DELAY_MS);
    const tab = tabs.get(note.tab);
    const [first] = targets;
    if (tab && first?.anchor)
      await this.takePicture(tab, note.id, 'before', first.target.kind === 'page' ? {} : { key: first.key });
  }

  async #onClaimed({ id, targets }: NoteRecord): Promise<void> {
    const hub = this.#hub;
    // Before the agent has its answer, and so before it can edit.
    const files = targets.flatMap(({ versions }) => Object.keys(versions));
    const baseline: Baseline = {
      at: Date.now(),
      versions: Object.fromEntries(files.map((file) => [file, hub.resolver.files.read(file)?.version ?? ''])),
      targets: [],
    };
    await new Promise(setImmediate);
    const note = await this.anchored(hub.notes.get(id));
    const tab = await tabShowing(hub, note);
    const seen = tab && (await hub.finder.find(tab, soughtOf(note), true).catch(tolerate));
    const selector = seen?.sightings[0]?.selector;
    // The agent may have been quicker than the page, and the person's live edits are in no file.
    const inTime = (): boolean =>
      files.every((file) => hub.resolver.files.read(file)?.version === baseline.versions[file]);
    baseline.pulse = seen?.survey.pulse;
    // A hot update that overtook this look is the agent's, and the check must not wait for another.
    if (baseline.pulse?.hotUpdates && baseline.pulse.sinceHotUpdateMs < Date.now() - baseline.at)
      baseline.pulse.hotUpdates--;
    if (seen && inTime() && !seen.survey.previewing)
      baseline.targets = seen.sightings.map(({ anchor, look }) => ({ anchor, look }));
    for (const { anchor } of baseline.targets) if (anchor) hub.finder.keep(anchor);
    const overridden = tab && selector ? await overriddenAt(hub, tab, selector).catch(tolerate) : undefined;
    if (inTime()) baseline.overridden = overridden?.map(signatureOf);
    hub.notes.commitSoon({ ...hub.notes.get(id), baseline });
    // A note that was written in a tab since closed has had no picture taken.
    if (tab && selector && inTime() && !note.targets[0]?.anchor)
      await this.takePicture(tab, id, 'before', { selector });
  }
}
