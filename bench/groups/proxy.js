// What the proxy adds to a dev server, which runs in a process of its own and is the floor.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { finished } from 'node:stream/promises';
import { inScratch } from '../scratch.js';
import { inTurn, timed } from '../timing.js';

const FILE_MB = 100;
const MODULES = 1000;
const UPSTREAM = `
const page = (bytes) => Buffer.from('<!doctype html><head></head><body>' + '<p class="row"><a href="/x">A row of text</a></p>\\n'.repeat(bytes / 50));
const bodies = { '/a.js': Buffer.alloc(5000, 'a'), '/file': Buffer.alloc(${FILE_MB}e6), '/small.html': page(1e5), '/large.html': page(1e7) };
const server = require('node:http').createServer(({ url }, response) => {
  response.setHeader('content-type', url.endsWith('.html') ? 'text/html' : 'text/javascript');
  response.end(bodies[url]);
}).listen(0, '127.0.0.1', () => console.log(server.address().port));`;
/** The least that a proxy in Node can do. */
const BARE_PROXY = `
const http = require('node:http');
const [agent, port] = [new http.Agent({ keepAlive: true }), process.argv[1]];
const server = http.createServer(({ url: path, headers }, response) => {
  http.get({ host: '127.0.0.1', port, path, headers, agent }, (answer) => answer.pipe(response.writeHead(200, answer.headers)));
}).listen(0, '127.0.0.1', () => console.log(server.address().port));`;

async function startServer(project, script, ...args) {
  const server = spawn(process.execPath, ['-e', script, ...args]);
  project.onClose(() => server.kill());
  return new URL(`http://127.0.0.1:${Number(await once(server.stdout, 'data'))}/`);
}

export function measure() {
  return inScratch(async (project) => {
    // As many connections as a browser opens to one origin.
    const agent = new Agent({ keepAlive: true, maxSockets: 6 });
    project.onClose(() => agent.destroy());
    const direct = await startServer(project, UPSTREAM);
    const bare = await startServer(project, BARE_PROXY, direct.port);
    const { url } = await project.serve(direct.href);

    async function load(address) {
      const [response] = await once(get(address, { agent }), 'response');
      if (response.statusCode !== 200) throw new Error(`${address} answered ${response.statusCode}`);
      await finished(response.resume());
    }
    async function row(measure, path, count, rounds, addedMs) {
      const from = (base) => () => timed(() => Promise.all(Array.from({ length: count }, () => load(base + path))));
      const { deixis, floor, ...peers } = await inTurn(
        { deixis: from(url), floor: from(direct), 'a bare Node proxy': from(bare) },
        { rounds },
      );
      const target = `≤ floor + ${addedMs} ms`;
      return {
        measure: `Proxy: ${measure}`,
        unit: 'ms',
        deixis,
        peers,
        floor,
        target,
        met: () => deixis <= floor + addedMs,
      };
    }
    return [
      await row('a 5 kB module', 'a.js', 1, 501, 1),
      await row(`${MODULES} modules`, 'a.js', MODULES, 7, 500),
      await row('a 100 kB page', 'small.html', 1, 101, 2),
      await row('a 10 MB page', 'large.html', 1, 11, 100),
      await row(`a ${FILE_MB} MB file`, 'file', 1, 7, 250),
    ];
  });
}
