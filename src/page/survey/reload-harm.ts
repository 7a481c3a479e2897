import { hashText } from '../../core/hash.ts';
import type { Pulse } from '../../protocol/survey-calls.ts';
import { navigation, posted } from '../location.ts';
import { isTypedField, typedValues } from '../typed.ts';

/** Something that the person has typed is still in the page. */
function holdsTypedInput(): boolean {
  return [...typedValues.keys()].some(
    (field) => field.isConnected && ((field as HTMLInputElement).value ?? field.textContent),
  );
}

/** No event tells of typing in a frame, so a field that differs from its markup counts, as does an editor with text. */
function framesHoldInput(root: Document): boolean {
  return [...root.querySelectorAll('iframe')].some(({ contentDocument: inner }) => {
    if (!inner) return false;
    const fields = [...inner.querySelectorAll<HTMLInputElement>('input:not([type=hidden]),textarea')];
    const editors = [...inner.querySelectorAll<HTMLElement>('body,[contenteditable]')];
    return (
      fields.some((field) => isTypedField(field) && field.value !== field.defaultValue) ||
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
