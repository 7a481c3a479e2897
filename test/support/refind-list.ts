import { VITE } from './apps.ts';

const ITEMS = ['apple', 'pear', 'plum', 'fig', 'lime', 'date', 'kiwi', 'lemon'].map((id) => ({
  id,
  label: `One ${id}`,
}));
const PARTS = ['li', 'span', 'button'];

/** Every row's button is a twin of the others. The truth is kept on the nodes, where Deixis does not look. */
function listApp({ items = ITEMS, row = 'row', verb = 'Remove', wrap = false, above = '', keyed = true }) {
  const truth = (part) => `ref={(node) => { if (node) node.truth = id + ' ${part}'; }}`;
  const button = `<button ${truth('button')} className="remove">${verb}</button>`;
  return `${above}const ITEMS = ${JSON.stringify(items, null, 2)};

function Row({ id, label }) {
  return (
    <li ${truth('li')} className="${row}">
      <span ${truth('span')}>{label}</span>
      ${wrap ? `<div className="tools">${button}</div>` : button}
    </li>
  );
}

export function App() {
  return (
    <main data-t="main" ref={() => { window.shown = ${JSON.stringify(JSON.stringify([items, row, verb, wrap, above]))}; }}>
      <h1>Fruit</h1>
      <ul>{ITEMS.map((item, index) => <Row key={${keyed ? 'item.id' : 'index'}} {...item} />)}</ul>
    </main>
  );
}
`;
}

const fresh = { id: 'quince', label: 'One quince' };
const EDITS = {
  'insert a similar sibling before': { items: ITEMS.toSpliced(3, 0, fresh) },
  wrap: { wrap: true },
  'replace the classes': { row: 'line dense' },
  reword: { items: ITEMS.with(2, { id: 'plum', label: 'Damsons' }), verb: 'Delete' },
  'swap with a sibling': { items: ITEMS.with(4, ITEMS[5]).with(5, ITEMS[4]) },
  delete: { items: ITEMS.filter((_, at) => at % 3 !== 0) },
  'add lines above': { above: '// A comment\n'.repeat(9) },
  'two at once': { items: [fresh, ...ITEMS.toReversed()], row: 'line' },
};

/** As `measureRefinding`, for a React list that Vite updates in place. With `keyed` off, React reuses rows for others. */
export async function measureListRefinding(page, app, { keyed }) {
  const show = async (state) => {
    const shown = await page.evaluate(() => window.shown);
    app.write({ 'src/App.tsx': listApp({ ...state, keyed }) });
    await page.waitForFunction((before) => window.shown !== before, shown);
  };
  app.write({ 'src/App.tsx': listApp({ keyed }) });
  await app.start(VITE);
  await app.open(page);

  const notes = [];
  for (const [at, item] of ITEMS.entries())
    for (const part of PARTS) {
      const selector = `li:nth-child(${at + 1})${part === 'li' ? '' : ` ${part}`}`;
      const { id } = await app.api('POST /notes', { comment: 'this', selector });
      await app.api(`GET /notes/${id}/locate`);
      notes.push({ id, item, truth: `${item.id} ${part}` });
    }

  const rows = [];
  for (const [edit, state] of Object.entries(EDITS)) {
    await show(state);
    for (const { id, item, truth } of notes) {
      const deleted = !(state.items ?? ITEMS).some((each) => each.id === item.id);
      const [found] = (await app.api(`GET /notes/${id}/locate`)).targets;
      const is = found.selector && (await page.locator(found.selector).evaluate((node) => node.truth));
      const outcome = is ? (is === truth ? 'right' : 'wrong') : deleted && found.state === 'gone' ? 'right' : 'missed';
      rows.push({ place: truth, edit, deleted, state: found.state, outcome });
    }
  }
  return rows;
}
