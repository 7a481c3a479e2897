const MAX_REMEMBERED = 500;

/** The element behind each recent capture, by the capture's key, for the hub to ask about. */
export const picked = new Map<string, WeakRef<Element>>();

export function rememberPick(key: string, element: Element): string {
  if (picked.set(key, new WeakRef(element)).size > MAX_REMEMBERED) picked.delete(picked.keys().next().value as string);
  return key;
}
