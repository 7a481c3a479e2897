// From a position in served code to the position on disk. For a stack frame, where `page` is the tab:
//   await (await resolver.tracing()).maps.original(page, { url, line, column })
// The answer is in the file as it is now. It is checked against the source that the map carries; a map may carry
// none, or be a column off, so a caller that knows what should be written there (a tag, a selector) checks that too.
import { readFile, realpath } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import {
  AnyMap,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  sourceContentFor,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import type { Point } from '../protocol/artifact.ts';
import type { Position } from '../protocol/target.ts';
import { isInside } from '../store/project.ts';
import { FileFinder, type Named } from './file-finder.ts';
import type { PageReader } from './page-reader.ts';
import type { ProjectFiles } from './project-files.ts';
import type { SourceFiles } from './source-files.ts';

const MAP_COMMENT = '# sourceMappingURL=';
const HOT_UPDATE = /\.hot-update\.m?js$/;

/** A script or style sheet as the page got it. */
export interface Served {
  /** Its URL or path, if it has one. */
  name?: string;
  text: string;
  map?: TraceMap;
}

/** Lines and columns count from 1, as in a stack trace. */
export interface Frame extends Point {
  url: string;
  /** It may be from an earlier render than the last. */
  reused?: boolean;
}

export class SourceMaps {
  readonly finder: FileFinder;
  readonly #root: string;
  readonly #sources = new WeakMap<Served, Named[]>();
  readonly #scripts = new WeakMap<PageReader, Map<string, Promise<Served | undefined>>>();
  readonly #listings = new WeakMap<PageReader, Promise<string[]>>();

  constructor(files: SourceFiles, project: ProjectFiles) {
    this.finder = new FileFinder(files, project);
    this.#root = files.root;
  }

  /** Undefined for code with no map, unless it is a file of the project as it stands. Never a bundle position. */
  async original(page: PageReader, frame: Frame): Promise<Position | undefined> {
    // React replays a server component's frames under a URL of its own.
    const url = frame.url.replace(/^(?:about|rsc):\/\/React\/[^/]+\/(.*?)(?:\?\d+)?$/, '$1');
    const script = await (url.startsWith('webpack-internal:')
      ? this.#evaluated(page, { ...frame, url })
      : this.script(page, url));
    return script && this.place(page, script, frame);
  }

  /** The script at a URL, read once for each load of the page. */
  script(page: PageReader, url: string): Promise<Served | undefined> {
    return this.#once(page, url, async () => {
      const text = await this.#read(page, url, 'loaded');
      return text === undefined ? undefined : this.withMap(page, text, url, 'loaded');
    });
  }

  /** Adds the map that the text names. `base` is what a relative map URL counts from. */
  async withMap(page: PageReader, text: string, base: string, copy: 'loaded' | 'current'): Promise<Served> {
    const at = text.lastIndexOf(MAP_COMMENT);
    const link = at < 0 ? undefined : /^[^\s*"'\\]+/.exec(text.slice(at + MAP_COMMENT.length))?.[0];
    if (!link) return { name: base, text };
    try {
      const inline = link.startsWith('data:');
      const url = inline ? base : new URL(link, base).href;
      const json = inline ? decodeDataUrl(link) : await this.#read(page, url, copy);
      return { name: base, text, map: json ? AnyMap(json, url) : undefined };
    } catch {
      // A damaged map is no map.
      return { name: base, text };
    }
  }

  /** Where a point of served text is written on disk. */
  async place(page: PageReader, served: Served, point: Point): Promise<Position | undefined> {
    const { map } = served;
    if (!map) return this.placeAsServed(page, served, point);
    const needle = { line: point.line, column: point.column - 1 };
    if (!(needle.line >= 1 && needle.column >= 0)) return undefined;
    let found = originalPositionFor(map, needle);
    if (found.source === null) found = originalPositionFor(map, { ...needle, bias: LEAST_UPPER_BOUND });
    if (found.source === null) return undefined;
    const source = this.#named(served, found.source, sourceContentFor(map, found.source) ?? undefined);
    return this.finder.place(page, source, { line: found.line, column: found.column + 1 });
  }

  /** The same, in the file that is served as it stands, whatever it was made from. */
  async placeAsServed(page: PageReader, served: Served, point: Point): Promise<Position | undefined> {
    return served.name ? this.finder.place(page, this.#named(served, served.name, served.text), point) : undefined;
  }

  /** One object for each source, by which the finder knows it again. */
  #named(served: Served, name: string, content: string | undefined): Named {
    const known = this.#sources.get(served) ?? [];
    const named = known.find((each) => each.name === name && each.content === content) ?? { name, content };
    if (!known.includes(named)) this.#sources.set(served, [...known, named]);
    return named;
  }

  #once(page: PageReader, key: string, load: () => Promise<Served | undefined>): Promise<Served | undefined> {
    const known = this.#scripts.get(page) ?? new Map<string, Promise<Served | undefined>>();
    const script = known.get(key) ?? load();
    this.#scripts.set(page, known.set(key, script));
    return script;
  }

  /** A module that webpack evaluates keeps its URL through hot updates, so the newest that holds it is the one. */
  async #evaluated(page: PageReader, { url, reused }: Frame): Promise<Served | undefined> {
    const scripts = await this.#scriptsNow(page);
    for (const update of scripts.filter((each) => HOT_UPDATE.test(each)).reverse()) {
      if (!(await this.script(page, update))) return undefined;
      const module = await this.#moduleIn(page, update, url);
      // A frame of an earlier render may count in any version.
      if (module) return module.map && !reused ? module : undefined;
    }
    for (const bundle of scripts) {
      const module = await this.#moduleIn(page, bundle, url);
      if (module) return module.map && module;
    }
    return undefined;
  }

  /** The frames of one look at the page share one question to it. */
  #scriptsNow(page: PageReader): Promise<string[]> {
    const listing = this.#listings.get(page) ?? page.scripts().finally(() => this.#listings.delete(page));
    this.#listings.set(page, listing);
    return listing;
  }

  /** webpack wraps each module in an `eval` whose string ends with the module's map and then its name. */
  #moduleIn(page: PageReader, bundleUrl: string, url: string): Promise<Served | undefined> {
    return this.#once(page, `${url} in ${bundleUrl}`, async () => {
      const bundle = (await this.script(page, bundleUrl))?.text ?? '';
      const end = bundle.indexOf(`\\n//# sourceURL=${url}\\n`);
      const start = end < 0 ? -1 : bundle.lastIndexOf('\\n', end - 1);
      return start < 0 ? undefined : this.withMap(page, bundle.slice(start, end), bundleUrl, 'loaded');
    });
  }

  /** A server's compiled code is not served, but lies in the project, often in a dot folder. None of it is shown. */
  async #read(page: PageReader, url: string, copy: 'loaded' | 'current'): Promise<string | undefined> {
    if (!url.startsWith('file:')) return page.read(url, copy);
    try {
      const path = await realpath(fileURLToPath(url));
      return isInside(this.#root, path) && /\.([cm]?js|map)$/.test(path) ? await readFile(path, 'utf8') : undefined;
    } catch {
      return undefined;
    }
  }
}

function decodeDataUrl(url: string): string {
  const comma = url.indexOf(',');
  const data = url.slice(comma + 1);
  return url.slice(0, comma).endsWith(';base64') ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data);
}
