// Every operation, with everything at its usual size and at ten times that.
import { CLI, clearFeedback, firstFix, MCP, opening, REST, restart } from '../sweep/agent.js';
import * as person from '../sweep/person.js';
import { inTwoSizes, ONCE, populate, tenTimes, USUAL } from '../sweep/world.js';

export const onlyWhenNamed = true;

/** The first two come last, since they end the hub and settle every note. Jobs have the artifacts group. */
const SWEPT_APART = /^(POST \/stop|DELETE \/feedback|POST \/jobs)/;

async function assertAllSwept({ project }) {
  const routes = (await project.api('GET /')).operations.map(({ rest }) => rest);
  const missing = routes.filter((route) => !SWEPT_APART.test(route) && !REST.some(([swept]) => swept === route));
  if (missing.length > 0) console.error(`The sweep lacks ${missing.join(', ')}.`);
}

export function measure() {
  return inTwoSizes(USUAL, tenTimes(USUAL), async (compare, worlds) => {
    for (const world of worlds) await populate(world);
    await assertAllSwept(worlds[0]);
    const settled = (operation) => (world, round) => world.meter.quiet().then(() => operation(world, round));
    await compare('Overlay: page load', person.load);
    await compare('Overlay: first pick', settled(person.pick), ONCE);
    await compare('Overlay: later pick', settled(person.pick));
    await compare('Overlay: entering pick mode', settled(person.enterPicking));
    await compare('Overlay: pointer move', settled(person.hover));
    await compare('Overlay: area', settled(person.dragArea));
    await compare('Overlay: scroll with pins', settled(person.scroll));
    await compare('Overlay: panel', settled(person.openPanel));
    await compare('Overlay: send', person.send);
    for (const [way, operations] of Object.entries({ REST, MCP, CLI })) {
      for (const [name, operation] of operations) {
        for (const { meter } of worlds) await meter.quiet();
        await compare(`${way}: ${name}`, operation);
      }
    }
    await compare(
      'Dashboard: open',
      opening('POST /dashboard', (page) => page.getByText('Reword this').first()),
    );
    await compare(
      'Viewer: open',
      opening('POST /artifacts/ledger/open', (page) => page.frameLocator('iframe').locator('deixis-overlay')),
    );
    await compare('CLI: run, to its first answer', firstFix);
    await compare(`REST: ${clearFeedback[0]}`, clearFeedback[1], ONCE);
    await compare('CLI: start', restart, ONCE);
  });
}
