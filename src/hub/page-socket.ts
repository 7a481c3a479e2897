import type { WebSocket } from 'ws';
import { brief } from '../core/brief.ts';
import { answer, evict } from '../core/lifecycle.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { NoteRecord } from '../protocol/note.ts';
import {
  type Draft,
  type FromPage,
  fromPage,
  type HubCalls,
  type PageCalls,
  type Welcome,
} from '../protocol/page-calls.ts';
import type { Output, Rpc } from '../protocol/rpc.ts';
import type { Capture, KeptTarget } from '../protocol/target.ts';
import { validate } from '../protocol/validate.ts';
import type { Site } from '../sites/site.ts';
import { decodePicture } from '../store/picture-store.ts';
import { type Sought, soughtOf } from './check/finder.ts';
import type { Hub } from './hub.ts';
import { notePicture } from './note-pictures.ts';
import { noteCard } from './note-views.ts';
import { serveCalls } from './socket-calls.ts';
import { Tab } from './tab.ts';

/** The newest are enough for pins; the panel and the dashboard list the rest. */
const MAX_CARDS = 1000;
/** A page's own first scripts may keep it busy for long. It connects again if it is cut off. */
const HELLO_WITHIN_MS = 60_000;
const MAX_WRITES_A_MINUTE = 1200;
const WRITES = new Set<keyof FromPage>(['send', 'answer']);

type Handlers = {
  [Name in Exclude<keyof FromPage, 'hello'>]: (
    hub: Hub,
    tab: Tab,
    input: FromPage[Name],
  ) => Output<HubCalls[Name]> | Promise<Output<HubCalls[Name]>>;
};

/** A page reaches its own site's notes and no others. */
function ownNote(hub: Hub, tab: Tab, id: number): NoteRecord {
  const note = hub.notes.get(id);
  if (note.site !== tab.site.id)
    throw new DeixisError('forbidden', `Note ${id} belongs to another site.`, 'Open it there.');
  return note;
}

function targetsOf(hub: Hub, tab: Tab, draft: Draft): Promise<KeptTarget[]> {
  return Promise.all(draft.captures.map((capture) => hub.selections.resolve(capture, tab)));
}

function keysOf(captures: Capture[]): string[] {
  return captures.map(({ key }) => key);
}

const handlers: Handlers = {
  state(_hub, tab, { page, picking, human }) {
    tab.page = page;
    tab.picking = picking;
    if (human) tab.lastHumanAt = Date.now();
  },

  select(hub, tab, selection) {
    hub.selections.update(tab, selection);
    hub.evidence.anchor(tab, keysOf([selection.single ?? [], selection.multi ?? []].flat()));
  },

  async send(hub, tab, { drafts }) {
    // First, since the page takes back a note that is refused: it must then not exist here.
    const references = drafts.map(({ reference }) => reference && decodePicture(reference));
    const fresh = drafts.map(async (draft) => {
      const { key, comment, page, reference } = draft;
      const pictures = reference ? ['reference' as const] : undefined;
      return {
        key,
        comment,
        page,
        pictures,
        site: tab.site.id,
        tab: tab.id,
        targets: await targetsOf(hub, tab, draft),
      };
    });
    const notes = hub.notes.add(await Promise.all(fresh));
    // In the same turn, so that no agent has the note before its picture is there.
    for (const [index, { id }] of notes.entries()) {
      const reference = references[index];
      if (reference) hub.pictures.saveForNote(ownNote(hub, tab, id).id, 'reference', reference);
    }
    return notes.map(({ id }) => noteCard(ownNote(hub, tab, id)));
  },

  answer(hub, tab, input) {
    hub.notes.commit(answer(ownNote(hub, tab, input.id), input, Date.now()));
    return noteCard(hub.notes.get(input.id));
  },

  activity: (hub, tab, activity) => hub.journals.of(tab).add(activity),
  getPicture: (hub, tab, { id, which }) => notePicture(hub, ownNote(hub, tab, id).id, which),
  scripts: (_hub, tab) => tab.site.scripts.read().entries,
  allowsEval: (_hub, tab) => tab.site.record.allowEval,
  forbidEval: (hub, tab) => hub.sites.forbidEval(tab.site),

  evict(hub, tab, { agent }) {
    for (const note of hub.notes.held(agent)) if (note.site === tab.site.id) hub.notes.commit(evict(note, Date.now()));
  },

  openInEditor: async (hub, tab, { label }) => (await import('./editor.ts')).openInEditor(hub, tab, label),

  async prompt(hub, tab, draft) {
    const cited = (await targetsOf(hub, tab, draft)).map((kept) => hub.resolver.cite(kept));
    return brief({ ...draft, thread: [] }, cited);
  },

  async refind(hub, tab, draft) {
    const [targets, anchors] = await Promise.all([
      targetsOf(hub, tab, draft),
      hub.evidence.anchor(tab, keysOf(draft.captures)),
    ]);
    const { sightings } = await hub.finder.find(
      tab,
      targets.map((kept, at) => ({ ...kept, ...anchors[at] })),
    );
    return sightings.map(({ selector }) => selector);
  },

  async pins(hub, tab, { ids }) {
    const notes = await Promise.all(ids.map((id) => hub.evidence.anchored(ownNote(hub, tab, id))));
    const { sightings } = await hub.finder.find(
      tab,
      notes.map((note) => soughtOf(note)[0] as Sought),
    );
    return sightings.map(({ selector }) => selector);
  },
};

/** Serves one page's socket. The site has already checked its Host and Origin. */
export function connectPage(hub: Hub, site: Site, socket: WebSocket): void {
  let tab: Tab | undefined;
  const silent = setTimeout(() => socket.terminate(), HELLO_WITHIN_MS);
  let minute = { endsAt: 0, writes: 0 };

  /** Stops a script that has run away from filling the disk. The outbox sends a person's words again. */
  function countWrite(): void {
    if (Date.now() >= minute.endsAt) minute = { endsAt: Date.now() + 60_000, writes: 0 };
    if (++minute.writes > MAX_WRITES_A_MINUTE)
      throw new DeixisError(
        'too_many',
        `This tab has written ${MAX_WRITES_A_MINUTE} times in a minute.`,
        'Wait for the next.',
      );
  }

  function welcome(hello: FromPage['hello']): Welcome {
    if (hello.project !== hub.project.id) {
      throw new DeixisError(
        'conflict',
        'This address now belongs to another project.',
        'Reload the page, or serve its own project here again.',
      );
    }
    if (tab) throw new DeixisError('bad_input', 'This tab has already said hello.');
    const joined = new Tab(hello, site, socket, rpc);
    hub.tabs.add(joined);
    tab = joined;
    clearTimeout(silent);
    // It fails only if the tab leaves meanwhile.
    site.content?.tabJoined?.(joined).catch(() => {});
    const notes = hub.notes.shownOn(site.id).slice(-MAX_CARDS).map(noteCard);
    return { project: hub.project.name, listeners: hub.queue.listening(), notes };
  }

  const rpc: Rpc<PageCalls> = serveCalls<PageCalls>(socket, (name, input) => {
    if (name === 'hello') return welcome(validate(fromPage.hello, input));
    if (!tab || !Object.hasOwn(handlers, name)) throw new DeixisError('forbidden', 'A page may not send that message.');
    tab.lastActivity = Date.now();
    const known = name as keyof Handlers;
    const valid = validate(fromPage[known], input);
    if (WRITES.has(known)) countWrite();
    return handlers[known](hub, tab, valid as never);
  });
}
