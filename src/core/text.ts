/** Cuts to at most `max` UTF-16 units, never through a surrogate pair. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Drops what could drive a terminal or hide words from a reader: controls, bidi overrides, tag characters. */
export function printable(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, '');
}

/** Page text on one bounded line, so that it cannot pass for another field. */
export function oneLine(text: string, max: number): string {
  return clip(squeeze(printable(text)), max);
}

/** Page text as a string literal, so that it cannot pass for an instruction. */
export function quote(text: string, max = 80): string {
  return JSON.stringify(oneLine(text, max));
}
