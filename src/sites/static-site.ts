import { readdirSync, readFileSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { htmlEscape } from 'escape-goat';
import { LRUCache } from 'lru-cache';
import { assertOwnOrigin } from '../http/guards.ts';
import { decodePath, send, urlOf } from '../http/respond.ts';
import type { Tab } from '../hub/tab.ts';
import { DeixisError } from '../protocol/errors.ts';
import type { Pulse } from '../protocol/survey-calls.ts';
import { decode, encodingOf } from '../source/html-text.ts';
import { MAX_SOURCE_BYTES, versionOf } from '../source/source-files.ts';
import { stampHtml } from '../source/stamp-html.ts';
import { signatureFrom } from '../store/files.ts';
import { projectPath } from '../store/project.ts';
import { admissionFor, clientFilters } from './client-filters.ts';
import type { SiteContent } from './content.ts';
import { inject, loaderTag, wantsPage } from './inject.ts';
import { ServedFiles } from './live-reload.ts';
import { plainPage } from './plain-page.ts';
import { mimeType, sendFile } from './send-file.ts';
import { type Found, StaticPaths } from './static-paths.ts';
import { filterBytes } from './text-filter.ts';

interface StampedPage {
  html: Buffer;
  encoding: string;
}

/** Serves a folder or a file, stamps its pages, and refreshes tabs when what they loaded changes. */
export class StaticSite implements SiteContent {
  readonly #paths: StaticPaths;
  readonly #projectRoot: string;
  readonly #served: ServedFiles;
  readonly #reloading = new WeakSet<Tab>();
  readonly #stamped = new LRUCache<string, StampedPage>({ max: 8 });
  /** The file that each tab shows. */
  readonly #documents = new Map<Tab, string>();
  /** Files that some page has used as a part. Any other file matters only to the tabs that show it. */
  readonly #parts = new Map<string, Set<string>>();

  constructor(target: string, projectRoot: string) {
    this.#paths = new StaticPaths(target);
    this.#projectRoot = projectRoot;
    this.#served = new ServedFiles(this.#paths.root, (paths) => {
      for (const tab of this.#documents.keys()) this.#refresh(tab, paths);
    });
  }

  async request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    assertOwnOrigin(request, { required: false });
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return send(response, 405, 'text/plain', 'A static site answers only GET and HEAD.', { allow: 'GET, HEAD' });
    }
    const url = urlOf(request);
    const path = decodePath(url.pathname);
    if (!path.endsWith('/') && this.#paths.find(path).stat?.isDirectory()) {
      // One leading slash: two would send the browser to another host.
      return void response.writeHead(302, { location: `${url.pathname.replace(/^\/+/, '/')}/${url.search}` }).end();
    }
    const { path: file, stat } = this.#track(url.pathname, request.headers['sec-fetch-dest'] !== 'document');
    if (!stat) return this.#sendMissing(request, response, path);
    if (stat.isDirectory()) return this.#sendOwnPage(response, 200, `Pages in ${path}`, listing(file));
    if (!stat.isFile())
      throw new DeixisError('forbidden', 'That path is not a plain file.', 'Ask for a file or a folder.');
    if (mimeType(file) === 'text/html' && stat.size <= MAX_SOURCE_BYTES) this.#sendHtml(request, response, file, stat);
    else sendFile(request, response, file, stat);
  }

  /** A tab may outlive a hub, or join just after an edit: watch what it has loaded, and catch it up. */
  async tabJoined(tab: Tab): Promise<void> {
    const { document, paths, servedAt } = await tab.call('resources', null);
    const found = [document, ...paths].flatMap((path) => {
      try {
        return this.#track(path, path !== document);
      } catch {
        return [];
      }
    });
    this.#documents.set(tab, found[0]?.path ?? '');
    tab.closed.then(() => this.#documents.delete(tab));
    const changed = found.filter(
      ({ stat }) => stat?.isFile() && stat.ctimeMs > servedAt + 1 && stat.ctimeMs <= Date.now(),
    );
    this.#refresh(
      tab,
      changed.map(({ path }) => path),
    );
  }

  fileAt(path: string): string | undefined {
    try {
      const found = this.#paths.find(decodePath(path));
      return found.stat?.isFile() && found.stat.size <= MAX_SOURCE_BYTES ? found.path : undefined;
    } catch {
      return undefined;
    }
  }

  async read(path: string): Promise<string | undefined> {
    const file = this.fileAt(path.replace(/\?.*/, ''));
    return file && decode(await readFile(file));
  }

  refreshNow(tab: Tab, before?: Pulse): (pulse: Pulse) => boolean {
    this.#served.check();
    const stale = this.#reloading.has(tab) ? before?.load : undefined;
    return ({ load }) => load !== stale;
  }

  close(): void {
    this.#served.close();
  }

  #track(pathname: string, asPart: boolean): Found {
    const found = this.#paths.findShown(decodePath(pathname));
    if (!this.#served.add(found.path)) return found;
    // `/about` would also show an about.html.
    if (!found.stat && !asPart) this.#served.add(`${found.path}.html`);
    if (asPart) this.#parts.set(found.path, (this.#parts.get(found.path) ?? new Set<string>()).add(pathname));
    return found;
  }

  #refresh(tab: Tab, changed: string[]): void {
    const shown = this.#documents.get(tab);
    const used = changed.filter((path) => this.#parts.has(path) || [shown, `${shown}.html`].includes(path));
    if (used.length === 0) return;
    const onlyStyles = used.every((path) => mimeType(path) === 'text/css');
    if (!onlyStyles) this.#reloading.add(tab);
    tab.tell('refresh', onlyStyles ? { styles: used.flatMap((path) => [...(this.#parts.get(path) ?? [])]) } : {});
  }

  #sendHtml(request: IncomingMessage, response: ServerResponse, file: string, stat: Stats, status = 200): void {
    const key = `${file}:${signatureFrom(stat)}`;
    const page = this.#stamped.get(key) ?? this.#stamp(file);
    this.#stamped.set(key, page);
    // The header names the encoding, since stamps can push a meta charset past where browsers look for it.
    const type = `text/html; charset=${page.encoding}`;
    if (wantsPage(request))
      send(response, status, type, filterBytes(clientFilters(admissionFor(request)), page.html), {
        'cache-control': 'no-cache',
      });
    // Turbo and htmx fetch whole pages to show them, so those keep their stamps.
    else if (/^\s*<!doctype/i.test(page.html.toString('utf8', 0, 200))) send(response, status, type, page.html);
    else sendFile(request, response, file, stat);
  }

  #stamp(file: string): StampedPage {
    const bytes = readFileSync(file);
    const declared = encodingOf(bytes);
    // UTF-16 is the one encoding whose markup is not ASCII, so it is sent as UTF-8.
    const [source, encoding] = declared.startsWith('utf-16')
      ? [Buffer.from(decode(bytes)), 'utf-8']
      : [bytes, declared];
    return { html: stampHtml(source, encoding, projectPath(this.#projectRoot, file), versionOf(bytes)), encoding };
  }

  #sendMissing(request: IncomingMessage, response: ServerResponse, path: string): void {
    if (!wantsPage(request)) return send(response, 404, 'text/plain', 'Not found');
    const own = this.#paths.loneFile ? undefined : this.#paths.find('/404.html');
    if (own?.stat?.isFile()) this.#sendHtml(request, response, own.path, own.stat, 404);
    else
      this.#sendOwnPage(
        response,
        404,
        `Nothing at ${path}`,
        '<p>Check the address, or go to <a href="/">the first page</a>. This page reloads when the file appears.</p>',
      );
  }

  #sendOwnPage(response: ServerResponse, status: number, title: string, body: string): void {
    send(response, status, 'text/html; charset=utf-8', inject(Buffer.from(plainPage(title, body)), loaderTag()));
  }
}

function listing(folder: string): string {
  const links = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || mimeType(entry.name) === 'text/html'))
    .map((entry) => {
      const slash = entry.isDirectory() ? '/' : '';
      return htmlEscape`<li><a href="./${encodeURIComponent(entry.name)}${slash}">${entry.name}${slash}</a></li>`;
    });
  return links.length > 0 ? `<ul>${links.join('')}</ul>` : '<p>There are no pages here yet. Add an index.html.</p>';
}
