import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { answer, claim, evict, isSettled, reply } from '../core/lifecycle.ts';
import { DeixisError } from '../protocol/errors.ts';
import { NoteStore } from '../store/note-store.ts';
import { Notes } from './notes.ts';
import { Queue } from './queue.ts';

const allOf = (notes) => notes.inFull(notes.heads());

const PAGE = { url: '/', viewport: {} };
const step = fc.record({
  does: fc.constantFrom(...'send send watch watch watch reply reply reply write takeOver die lapse crash'.split(' ')),
  agent: fc.constantFrom('ada', 'bob', 'cy').map((name) => ({ name, bound: true })),
  pick: fc.nat(5),
  status: fc.constantFrom('progress', 'question', 'done', 'dismissed', 'release'),
  /** Whether writes that were put off get their turn before the next step. */
  rests: fc.boolean(),
});

/** The queue on a real folder. After `crash` it writes nothing more. */
function boot(folder) {
  const store = new NoteStore(folder, () => {});
  const notes = new Notes(store);
  const crash = () => Object.assign(store, { save() {} });
  return { notes, queue: new Queue(notes), crash, watches: new Map() };
}

async function play(folder, steps) {
  let hub = boot(folder);
  /** What has been acknowledged: each key's id, and each note's messages. */
  const ids = new Map();
  const said = [];
  /** Words of the person's that no agent has been handed. */
  const unseen = new Set();

  function watch(agent) {
    hub.watches.get(agent.name)?.abort();
    const cancel = new AbortController();
    hub.watches.set(agent.name, cancel);
    return hub.queue.watch(agent, 60_000, cancel.signal, (batch) => batch.length);
  }

  function observe() {
    hub.notes.on('changed', (note, before) => {
      if (note.claim && note.claim.agent !== before?.claim?.agent) {
        if (before?.claim) expect(note.barred, 'only a take-over changes the holder').toContain(before.claim.agent);
      }
    });
  }

  observe();
  for (const [at, { does, agent, pick, status, rests }] of steps.entries()) {
    const { notes } = hub;
    const note = allOf(notes)[pick % notes.heads().length];
    const actions = {
      send() {
        const keys = pick < 4 ? [`k${pick}`] : [`k${pick}a`, `k${pick}b`];
        for (const { key, id } of notes.add(keys.map((key) => ({ key, comment: key, page: PAGE, targets: [] })))) {
          expect(id).toBe(ids.get(key) ?? ids.size + 1);
          ids.set(key, id);
        }
      },
      watch: () => watch(agent).then((work) => work.notes.map(({ id }) => unseen.delete(id))),
      reply() {
        notes.commit(reply(note, agent, status, `m${at}`, 0));
        expect([undefined, agent.name]).toContain(note.claim?.agent);
        if (status !== 'progress') said.push([note.id, `m${at}`]);
      },
      write() {
        unseen.add(note.id);
        notes.commit(answer(note, { action: 'reply', key: `p${at}`, message: `m${at}` }, 0));
        said.push([note.id, `m${at}`]);
      },
      takeOver: () => unseen.delete(notes.commit(claim(note, agent, 0, true)).id),
      die() {
        hub.watches.get(agent.name)?.abort();
        notes.release(notes.held(agent.name));
      },
      lapse() {
        if (note.claim) note.claim.expiresAt = 0;
        notes.expireClaims();
      },
      crash() {
        hub.crash();
        for (const cancel of hub.watches.values()) cancel.abort();
        hub = boot(folder);
        observe();
      },
    };
    try {
      if (note || does === 'send' || does === 'watch') actions[does]();
    } catch (thrown) {
      if (!(thrown instanceof DeixisError)) throw thrown;
    }
    await (rests ? nextTurn() : Promise.resolve());

    const all = allOf(hub.notes);
    expect(all.map(({ key, id }) => [key, id])).toEqual([...ids]);
    for (const [id, message] of said) expect(hub.notes.get(id).thread.map((entry) => entry.message)).toContain(message);
    for (const id of unseen) expect(hub.notes.get(id).status).toBe('open');
    for (const each of all) expect(!!each.claim).toBe(each.status === 'claimed');
  }

  // Once every agent has gone, a new one gets each note that still needs work, once.
  for (const cancel of hub.watches.values()) cancel.abort();
  hub.notes.release(hub.notes.held());
  const due = allOf(hub.notes).filter((note) => !isSettled(note) && note.status !== 'question');
  const handed = [];
  while (handed.length < due.length) handed.push(...(await watch({ name: 'fresh', bound: true })).notes);
  expect(handed.map(({ id }) => id).sort((a, b) => a - b)).toEqual(due.map(({ id }) => id));
  hub.crash();
}

test('under random claims, replies, deaths and crashes, nothing acknowledged is lost and no note has two holders', async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'deixis-queue-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 60, size: 'max' }), (steps) =>
      play(mkdtempSync(join(scratch, 'run')), steps),
    ),
    { seed: 1, numRuns: 60 },
  );
}, 120_000);

test('a batch does not bring along a note that was taken from the agent', async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'deixis-queue-'));
  const { notes, queue, crash } = boot(scratch);
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const ada = { name: 'ada', bound: false };
  const [, second] = notes.add(['a', 'b'].map((key) => ({ key, comment: key, page: PAGE, targets: [] })));
  notes.commit(evict(claim(second, ada, 0), 0));
  crash();
  const work = await queue.watch(ada, 60_000, new AbortController().signal, (batch) => batch.length);
  expect(work.notes.map(({ id }) => id)).toEqual([1]);
});
