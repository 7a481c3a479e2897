// A Vite and React app, and its dev server with one tool or none.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { freePort, installed, REPO } from './scratch.js';

export const DEIXIS_PLUGIN = pathToFileURL(createRequire(join(REPO, 'package.json')).resolve('deixis/vite')).href;
export const SECTIONS = 20;

const section = (_, index) => `function Section${index}({ title }: { title: string }) {
  const [open, setOpen] = useState<boolean>(true);
  return (
    <section className="card" id="section-${index}" aria-label={title}>
      <h2 className="title">{title}</h2>
      {open && (
        <p className="summary">
          Beds, paths and a shed, with <em>weekly</em> reminders.
        </p>
      )}
      <Button onClick={() => setOpen(!open)}>Save</Button>
    </section>
  );
}`;

/** About 300 lines. */
export const APP = `import { useState } from 'react';
import { Button } from './button';
${Array.from({ length: SECTIONS }, section).join('\n')}
export function App() {
  return (
    <main>
${Array.from({ length: SECTIONS }, (_, index) => `      <Section${index} title="Plan ${index}" />`).join('\n')}
    </main>
  );
}
`;

const CONFIG = `import react from '@vitejs/plugin-react';
const { TOOL, TOOL_PORT } = process.env;
const plugins = [react()];
if (TOOL === 'deixis') plugins.unshift((await import(${JSON.stringify(DEIXIS_PLUGIN)})).default());
if (TOOL === 'code-inspector') {
  // It has no option for the address of its own server, which would listen on every one.
  const { prototype } = (await import('node:net')).Server;
  const { listen } = prototype;
  prototype.listen = function (...args) {
    if (typeof args[0] === 'number' && typeof args[1] !== 'string') args.splice(1, 0, '127.0.0.1');
    return listen.apply(this, args);
  };
  const { codeInspectorPlugin } = await import('code-inspector-plugin');
  plugins.unshift(codeInspectorPlugin({ bundler: 'vite', port: Number(TOOL_PORT) }));
}
const optimizeDeps = { include: ['react-dom/client', 'agentation'] };
export default { plugins, optimizeDeps, cacheDir: '.cache/node_modules/' + TOOL };
`;

export function writeApp(project) {
  project.write({
    'package.json': '{ "type": "module" }',
    '.gitignore': 'node_modules\n.cache\n',
    'vite.config.js': CONFIG,
    'index.html':
      '<!doctype html>\n<title>Plans</title>\n<div id="app"></div>\n<script type="module" src="/src/main.tsx"></script>\n',
    'src/main.tsx': `import { createRoot } from 'react-dom/client';
import { App } from './app';
import './style.css';
const endpoint = import.meta.env.VITE_AGENTATION;
const { Agentation } = endpoint ? await import('agentation') : {};
createRoot(document.getElementById('app')).render(<><App />{endpoint && <Agentation endpoint={endpoint} />}</>);
`,
    'src/app.tsx': APP,
    'src/button.tsx':
      'export function Button(props) {\n  return <button type="button" className="button" {...props} />;\n}\n',
    'src/style.css': `main {\n  display: grid;\n  grid-template-columns: repeat(5, 1fr);\n  gap: 12px;\n  font: 14px sans-serif;\n}\n.card {\n  padding: 12px;\n  border: 1px solid #ccd;\n}\n.title {\n  font-size: 16px;\n}\n.button {\n  color: white;\n  background: teal;\n}\n`,
  });
  symlinkSync(installed(), join(project.root, 'node_modules'), 'junction');
}

/** Resolves when Vite prints its URL. */
export async function startVite(project, tool, env = {}) {
  const [port, toolPort] = [await freePort(), await freePort()];
  const args = [installed('vite/bin/vite.js'), '--host', '127.0.0.1', '--port', String(port), '--strictPort'];
  const startedAt = performance.now();
  const vite = spawn(process.execPath, args, {
    cwd: project.root,
    env: { ...project.env, TOOL: tool, TOOL_PORT: String(toolPort), NO_COLOR: '1', ...env },
  });
  const complaints = text(vite.stderr);
  const exited = once(vite, 'exit');
  // Asked to end while it scans dependencies, Vite can wait for ever.
  const stop = () => vite.kill('SIGKILL') && exited;
  project.onClose(stop);
  await new Promise((resolve, reject) => {
    vite.stdout.on('data', (output) => String(output).includes('Local:') && resolve());
    exited.then(async () => reject(new Error(`Vite exited, with ${tool}: ${await complaints}`)));
  });
  return { url: `http://127.0.0.1:${port}/`, startedAt, stop };
}
