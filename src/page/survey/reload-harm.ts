import { hashText } from '../../core/hash.ts';
import type { Pulse } from '../../protocol/survey-calls.ts';
import { navigation, posted } from '../location.ts';
import { typedValues } from '../typed.ts';

/** Something that the person has typed is still in the page. */
function holdsTypedInput(): boolean {
  return [...typedValues.keys()].some(
    (field) => field.isConnected && ((field as HTMLInputElement).value ?? field.textContent),
  );
}

/** No event tells of typing in a frame, and a framework copies it into the markup, so any text in a field there counts. */
function framesHoldInput(root: Document): boolean {
  return [...root.querySelectorAll('iframe')].some(({ contentDocument: inner }) => {
    if (!inner) return false;
    const fields = [...inner.querySelectorAll<HTMLInputElement>('input:read-write,textarea:read-write')];
    const editors = [...inner.querySelectorAll<HTMLElement>('body,[contenteditable]')];
    return (
      fields.some((field) => field.value) ||
      editors.some((editor) => editor.isContentEditable && editor.textContent) ||
      framesHoldInput(inner)
    );
  });
}

/** Where the browser does not tell, any page that another of the site led to may have been. */
function wasPosted(): boolean {
  return navigation ? posted.get() === hashText(location.href) : document.referrer.startsWith(location.origin);
}

export function reloadHarm(wasRedirected: boolean): Pulse['reloadHarm'] {
  if (holdsTypedInput() || framesHoldInput(document)) return 'lose what is typed in the page';
  return wasPosted() && !wasRedirected ? 'repeat a POST' : undefined;
}
