// What the person types can come back in a URL (a GET form, a search box), so it is recognised there.
import { hash32 } from '../core/hash.ts';
import { decodeParameter, maskUrl } from '../core/mask.ts';
import { Shelf } from './storage.ts';

const MAX_FIELDS = 50;
const MIN_SCRUBBED_CHARS = 3;

/** Hashes of typed values, which survive the navigation that a form causes. */
const shelf = new Shelf<number[]>('localStorage', 'typed');
const earlier = new Set(shelf.get());
const values = new Map<Element, string>();
export const typedValues: ReadonlyMap<Element, string> = values;

export function isTypedField(element: Element): boolean {
  const { localName, type } = element as HTMLInputElement;
  return (
    localName === 'textarea' || (localName === 'input' && !/^(button|submit|reset|image|checkbox|radio)$/.test(type))
  );
}

export function noticeTyping(field: Element): void {
  const value = isTypedField(field)
    ? (field as HTMLInputElement).value
    : (field as HTMLElement).isContentEditable && field.textContent;
  // A field that is cleared after its submit still counts with what it held.
  if (value) values.set(field, value.trim());
  if (values.size > MAX_FIELDS) values.delete(values.keys().next().value as Element);
}

/** Only 16 bits are kept, so that the stored number does not identify a short password. */
function mark(value: string): number {
  return hash32(value.replace(/\s+/g, ' ').trim()) & 0xffff;
}

function marks(): number[] {
  return [...new Set([...earlier, ...[...values.values()].map(mark)])].slice(-MAX_FIELDS);
}

addEventListener('pagehide', () => values.size > 0 && shelf.set(marks()));

export function withoutTyped(text: string): string {
  let scrubbed = text;
  for (const value of values.values()) {
    if (value.length >= MIN_SCRUBBED_CHARS)
      scrubbed = scrubbed.replaceAll(value, '[typed]').replaceAll(encodeURIComponent(value.toWellFormed()), '[typed]');
  }
  return scrubbed;
}

export function safeUrl(url: string): string {
  return maskUrl(url, (_name, value) => {
    const own = mark(decodeParameter(value));
    const typed = marks().includes(own) || withoutTyped(value) !== value;
    // It stays in the URL when its field is edited again.
    if (typed) earlier.add(own);
    return typed;
  });
}
