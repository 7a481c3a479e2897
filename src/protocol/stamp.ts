/** The attribute that says where an element is written: `path:line:column`, then `@version` if known. */
export const STAMP_ATTRIBUTE = 'data-deixis-at';

export interface Stamp {
  file: string;
  line: number;
  column: number;
  /** Which content of the file the position counts in, so that a stale page cannot yield a wrong line. */
  version?: string;
}

export function parseStamp(value: string | null | undefined): Stamp | undefined {
  const [, file, line, column, version] = value?.match(/^(.+):(\d+):(\d+)(?:@(\w+))?$/) ?? [];
  if (!file) return undefined;
  try {
    return { file: decodeURIComponent(file), line: Number(line), column: Number(column), version };
  } catch {
    return undefined;
  }
}
