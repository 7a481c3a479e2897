// Reading selectors and declarations as text. The page and the hub must agree on it.

/** Strings, escapes and attribute tests: what they hold is not syntax. */
const OPAQUE = String.raw`\\[\da-f]{1,6} ?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const TOKEN = new RegExp(`${OPAQUE}|[()[\\]{},;&\\s>+~]`, 'gis');

/** Cuts at each of the separators that stands outside brackets and strings. */
export function splitTop(text: string, separators: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let from = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 0 && token.length === 1 && separators.includes(token)) {
      parts.push(text.slice(from, index));
      from = index + 1;
    }
  }
  return [...parts, text.slice(from)].map((part) => part.trim()).filter(Boolean);
}

/** Puts `parent` where a nested selector has `&`. */
export function fillParent(selector: string, parent: string): string {
  return selector.includes('&') ? selector.replace(TOKEN, (token) => (token === '&' ? parent : token)) : selector;
}

export function unescapeCss(text: string): string {
  return text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, code?: string, char?: string) =>
    code ? String.fromCodePoint(Math.min(Number.parseInt(code, 16), 0x10ffff)) : (char ?? ''),
  );
}

/** The class, if a selector is one class and at most some states of it, as utility classes are. */
export function loneClass(selector: string): string | undefined {
  const name = /^\.((?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+)(?::[\w-]+(?:\(.*\))?)*$/i.exec(selector)?.[1];
  return name && unescapeCss(name);
}

export function variablesIn(value: string): string[] {
  return [...value.matchAll(/var\(\s*(--[^\s,)]+)/g)].map(([, name]) => name as string);
}

/** The same for a selector as an author writes it and as a browser writes it back. */
export function selectorKey(selector: string): string {
  return unescapeCss(selector)
    .toLowerCase()
    .replace(/["']/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?([,>+~=]) ?|([([]) | ([)\]])/g, '$1$2$3')
    .replace(/\*(?=[.#:[])|:(?=:)/g, '')
    .replace(/\((even|2n\+0)\)/g, '(2n)')
    .replace(/\(odd\)/g, '(2n+1)')
    .trim()
    .replace(/(^|,)&(?: |(?=[>+~]))/g, '$1');
}

/** The Accept header for a URL: Vite answers a style sheet's with a script unless CSS is asked for. */
export function acceptFor(url: string): string {
  return /\.(p?css|s[ac]ss|less|styl)(\?|$)/.test(url) ? 'text/css,*/*;q=0.1' : '*/*';
}
