import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answer, claim, evict, gaveUp, LEASE_MS, MAX_THREAD_ENTRIES, release, reply } from './lifecycle.ts';

const [ada, bob] = ['ada', 'bob'].map((name) => ({ name, bound: false }));
const OPEN = { id: 1, status: 'open', claim: null, thread: [] };
const held = claim(OPEN, ada, 0);
const says = (note, message, key = message) => answer(note, { action: 'reply', key, message }, 0);
const withdraw = (note) => answer(note, { action: 'dismiss', key: 'd', message: '' }, 0);

test('a claim is one lease for one agent, until another takes over', () => {
  expect(held).toMatchObject({ status: 'claimed', claim: { agent: 'ada', expiresAt: LEASE_MS } });
  expect(() => claim(held, bob, 0)).toThrow('is held by ada');
  expect(() => reply(held, bob, 'done', '', 0)).toThrow('is held by ada');
  const taken = claim(held, bob, 0, true);
  expect(taken.claim.agent).toBe('bob');
  expect(() => reply(release(taken, 0), ada, 'done', '', 0)).toThrow('was taken from you');
});

test.each([
  ['progress', 'claimed'],
  ['question', 'question'],
  ['done', 'done'],
  ['dismissed', 'dismissed'],
  ['release', 'open'],
])('a reply of %s leaves it %s, also when it comes late', (status, after) => {
  for (const note of [held, release(held, 0)]) expect(reply(note, ada, status, 'words', 0).status).toBe(after);
});

test('a late reply does not undo what another agent or the person has settled', () => {
  const lapsed = release(held, 0);
  const settled = [reply(claim(lapsed, bob, 0), bob, 'done', '', 0), withdraw(lapsed), withdraw(held), evict(held, 0)];
  for (const note of settled) expect(() => reply(note, ada, 'question', 'Which?', 0)).toThrow(/^Note 1 /);
});

test("a late reply does not close another agent's question", () => {
  const asked = reply(claim(release(held, 0), bob, 0), bob, 'question', 'Which?', 0);
  expect(() => reply(asked, ada, 'done', '', 0)).toThrow('was taken from you');
  expect(reply(asked, bob, 'done', '', 0).status).toBe('done');
});

test('an eviction lasts until the person writes', () => {
  expect([evict(held, 0).evicted, says(evict(held, 0), 'like this').evicted]).toEqual([['ada'], undefined]);
});

test("the person's reply reopens it for the last holder, once however often it is sent", () => {
  const reopened = says(reply(held, ada, 'done', '', 0), 'darker');
  expect(reopened).toMatchObject({ status: 'open', claim: null, lastHolder: 'ada' });
  expect(says(reopened, 'darker')).toBe(reopened);
});

test('words that the person adds meanwhile wait for a watch, whatever the agent replies first', () => {
  const replies = fc.array(fc.constantFrom('progress', 'question', 'done', 'dismissed', 'release'));
  fc.assert(
    fc.property(replies, fc.boolean(), (statuses, cancelledWatch) => {
      let note = says(held, 'and bold');
      if (cancelledWatch) note = release(claim(note, bob, 0), 0);
      for (const status of statuses) note = reply(note, ada, status, 'words', 0);
      expect(note).toMatchObject({ status: 'open', claim: null });
      expect(reply(claim(note, ada, 0), ada, 'done', '', 0).status).toBe('done');
    }),
    { seed: 1 },
  );
});

test('an agent that gave up stays so until the person writes', () => {
  const failed = reply(held, ada, 'release', 'No login.', 0);
  expect([gaveUp(failed, 'ada'), gaveUp(failed, 'bob'), gaveUp(says(failed, 'again'), 'ada')]).toEqual([
    true,
    false,
    false,
  ]);
});

test('progress keeps its latest line only; a full thread takes no more talk, but can be closed', () => {
  const working = reply(reply(held, ada, 'progress', 'one', 0), ada, 'progress', 'two', 0);
  expect(working.thread.map(({ message }) => message)).toEqual(['two']);
  const full = { ...held, thread: Array(MAX_THREAD_ENTRIES).fill({ from: 'agent', message: '' }) };
  expect(() => says(full, 'more')).toThrow('Start a new note');
  expect(withdraw(full).status).toBe('dismissed');
  const done = reply(full, ada, 'done', '', 0);
  expect(done.status).toBe('done');
  expect(() => reply(done, ada, 'done', '', 0)).toThrow('Start a new note');
});

test('a note that is withdrawn and then reopened can go to the agent that had it', () => {
  expect(says(withdraw(held), 'after all').barred ?? []).not.toContain('ada');
});
