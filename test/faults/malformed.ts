import fc from 'fast-check';
import { expect } from 'vitest';
import { operations } from '../../src/hub/operations/index.ts';
import { fromPage } from '../../src/protocol/page-calls.ts';
import { capture, draft, hello, openSocket, PAGE, pageSocket, scriptedTab } from '../support/sockets.ts';
import { raw } from '../support/upstream.ts';

/** Given input that happens to be valid, these would stop the hub, open a port, wait or start a program. */
const WITH_EFFECTS = /^(stopHub|serve|open|stopSite|attachPlugin|watch|watchArtifact|openInEditor)$/;

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    1,
    2,
    0,
    -1,
    1.5,
    1e308,
    '1',
    '',
    ' ',
    'h1',
    'done',
    'before',
    'index.html:1',
    '../..',
    '\0',
    '\ud800',
    '%',
  ),
  fc.constantFrom('__proto__', 'constructor', 'x'.repeat(5000), true, null, [], [null], {}, { toString: 1 }, undefined),
);

function pathsIn(value) {
  const inner = value && typeof value === 'object' ? Object.entries(value) : [];
  return [[], ...inner.flatMap(([key, each]) => pathsIn(each).map((path) => [key, ...path]))];
}

function replaced(value, [key, ...rest], fresh) {
  if (key === undefined) return fresh;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replaced(value[key], rest, fresh) });
}

/** A valid message with junk in one place, which gets much further than junk alone. */
const spoiled = (valid) =>
  fc.tuple(fc.constantFrom(...pathsIn(valid)), junk).map(([path, fresh]) => replaced(valid, path, fresh));

function inputFor(name) {
  const fields = Object.keys(operations[name].input.shape);
  const input = fc.record(Object.fromEntries(fields.map((field) => [field, junk])), { requiredKeys: [] });
  return input.map((each) => (WITH_EFFECTS.test(name) ? { ...each, agent: 0 } : each));
}

function pageMessages() {
  const at = { file: 'index.html', line: 2, column: 1, loadedAt: 0 };
  const written = { name: 'h1', at, frame: { url: '/a.js', line: 1, column: 1, reused: false } };
  const ancestor = { tag: 'body', stamp: 'index.html:1:1' };
  const clues = {
    stamp: 'index.html:2:1',
    ancestor,
    written,
    uses: [written],
    children: [{ tag: 'b', name: '', written }],
  };
  const note = draft('spoiled', { captures: [capture({}, clues)] });
  const valid = {
    state: { page: PAGE, picking: false, human: true },
    select: { single: note.captures[0] },
    send: { drafts: [{ ...note, reference: '' }] },
    prompt: note,
    refind: note,
    answer: { id: 2, key: 'k', action: 'reply', message: 'm' },
    pins: { ids: [2] },
  };
  const names = Object.keys(fromPage).filter((name) => !WITH_EFFECTS.test(name) && name !== 'forbidEval');
  // Fresh keys, or the hub would answer from what it has seen.
  const keyed = (input, nonce) =>
    JSON.parse(JSON.stringify(input ?? null).replace(/"key":"[\da-f-]{36}/g, `$&${nonce}`));
  return fc.oneof(
    fc.tuple(fc.constantFrom(...names), junk),
    ...Object.entries(valid).map(([name, input]) =>
      fc.tuple(
        fc.constant(name),
        fc.tuple(spoiled(input), fc.nat()).map((pair) => keyed(...pair)),
      ),
    ),
  );
}

/** Every answer is a result or a named refusal, never an internal error; and the hub and its notes are as before. */
export async function sendMalformed(project, count) {
  const { url, pid } = await project.serve();
  const honest = await scriptedTab(project, url, { id: 'honest' });
  await honest.send('kept');
  await project.api('POST /notes/1/claim', { agent: 'keeper' });
  await honest.send('a target for junk');
  const link = await openSocket(`${project.apiBase}/link`);
  const base = new URL(project.apiBase).pathname;
  const names = Object.keys(operations);
  const call = (among) => fc.constantFrom(...among).chain((name) => fc.tuple(fc.constant(name), inputFor(name)));
  const sample = (arbitrary, share) => fc.sample(arbitrary, { seed: 1, numRuns: count * share });
  const outcomes = {};
  const internal = new Map();
  function tally({ code = 'ok', message, error }, sent) {
    outcomes[code] = (outcomes[code] ?? 0) + 1;
    if (code === 'internal') internal.set(message ?? error, JSON.stringify(sent).slice(0, 1500));
  }
  const failureOf = (calling) =>
    calling.then(
      () => ({}),
      (thrown) => thrown,
    );

  const routed = call(names.filter((name) => operations[name].rest));
  for (const [[name, input], cut] of sample(fc.tuple(routed, fc.nat(5)), 0.3)) {
    const [method, pattern] = operations[name].rest.split(' ');
    const text = (value) =>
      encodeURIComponent((typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).toWellFormed());
    const query = method === 'GET' ? Object.entries(input).map(([key, value]) => `${key}=${text(value)}`) : [];
    const path = `${pattern.replace(/:(\w+)/g, (_, key) => text(input[key]) || '%')}?${query.join('&')}`;
    const body = method === 'GET' ? '' : JSON.stringify(input).slice(0, cut ? undefined : -1);
    const answer = await raw(project.apiBase, base + path, {
      method,
      body,
      headers: { 'content-length': Buffer.byteLength(body) },
    });
    tally(answer.status === 200 ? {} : JSON.parse(answer.text), [method, path, body]);
  }
  for (const [[operation, input], as] of sample(fc.tuple(call(names), fc.constantFrom('json', 'text')), 0.25))
    tally(await failureOf(link.call('run', { ticket: 1, operation, input, as })), [operation, input]);
  for (const [name, input] of sample(pageMessages(), 0.3))
    tally(await failureOf(honest.call(name, input)), [name, input]);
  for (const input of sample(spoiled(hello(project)), 0.05)) {
    const stranger = await pageSocket(url);
    tally(await failureOf(stranger.call('hello', input)), input);
    stranger.socket.close();
  }
  // Frames that are no calls at all get no answer.
  const frames = fc.oneof(
    fc.uint8Array(),
    fc.string(),
    spoiled({ id: -1, call: 'state', failure: { code: 'x' } }).map((each) => JSON.stringify(each ?? null)),
  );
  for (const [at, frame] of sample(frames, 0.1).entries()) {
    (at % 2 ? honest : link).socket.send(frame);
    tally({ code: 'unanswered' });
  }

  expect([...internal]).toEqual([]);
  expect((await honest.send('still here')).comment).toBe('still here');
  expect(await link.call('run', { ticket: 1, operation: 'status', input: {}, as: 'json' })).toMatchObject({ pid });
  const stored = async () => (await project.api('GET /notes')).notes.map(({ id, comment }) => [id, comment]);
  const before = await stored();
  expect(before[0]).toEqual([1, 'kept']);
  expect(project.log()).toBe('');
  await project.killHub();
  await project.json(['start']);
  expect(await stored()).toEqual(before);
  return outcomes;
}
