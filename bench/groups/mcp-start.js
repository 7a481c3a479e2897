// What an MCP server costs an agent before any work: its start, and its list of tools.
import { join } from 'node:path';
import { bundleForNode } from '../../scripts/bundle.js';
import { startMcp } from '../mcp-servers.js';
import { freePort, inScratch, REPO } from '../scratch.js';
import { inTurn } from '../timing.js';

const BARE_SERVER = `
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
const server = new Server({ name: 'bare', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools: [] }));
await server.connect(new StdioServerTransport());`;

export function measure() {
  return inScratch(async (project) => {
    const bare = join(project.scratch, 'bare.mjs');
    await bundleForNode({ stdin: { contents: BARE_SERVER, resolveDir: REPO }, outfile: bare });
    const kilobytes = {};
    const contestant =
      (name, ...flags) =>
      async () => {
        const start = performance.now();
        const { client } = await startMcp(project, name, ...flags);
        const { tools } = await client.listTools();
        const took = performance.now() - start;
        // The peers have nothing like artifacts.
        kilobytes[name] = Buffer.byteLength(JSON.stringify(tools.filter((tool) => tool.name !== 'artifact'))) / 1000;
        await client.close();
        return took;
      };
    const { deixis, floor, ...peers } = await inTurn(
      {
        deixis: contestant('deixis'),
        floor: contestant(bare),
        'agentation-mcp': contestant('agentation-mcp', '--port', String(await freePort())),
        'Playwright MCP': contestant('Playwright MCP'),
        'chrome-devtools-mcp': contestant('chrome-devtools-mcp'),
      },
      { rounds: 11, warmUp: 1 },
    );
    const withNotes = (name) => [`agentation-mcp + ${name}`, kilobytes['agentation-mcp'] + kilobytes[name]];
    return [
      {
        measure: 'tools/list for notes and page driving',
        unit: 'kB',
        deixis: kilobytes.deixis,
        peers: Object.fromEntries(['Playwright MCP', 'chrome-devtools-mcp'].map(withNotes)),
        target: '≤ 5',
        met: (row) => row.deixis <= 5,
      },
      {
        measure: 'MCP start to tools/list',
        unit: 'ms',
        deixis,
        peers,
        floor,
        target: '≤ 1.15 × floor',
        met: () => deixis <= 1.15 * floor,
        note: 'The floor is the bare SDK, bundled.',
      },
    ];
  });
}
