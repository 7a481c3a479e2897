import { ownPath, resources } from './resources.ts';

const FRESH = 'deixis-reload';

function importsOf(sheet: CSSStyleSheet | null): string[] {
  try {
    const rules = [...(sheet?.cssRules ?? [])].filter((rule) => rule instanceof CSSImportRule);
    return rules.flatMap(({ styleSheet }) => [ownPath(styleSheet?.href ?? null) ?? '', ...importsOf(styleSheet)]);
  } catch {
    // A sheet from another origin cannot be read, and is not one of ours.
    return [];
  }
}

/** The old sheet stays until the new one has loaded, so the page never flashes unstyled. */
function swap(link: HTMLLinkElement): void {
  const fresh = link.cloneNode() as HTMLLinkElement;
  const url = new URL(link.href);
  url.searchParams.set(FRESH, String(Date.now()));
  fresh.href = url.href;
  fresh.onload = () => link.remove();
  fresh.onerror = () => link.remove();
  replaced.add(link);
  link.after(fresh);
}

const replaced = new WeakSet<Element>();

export function refresh({ styles }: { styles?: string[] }): void {
  const links = [...document.querySelectorAll<HTMLLinkElement>('link[rel~=stylesheet i]')].filter(
    (link) => !replaced.has(link),
  );
  const changed = links.filter((link) => styles?.includes(ownPath(link.href) ?? ''));
  const linked = changed.map((link) => ownPath(link.href));
  // An imported sheet, or one in a frame or shadow root, cannot be swapped by itself.
  const inUse = [...resources().paths, ...[...document.styleSheets].flatMap(importsOf)];
  const unreachable = styles?.some((path) => !linked.includes(path) && (inUse.includes(path) || frames.length > 0));
  if (!styles || unreachable) location.reload();
  else changed.forEach(swap);
}
