import { boot } from './runtime.ts';

export function ownPath(url: string | null): string | undefined {
  const parsed = url && URL.canParse(url) ? new URL(url) : undefined;
  return parsed?.origin === location.origin ? parsed.pathname : undefined;
}

export function resources(): { document: string; paths: string[]; servedAt: number } {
  const urls = [
    ...performance.getEntriesByType('resource').map(({ name }) => name),
    ...[...document.styleSheets].map(({ href }) => href),
  ];
  const loadedAs = ownPath(performance.getEntriesByType('navigation')[0]?.name ?? null) ?? location.pathname;
  return {
    document: loadedAs,
    paths: [...new Set(urls.flatMap((url) => ownPath(url) ?? []))],
    servedAt: boot.servedAt,
  };
}
