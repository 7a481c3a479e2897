// The resident memory of a server that has been used and then left alone.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { startMcp } from '../mcp-servers.js';
import { mebibytes } from '../memory.js';
import { freePort, inScratch, launchBrowser, until } from '../scratch.js';
import { usualPage } from '../usual-page.js';

const TABS = 3;
const NOTES = 100;
const FILES = 2000;
const REST_MS = 30_000;

async function usedHub(project) {
  project.write(usualPage());
  for (let file = 0; file < FILES; file++) project.write({ [`src/part-${file % 40}/file-${file}.js`]: `// ${file}\n` });
  const { url, pid } = await project.serve();
  const browser = await launchBrowser(project);
  for (let tab = 0; tab < TABS; tab++) await (await browser.newPage()).goto(url);
  await until(async () => (await project.api('GET /sessions')).length === TABS);
  for (let note = 0; note < NOTES; note++)
    await project.api('POST /notes', { comment: 'Make this blue', selector: `#card-${note} button` });
  return pid;
}

async function usedAgentation(project) {
  const port = await freePort();
  const { pid } = await startMcp(project, 'agentation-mcp', '--port', String(port));
  const post = async (path, body) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(`http://localhost:${port}${path}`, init);
    if (!response.ok) throw new Error(`agentation-mcp answered ${response.status}`);
    return response.json();
  };
  const { id } = await post('/sessions', { url: 'http://localhost/' });
  for (let note = 0; note < NOTES; note++) {
    const annotation = {
      comment: 'Make this blue',
      element: 'button',
      elementPath: `#card-${note} button`,
      x: 1,
      y: 1,
    };
    await post(`/sessions/${id}/annotations`, annotation);
  }
  return pid;
}

export function measure() {
  return inScratch(async (project) => {
    const bare = spawn(process.execPath, ['-e', "require('node:http').createServer().listen(0, '127.0.0.1')"]);
    project.onClose(() => bare.kill());
    const pids = [await usedHub(project), await usedAgentation(project), bare.pid];
    await sleep(REST_MS);
    const [deixis, agentation, floor] = pids.map(mebibytes);
    return [
      {
        measure: 'Hub at rest, usual size',
        unit: 'MiB',
        deixis,
        peers: { 'agentation-mcp': agentation },
        quoted: { 'ai-annotator': 61 },
        floor,
        target: '≤ 60',
        met: () => deixis <= 60,
        note: `${TABS} tabs, ${NOTES} notes and ${FILES} files, after ${REST_MS / 1000} s of rest. The floor is an idle HTTP server.`,
      },
    ];
  });
}
