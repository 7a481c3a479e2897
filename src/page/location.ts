import { hashText } from '../core/hash.ts';
import { maskClip } from '../core/mask.ts';
import type { PageInfo } from '../protocol/note.ts';
import { safeUrl } from './typed.ts';

/** `#/users` and `#!users` are routes; a plain `#anchor` is the same page. */
export function currentRoute(): string {
  const { pathname, search, hash } = location;
  return hashText(
    pathname.replace(/index\.html?$/, '') +
      search.replace(/[?&]deixis_key=\w+/, '') +
      (/^#(!|.*\/)./.test(hash) ? hash : ''),
  );
}

export function pageInfo(): PageInfo {
  return {
    url: safeUrl(location.href),
    title: maskClip(document.title, 200),
    viewport: { width: innerWidth, height: innerHeight },
    route: currentRoute(),
  };
}

/** Without patching `history`: routers patch it too. */
export function onNavigation(listener: () => void): void {
  (window as { navigation?: EventTarget }).navigation?.addEventListener('currententrychange', listener);
  for (const type of ['popstate', 'hashchange', 'pageshow']) addEventListener(type, listener);
}
