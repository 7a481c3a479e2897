import { connected, visit } from './browser.ts';
import { applyEdits, EDITS, hasTwinBeside, writtenElements } from './source-edits.ts';

const EDITS_AT_ONCE = 4;
const MAX_TARGET_CHARS = 3000;

/** The aligner was developed against the first of these, and is reported on the others. */
export const REFIND_PAGES = {
  tuned: [{ folder: 'node_modules/startbootstrap-sb-admin-2', file: 'index.html' }],
  unseen: [
    { folder: 'test/sites/node_modules/startbootstrap-agency/dist', file: 'index.html' },
    { folder: 'test/sites/node_modules/admin-lte', file: 'index2.html' },
    { folder: 'test/sites/node_modules/reveal.js', file: 'demo.html', query: '?print-pdf' },
  ],
};

function shuffled(items, seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state;
  };
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

const overlaps = (a, b) => a.from <= b.to && b.from <= a.to;

/** Splits the cases into rounds, in each of which no two touch the same part of the file. */
function inRounds(cases) {
  const rounds = [];
  for (const each of cases) {
    const round = rounds.find(
      (others) => others.length < EDITS_AT_ONCE && !others.some((other) => overlaps(other.reach, each.reach)),
    );
    if (round) round.push(each);
    else rounds.push([each]);
  }
  return rounds;
}

/**
 * Makes notes on `targets` visible elements, edits the source file in each way, lets the page reload, and asks where
 * each target is. Gives one row a case: `outcome` is right, wrong or missed, and `line` the same for its source line.
 *
 * A page is a `folder`'s, or `html`; `rebuild` does to it what a build would, moving nothing. Each of `rivals` gives a
 * Playwright selector for a target, and is judged on the same cases, in `rivals` of each row.
 */
export async function measureRefinding(page, project, site, { targets, seed = 1, rivals = {} }) {
  const { folder, file = 'index.html', query = '', html, rebuild = (text) => text } = site;
  if (folder) project.copy(folder);
  const original = html ?? project.read(file).replaceAll('\r\n', '\n');
  project.write({ [file]: original });
  const url = `${(await project.serve()).url}${file}${query}`;
  const ready = async () => {
    await page.waitForLoadState('load');
    if (query.includes('print-pdf')) await page.locator('.pdf-page').first().waitFor();
  };
  await visit(page, url);
  await ready();
  const stamped = (place) => `[data-deixis-at^="${file}:${place}@"]`;
  const written = writtenElements(original);
  const visible = await page.evaluate(() =>
    [...document.body.querySelectorAll('[data-deixis-at]')]
      .filter((each) => each.checkVisibility() && each.getBoundingClientRect().width > 0)
      .map((each) => /:(\d+:\d+)@/.exec(each.dataset.deixisAt)[1]),
  );
  const chosen = shuffled(visible, seed).filter((place) => {
    const node = written.get(place);
    const { startOffset, endOffset } = node.sourceCodeLocation;
    return (
      endOffset - startOffset < MAX_TARGET_CHARS &&
      !hasTwinBeside(original, node) &&
      visible.indexOf(place) === visible.lastIndexOf(place)
    );
  });

  const cases = [];
  for (const place of chosen.slice(0, targets)) {
    const { id, targets: made } = await project.api('POST /notes', { comment: 'this', selector: stamped(place) });
    const [{ confidence }] = made;
    const selectors = {};
    for (const [name, make] of Object.entries(rivals))
      selectors[name] = await make(page.locator(stamped(place)), made[0]);
    // So that its pin is not looked for after every reload as well.
    await project.api(`POST /notes/${id}/reply`, { status: 'dismissed' });
    const node = written.get(place);
    for (const [edit, make] of Object.entries(EDITS)) {
      const splices = make(original, node, id);
      const { startOffset: from, endOffset: to } = node.parentNode.sourceCodeLocation ?? node.sourceCodeLocation;
      if (splices) cases.push({ id, node, edit, splices, place, confidence, selectors, reach: { from, to } });
    }
  }

  const rows = [];
  for (const round of inRounds(shuffled(cases, seed))) {
    const { edited, places } = applyEdits(original, round);
    const reloaded = page.waitForEvent('load');
    project.write({ [file]: rebuild(edited) });
    await reloaded;
    await connected(page);
    await ready();
    for (const [index, { id, edit, place, confidence, selectors }] of round.entries()) {
      const now = places[index];
      const [{ state, selector }] = (await project.api(`GET /notes/${id}/locate`)).targets;
      const { source } = (await project.api(`GET /notes/${id}`)).targets[0];
      const [exists, isIt] = await page.evaluate(
        ([truth, found]) => [
          document.querySelectorAll(truth).length === 1,
          !!found && document.querySelector(found).matches(truth),
        ],
        [stamped(now), selector],
      );
      // The page's own scripts dropped or copied it, so there is no one right answer.
      if (now && !exists) continue;
      const judge = (answered, right) => (answered ? (right ? 'right' : 'wrong') : now ? 'missed' : 'right');
      const outcome = state === 'ambiguous' ? 'missed' : judge(state === 'found', isIt);
      const others = {};
      for (const [name, rival] of Object.entries(selectors)) {
        const matches = await page
          .locator(rival)
          .evaluateAll((all, truth) => all.map((each) => each.matches(truth)), stamped(now));
        // Several matches count as no answer, which is the kinder reading.
        others[name] = { state: ['gone', 'found'][matches.length] ?? 'ambiguous' };
        others[name].outcome = matches.length > 1 ? 'missed' : judge(matches.length === 1, matches[0]);
      }
      rows.push({
        rivals: others,
        file,
        place,
        edit,
        deleted: !now,
        confidence,
        state,
        outcome,
        line: judge(source, `${source?.line}:${source?.column}` === now),
      });
    }
  }
  return rows;
}

/** Shares, from 0 to 1. */
export function summarize(rows) {
  const share = (all, wanted) => all.filter(wanted).length / all.length;
  const kept = rows.filter(({ deleted }) => !deleted);
  return {
    cases: rows.length,
    right: share(kept, ({ outcome }) => outcome === 'right'),
    wrong: share(rows, ({ outcome }) => outcome === 'wrong'),
    gone: share(
      rows.filter(({ deleted }) => deleted),
      ({ state }) => state === 'gone',
    ),
    rightLines: share(rows, ({ line }) => line === 'right'),
    wrongLines: share(rows, ({ line }) => line === 'wrong'),
  };
}
