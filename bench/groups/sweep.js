// Every operation, with everything at its usual size and at ten times that.
import { CLI, MCP, opening, REST, restart } from '../sweep/agent.js';
import * as person from '../sweep/person.js';
import { inTwoSizes, ONCE, populate, tenTimes, USUAL } from '../sweep/world.js';

export const onlyWhenNamed = true;

/** The first ends the hub, as in `restart`; the second settles every note; jobs have the artifacts group. */
const NOT_SWEPT = /^(POST \/stop|DELETE \/feedback|POST \/jobs)/;

async function assertAllSwept({ project }) {
  const routes = (await project.api('GET /')).operations.map(({ rest }) => rest);
  const missing = routes.filter((route) => !NOT_SWEPT.test(route) && !REST.some(([swept]) => swept === route));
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
    await compare('CLI: start', restart, ONCE);
  });
}
