// How an artifact marks what it leaves for later. Artifacts made for Spore spell these with `spore`.
const PREFIXES = ['deixis', 'spore'];

export type ReadAttribute = (name: string) => string | null | undefined;

function marked(read: ReadAttribute, name: string): string | undefined {
  return PREFIXES.map((prefix) => read(`data-${prefix}-${name}`)).find(Boolean) ?? undefined;
}

export function hintOf(read: ReadAttribute): { target: string; request: string } | undefined {
  const [, scheme = '', linked] = /^(\w+):(.+)/.exec(read('href') ?? '') ?? [];
  const target = marked(read, 'target') ?? (PREFIXES.includes(scheme) ? linked : undefined);
  return target ? { target, request: marked(read, 'request') ?? '' } : undefined;
}

/** The attributes whose value says that an element is a hint's target. */
export const VIEW_ATTRIBUTES = ['id', ...PREFIXES.map((prefix) => `data-${prefix}-view`)];
