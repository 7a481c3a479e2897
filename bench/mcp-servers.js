// The MCP servers under test, each set up as its own documentation says, and at its fastest where it has a choice.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BROWSER, CLI, installed } from './scratch.js';

const SERVERS = {
  deixis: [CLI, 'mcp'],
  'agentation-mcp': [installed('agentation-mcp/dist/cli.js'), 'server'],
  'Playwright MCP': [
    installed('@playwright/mcp/cli.js'),
    ...['--headless', '--isolated', '--no-sandbox', '--executable-path', BROWSER.executablePath],
    ...['--viewport-size', '1280x800', '--timeout-settle', '0', '--snapshot-mode', 'none', '--codegen', 'none'],
  ],
  'chrome-devtools-mcp': [
    installed('chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js'),
    ...['--headless', '--isolated', '--executablePath', BROWSER.executablePath, '--viewport', '1280x800'],
    ...['--chromeArg=--no-sandbox', '--no-usageStatistics', '--no-performanceCrux', '--no-pageIdRouting'],
  ],
};

/** Starts a server by name, or a script by its path, with a real client. `call` throws when the tool fails. */
export async function startMcp(project, name, ...flags) {
  const args = [...(SERVERS[name] ?? [name]), ...flags];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: project.root,
    env: project.env,
    stderr: 'ignore',
  });
  const client = new Client({ name: 'bench', version: '1' });
  project.onClose(() => client.close());
  await client.connect(transport);
  const call = async (tool, input = {}) => {
    const { content, isError } = await client.callTool({ name: tool, arguments: input });
    const text = content.map((block) => block.text ?? '').join('');
    if (isError) throw new Error(`${name} ${tool}: ${text}`);
    return { text, image: content.find(({ type }) => type === 'image') };
  };
  return { client, call, pid: transport.pid };
}
