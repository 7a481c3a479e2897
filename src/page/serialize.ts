import { safeHtml } from './privacy.ts';

export interface Style {
  /** Applied to every string and key. */
  text(value: string): string;
  /** Whether the value under this key is left out. */
  hides?(key: string): boolean;
  element?(element: Element): unknown;
  maxDepth: number;
  /** Values in all, so that a huge or endless structure costs little. */
  maxValues: number;
}

/** Any value as JSON. What JSON has no form for is described, never dropped or turned into `{}`. */
export function serialize(root: unknown, style: Style): unknown {
  const path = new Set<unknown>();
  let budget = style.maxValues;

  function each<T, R>(items: Iterable<T>, convertItem: (item: T) => R, more: R): R[] {
    const results: R[] = [];
    for (const item of items) {
      if (budget <= 0) return [...results, more];
      results.push(convertItem(item));
    }
    return results;
  }

  function contents(value: object): unknown {
    if (Symbol.iterator in value) return each(value as Iterable<unknown>, convert, '…');
    const keys: string[] = [];
    // Inherited ones too: the fields of DOM objects are getters on their prototypes.
    for (const key in value) keys.push(key);
    const plain = Object.prototype.toString.call(value) === '[object Object]';
    if (keys.length === 0 && !plain) return style.text(String(value));
    const field = (key: string): [string, unknown] => [
      style.text(key),
      style.hides?.(key) ? '[secret]' : convert((value as Record<string, unknown>)[key]),
    ];
    return Object.fromEntries(each(keys, field, ['…', '…']));
  }

  function convertObject(value: object): unknown {
    const { nodeType, nodeName, toJSON, stack, message, name } = value as Node & Error & { toJSON?(): unknown };
    if (nodeType === Node.ELEMENT_NODE) return style.element?.(value as Element) ?? safeHtml(value as Element);
    if (nodeType && nodeName) return `[${nodeName}]`;
    if ((value as Window).window === value) return '[Window]';
    if (typeof stack === 'string' && typeof message === 'string')
      return style.text(stack.includes(message) ? stack : `${name}: ${message}\n${stack}`);
    if (path.size >= style.maxDepth) return '…';
    path.add(value);
    try {
      return typeof toJSON === 'function' ? convert(toJSON.call(value)) : contents(value);
    } finally {
      path.delete(value);
    }
  }

  function convert(value: unknown): unknown {
    budget--;
    if (value === null || value === undefined) return null;
    if (typeof value === 'boolean' || Number.isFinite(value)) return value;
    if (typeof value === 'function') return `[Function ${value.name}]`;
    if (typeof value !== 'object') return style.text(typeof value === 'bigint' ? `${value}n` : String(value));
    if (path.has(value)) return '[Circular]';
    try {
      return convertObject(value);
    } catch {
      return '[Unreadable]';
    }
  }

  return convert(root);
}
