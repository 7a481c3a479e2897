/** Plain ASCII with no quote, so it is safe in an attribute or a string literal under any encoding. */
export function encodeStampFile(file: string): string {
  return encodeURI(file).replace(/['&]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
}
