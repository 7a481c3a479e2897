import { evaluate } from '../../scripts/bundle.js';
// What an agent does, by each way out. Each returns its cost in ms, and throws if it is refused.
import { timed } from '../timing.js';
import { ledger } from './inputs.js';

const { scriptedAgent } = await evaluate('test/support/scripted-agent.ts');

const TARGET = '#entry-7 button';
const agent = 'sweeper';

const artifactOf = ({ size }, round) => `${ledger(size.elements / 2, '')}<!-- ${round} -->`;

/** `input` may be a function of the world and the round, which is not timed. It gives the body and the path's values. */
function rest(route, input, query = '') {
  const operation = async (world, round) => {
    const fields = typeof input === 'function' ? await input(world, round) : input;
    const [method, path] = route.replace(/:(\w+)/g, (_, name) => fields[name]).split(' ');
    const body = method === 'GET' ? undefined : JSON.stringify(fields);
    return timed(async () => {
      const response = await fetch(world.project.apiBase + path + query, { method, body });
      const answer = await response.text();
      if (!response.ok) throw new Error(`${route}: ${answer}`);
    });
  };
  return [route, operation];
}

/** Claims an open note, and waits until the page has been asked about it. */
async function claimed({ project, meter }) {
  const { notes } = await project.api('POST /notes/watch', { agent, timeoutMs: 0 });
  await meter.quiet();
  return { id: notes[0].id, agent };
}

/** An answer that follows a real edit, which the check must find. */
async function fixed(world, round) {
  const note = await claimed(world);
  world.project.edit('site/ledger.css', /\.entry h2 .*|$/, `.entry h2 { color: #${100 + round + note.id} }`);
  return { ...note, status: 'done' };
}

async function asked(world, round) {
  const answer = world.project.api('POST /ask', { message: 'Which?' });
  await world.page.locator('deixis-overlay .glow').waitFor();
  return timed(() => Promise.all([answer, world.page.mouse.click(60 + round, 100)]));
}

const site = ({ project }) => ({ target: `${project.root}/site/other.html` });

export const REST = [
  ...['/', '/health', '/status', '/sessions', '/page', '/page-context'].map((path) => rest(`GET ${path}`)),
  rest('GET /dom', undefined, `?selector=${encodeURIComponent(TARGET)}`),
  rest('POST /select', { selector: '#entry-7 td' }),
  ...['/selection', '/selections', '/selection/history', '/feedback'].map((path) => rest(`GET ${path}`)),
  rest('DELETE /selections'),
  ...['GET /events', 'DELETE /events', 'GET /console', 'GET /network'].map((route) => rest(route)),
  rest('POST /eval', { js: 'return document.title' }),
  rest('POST /inject-js', { code: 'return document.title' }),
  rest('POST /inject-css', { css: '.act { color: red }' }),
  rest('DELETE /inject-css'),
  rest('POST /highlight', { selector: TARGET, ms: 50 }),
  rest('POST /notify', { message: 'Working' }),
  ['POST /ask', asked],
  rest('POST /screenshot', { type: 'viewport' }),
  rest('GET /screenshots/:name', ({ project }) => project.api('POST /screenshot', { selector: TARGET })),
  rest('GET /notes'),
  ...['', '/image', '/locate'].map((path) => rest(`GET /notes/:id${path}`, { id: 1 })),
  rest('POST /notes', ({ meter }) => meter.quiet().then(() => ({ comment: 'Move this', selector: TARGET }))),
  rest('POST /notes/watch', { agent, timeoutMs: 0 }),
  rest('POST /notes/:id/claim', (_, round) => ({ id: 50 + round, agent })),
  rest('POST /notes/:id/reply', fixed),
  rest('PUT /artifacts/:id', (world, round) => ({ id: 'ledger', html: artifactOf(world, round) })),
  rest('POST /artifacts/validate', (world, round) => ({ html: artifactOf(world, round) })),
  rest('GET /artifacts'),
  ...['', '/versions', '/versions/:version'].map((path) =>
    rest(`GET /artifacts/:id${path}`, { id: 'ledger', version: 1 }),
  ),
  rest('POST /artifacts/:id/restore', (_, round) => ({ id: 'ledger', version: 1 + (round % 2) })),
  rest('POST /artifacts/:id/open', { id: 'ledger' }),
  rest('DELETE /artifacts/:id', (_, round) => ({ id: `kept-${round}` })),
  rest('POST /dashboard'),
  rest('POST /sites', site),
  rest('DELETE /sites', (world) => world.project.api('POST /sites', site(world)).then(() => site(world))),
];

const tool = (name, input, label = name) => [label, ({ mcp }) => timed(() => mcp(name, input))];

export const MCP = [
  tool('watch', { timeoutMs: 0 }),
  tool('notes'),
  tool('reply', { status: 'progress', message: 'Working' }),
  tool('inspect', { selector: TARGET }),
  tool('inspect', { selector: 'site/index.html:17' }, 'inspect file:line'),
  tool('eval', { js: 'return document.title' }),
  tool('screenshot', { selector: TARGET }),
  tool('logs'),
  tool('show', { selector: TARGET }),
  tool('open', { target: 'site' }),
  tool('artifact', { action: 'list' }),
];

export function command(...args) {
  const operation = ({ project }) =>
    timed(async () => {
      const { code, stderr } = await project.cli(args);
      if (code !== 0) throw new Error(stderr);
    });
  return [args[0] === 'artifact' ? `artifact ${args[1]}` : args[0], operation];
}

export const CLI = [
  command('status'),
  command('doctor'),
  command('serve', 'site', '--background'),
  command('watch', '--timeout-ms', '0'),
  command('notes'),
  command('reply', '--status', 'progress', '--message', 'Working'),
  command('inspect', TARGET),
  command('eval', 'return document.title'),
  command('screenshot', TARGET),
  command('logs'),
  command('show', TARGET),
  command('artifact', 'list'),
  command('artifact', 'load', 'ledger'),
  command('artifact', 'validate', 'ledger'),
  command('artifact', 'history', 'ledger'),
  command('artifact', 'save', 'ledger', '--file', '.deixis/artifacts/ledger.html'),
  command('artifact', 'restore', 'ledger', '1'),
  command('init', 'claude'),
  command('extension'),
];

/** From the runner's start to its first answer, checked, with an agent that edits at once. */
export async function firstFix({ project }) {
  const edit = `fs.appendFileSync('site/ledger.css', '\\n.entry h2 { padding: ' + turn + 'px }'); console.log('Done.');`;
  const runner = project.spawn(['run', '--json', '--agent', scriptedAgent(project, edit).command]);
  const cost = await timed(() => runner.line().then(runner.line));
  runner.child.kill('SIGINT');
  await runner.exited;
  return cost;
}

/** It settles every note of the tab that has been read. */
export const clearFeedback = rest('DELETE /feedback', ({ project }) => project.api('GET /feedback').then(() => ({})));

export async function restart({ project }) {
  await project.cli(['stop']);
  return timed(() => project.json(['start']));
}

/** The dashboard or the viewer, from its link until `ready` is in the page. */
export function opening(route, ready) {
  return async ({ project, context }) => {
    const { url } = await project.api(route, {});
    const page = await context.newPage();
    const cost = await timed(() => page.goto(url).then(() => ready(page).waitFor({ state: 'attached' })));
    await page.close();
    return cost;
  };
}
