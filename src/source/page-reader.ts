/** The way to what one load of a page was served. A hub's tab is one. */
export interface PageReader {
  readonly connectedAt: number;
  /**
   * A style sheet, script or source map; undefined if it cannot be had. `loaded` prefers the copy that the page
   * loaded, which is the one that its stack frames count in.
   */
  read(url: string, copy: 'loaded' | 'current'): Promise<string | undefined>;
  /** The file behind a URL, when Deixis serves it. */
  fileAt(url: string): string | undefined;
  inlineSheet(id: string): Promise<string | undefined>;
  scripts(): Promise<string[]>;
}

const STALE_AFTER_MS = 2000;

/** How old a look at the disk may be: no older than the page, which hot updates may also have changed since. */
export function freshSince(page: PageReader): number {
  return Math.max(page.connectedAt, Date.now() - STALE_AFTER_MS);
}
