// What the Vite plugin adds to a dev server: to its start, and to each module that it stamps.
import { join } from 'node:path';
import { transformCode } from '@code-inspector/core';
import { createServer } from 'vite';
import { inScratch } from '../scratch.js';
import { inTurn, median } from '../timing.js';
import { APP, DEIXIS_PLUGIN, SECTIONS, startVite, writeApp } from '../vite-app.js';

const fifth = { target: '≤ ⅕', met: ({ deixis, best }) => deixis <= best / 5 };

async function starts(project) {
  const served = { none: [], deixis: [], 'code-inspector': [] };
  const contestant = (tool) => async () => {
    const { url, startedAt, stop } = await startVite(project, tool);
    const ready = performance.now() - startedAt;
    for (const path of ['', 'src/main.tsx', 'src/app.tsx']) await (await fetch(url + path)).text();
    served[tool].push(performance.now() - startedAt);
    await stop();
    // So that each start has to start a hub too.
    if (tool === 'deixis') await project.cli(['stop']);
    return ready;
  };
  const tools = Object.keys(served);
  const ready = await inTurn(Object.fromEntries(tools.map((tool) => [tool, contestant(tool)])), {
    rounds: 7,
    warmUp: 1,
  });
  const row = (measure, times, note) => ({
    measure,
    unit: 'ms',
    deixis: times.deixis - times.none,
    peers: { 'code-inspector': times['code-inspector'] - times.none },
    ...fifth,
    note: `${note} Vite alone takes ${Math.round(times.none)} ms.`,
  });
  return [
    row("Added to Vite's start", ready, 'Until it prints its URL.'),
    row(
      "Added to Vite's first page",
      Object.fromEntries(tools.map((tool) => [tool, median(served[tool])])),
      'Until the page and two modules are served, with no hub running before.',
    ),
  ];
}

async function stamping(project) {
  const before = { ...process.env };
  Object.assign(process.env, project.env);
  const [plugin] = (await import(DEIXIS_PLUGIN)).default();
  const server = { middlewareMode: true, ws: false, watch: null };
  const optimizeDeps = { noDiscovery: true };
  const vite = await createServer({ root: project.root, configFile: false, plugins: [plugin], server, optimizeDeps });
  project.onClose(async () => {
    await vite.close();
    process.env = before;
  });
  const filePath = join(project.root, 'src/app.tsx');
  let edits = 0;
  const contestant = (stamp) => async () => {
    // A fresh edit each time, so that no cache can answer.
    const content = `${APP}// ${edits++}\n`;
    project.write({ 'src/app.tsx': content });
    const start = performance.now();
    const stamped = await stamp(content);
    const took = performance.now() - start;
    if (stamped.split(/data-(?:deixis|insp-path)/).length < SECTIONS * 4) throw new Error('It was not stamped.');
    return took;
  };
  const { deixis, ...peers } = await inTurn(
    {
      deixis: contestant(async (content) => (await plugin.transform.handler(content, filePath)).code),
      'code-inspector': contestant((content) => transformCode({ content, filePath, fileType: 'jsx', escapeTags: [] })),
    },
    { rounds: 41, warmUp: 10 },
  );
  const note = `${APP.split('\n').length} lines. Ours is the whole transform hook, with its source map; theirs is the core function, with none.`;
  return { measure: 'Stamping 300 lines of TSX', unit: 'ms', deixis, peers, ...fifth, note };
}

export function measure() {
  return inScratch(async (project) => {
    writeApp(project);
    return [...(await starts(project)), await stamping(project)];
  });
}
