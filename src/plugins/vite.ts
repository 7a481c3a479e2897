import type { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import type { UseStamp } from '../protocol/use-stamp.ts';
import type { DeixisOptions } from './options.ts';
import { Session } from './session.ts';
import { underTestRunner } from './setting.ts';
import { mayHoldTags, readOriginal } from './stamping/original.ts';
import type { Original } from './stamping/stamp-module.ts';
import { addSvelteUses } from './stamping/svelte-uses.ts';
import { withoutStyles } from './stamping/template-tags.ts';

export type { DeixisOptions };

/** The parts of Vite's dev server that are used here; they are the same from Vite 5 to 8. */
interface DevServer {
  config: { root: string };
  httpServer: EventEmitter | null;
  resolvedUrls: { local: string[] } | null;
  watcher: EventEmitter;
  close(): Promise<void>;
}

interface Transformed {
  code: string;
  map: object | null;
}

const TEMPLATE_FILE = /\.(vue|svelte)$/;

function isServing(_config: unknown, { command, mode, isPreview }: Record<string, unknown>): boolean {
  return command === 'serve' && !isPreview && mode !== 'test' && !underTestRunner();
}

/** Lets a person point at the app's pages while Vite's dev server runs. A build does not run it at all. */
export default function deixis(options: DeixisOptions = {}): { name: string }[] {
  let session: Session | undefined;
  /** What each Vue and Svelte file's stamps count in, and its uses of components. */
  const templates = new Map<string, { original: Original; uses: UseStamp[] }>();

  async function originalOf(path: string): Promise<Original | undefined> {
    const project = await session?.project;
    return project && readOriginal(project.root, path);
  }

  function configureServer(server: DevServer): void {
    // Vite makes the new server before it closes the old one, and Nuxt runs two with the same plugins.
    session?.close();
    const own = new Session(server.config.root, options);
    session = own;
    own.serve(server.httpServer);
    const { close } = server;
    server.close = () => {
      own.close();
      return close.call(server);
    };
    server.httpServer?.once('listening', () =>
      // After Vite has printed its URL, which it would otherwise do later.
      setTimeout(async () => {
        const [running, url] = [await own.start(), server.resolvedUrls?.local[0]];
        if (url) running?.link.announce(url);
      }, 20).unref(),
    );
    if (!server.httpServer) own.start();
    // An edit of the styles alone leaves the page with the stamps that it has.
    server.watcher.on('change', async (path: string) => {
      const stamped = templates.get(resolve(path));
      if (stamped) (await own.start())?.link.remember(stamped.original);
    });
  }

  async function stamp(code: string, id: string): Promise<Transformed | undefined> {
    const [path = '', query] = id.split('?');
    const isTemplate = TEMPLATE_FILE.test(path);
    // With a query, a template is one of its own blocks; any module may be asked for as data.
    if (query && (isTemplate || /(^|&)(raw|url|(shared)?worker)\b/.test(query))) return undefined;
    let original = mayHoldTags(path, code) && (await originalOf(path));
    if (!original) return undefined;
    // New stamps would turn a swap of styles into a remount, which loses the component's state.
    const earlier = templates.get(resolve(path))?.original;
    if (earlier && withoutStyles(earlier.text) === withoutStyles(original.text)) original = earlier;
    const stamped = (await import('./stamping/stamp-module.ts')).stampModule(code, original);
    if (isTemplate) templates.set(resolve(path), { original, uses: stamped?.uses ?? [] });
    return stamped && { code: stamped.code, map: stamped.map };
  }

  async function stampPage(html: string, { filename }: { filename: string }): Promise<string> {
    const original = await originalOf(filename);
    if (original?.text !== html) return html;
    const { stampHtml } = await import('../source/stamp-html.ts');
    return stampHtml(Buffer.from(html), 'utf-8', original.file, original.version).toString();
  }

  function addUses(code: string, id: string): Transformed | undefined {
    const uses = id.endsWith('.svelte') && templates.get(resolve(id))?.uses;
    return uses ? { code: addSvelteUses(code, uses), map: null } : undefined;
  }

  const plugins = [
    {
      name: 'deixis',
      enforce: 'pre',
      apply: isServing,
      config: () => ({ server: { watch: { ignored: ['**/.deixis/**'] } } }),
      configureServer,
      transform: { order: 'pre', handler: stamp },
      transformIndexHtml: { order: 'pre', handler: stampPage },
    },
    { name: 'deixis:svelte', enforce: 'post', apply: isServing, transform: addUses },
  ];
  return plugins;
}
