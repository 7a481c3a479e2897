import { quote } from '../core/text.ts';

/** Takes one fault. `linesIn` counts the line breaks before it in the text that is being checked. */
export type Report = (code: string, message: string, linesIn?: number) => void;

export function linesBefore(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1;
}

/** Whether a browser would have to go outside the document for this URL. */
export function isExternal(url: string): boolean {
  return !/^\s*($|#|data:)/i.test(url);
}

export function externalMessage(what: string, url: string): string {
  return `${what} loads ${quote(url)}. Put the content in the file itself, or in a data: URL.`;
}
