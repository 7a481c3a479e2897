import { hashText } from '../core/hash.ts';
import { maskClip } from '../core/mask.ts';
import type { PageInfo } from '../protocol/note.ts';
import { Shelf } from './storage.ts';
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
  navigation?.addEventListener('currententrychange', listener);
  for (const type of ['popstate', 'hashchange', 'pageshow']) addEventListener(type, listener);
}

export const navigation = (window as { navigation?: EventTarget }).navigation;
/** The address that a form last posted to. A page cannot ask how it was itself requested. */
export const posted = new Shelf<string>('sessionStorage', 'posted');
navigation?.addEventListener('navigate', (event) => {
  const { formData, destination, navigationType } = event as NavigateEvent;
  if (navigationType !== 'reload' && !destination.sameDocument)
    posted.set(formData ? hashText(destination.url) : undefined);
});
