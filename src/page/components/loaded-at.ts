import type { Mark } from '../../protocol/target.ts';
import { boot } from '../runtime.ts';

/** The browser lists no more than this many requests, unless the page has asked it to. */
const LISTED_REQUESTS = 250;

/**
 * Makes marks of positions that a framework states without saying in which version of the file. Each gets the module
 * that the page last loaded for that file, and a time before which every edit has reached the page.
 */
export function positionMarker(): (name: string, file: string, line: number, column: number) => Mark {
  let requests: PerformanceEntry[] | undefined;
  const loads = new Map<string, { module?: string; loadedAt: number }>();
  return (name, file, line, column) => {
    requests ??= performance.getEntriesByType('resource');
    if (!loads.has(file)) {
      const ending = `/${encodeURI(file.split(/[\\/]/).slice(-2).join('/'))}`;
      const own = requests.filter(({ name }) => name.split('?')[0]?.endsWith(ending) && !/[?&]type=/.test(name));
      const update = requests.findLast(({ name }) => /\.hot-update\.m?js$/.test(name));
      const unique = new Set(own.map(({ name }) => name.split('?')[0])).size === 1;
      loads.set(file, {
        module: unique && requests.length !== LISTED_REQUESTS ? own.at(-1)?.name : undefined,
        loadedAt: update ? performance.timeOrigin + update.startTime : boot.servedAt,
      });
    }
    return { name, at: { file, line, column, loadedAt: 0, ...loads.get(file) } };
  };
}
